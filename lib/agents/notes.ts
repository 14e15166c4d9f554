// What commands tell of an agent, kept in its pane's user options. Each value starts with the agent's pid, so it says
// nothing about the next program in that pane.
import type { Connection } from "../connection/connection.ts";
import { listPanesWith, type PaneInfo } from "../connection/panes.ts";

/** In place of a pid, this leaves a note for whichever agent is next seen in the pane. */
export const NEXT_AGENT = 0;

/** "opened" says that `relay start` opened it, and "unread" that it was restored with a finish that the user had not seen. */
const OPTIONS = {
  nickname: "@claude-wez-nickname",
  opened: "@claude-wez-opened",
  unread: "@claude-wez-unread",
} as const;

type Note = keyof typeof OPTIONS;
export type NotedPane = PaneInfo & Record<Note, string>;

function byNote<T>(valueOf: (option: string) => T): Record<Note, T> {
  return Object.fromEntries(Object.entries(OPTIONS).map(([note, name]) => [note, valueOf(name)])) as Record<Note, T>;
}

export function listNotedPanes(connection: Connection): Promise<NotedPane[]> {
  return listPanesWith<Record<Note, string>>(connection, byNote((option) => [option, String]));
}

/** The same notes, for a caller that has a pane's options at hand. */
export function notesIn(options: Readonly<Record<string, unknown>>): Record<Note, string> {
  return byNote((option) => String(options[option] ?? ""));
}

/** Undefined if the note is empty, or is about another process. */
export function noteOf(pane: NotedPane, note: Note, pid: number): string | undefined {
  const [owner, value] = pane[note].split(" ");
  return (owner === String(pid) || owner === String(NEXT_AGENT)) && value ? value : undefined;
}

export async function writeNotes(
  connection: Connection,
  pane: string,
  pid: number,
  notes: Partial<Record<Note, string>>,
): Promise<void> {
  const commands = Object.entries(notes)
    .map(([note, value]) => ["set-option", "-p", "-t", pane, OPTIONS[note as Note], `${pid} ${value}`]);
  if (commands.length > 0) await connection.runAll(commands);
}

/** Makes the notes that were left for the next agent in a pane this one's. */
export function claimNotes(connection: Connection, pane: NotedPane, pid: number): Promise<void> {
  const left = (Object.keys(OPTIONS) as Note[]).filter((note) => pane[note].startsWith(`${NEXT_AGENT} `));
  return writeNotes(
    connection,
    pane.id,
    pid,
    Object.fromEntries(left.map((note) => [note, noteOf(pane, note, pid) ?? ""])),
  );
}

/** It stands for the pane of a session that runs in the background. */
export const NO_PANE: NotedPane = {
  ...{ id: "", window: "", session: "", tty: "", title: "", width: 0, height: 0, cursorX: 0, cursorY: 0 },
  ...{ dead: false, inputOff: false, inMode: false, ...notesIn({}) },
};
