// What we remember about an agent, kept in its pane's user options. Each value starts with the agent's pid, so it says
// nothing about the next program in that pane.
import { type Connection, Gone } from "../connection/connection.ts";
import { listPanesWith, type PaneInfo } from "../connection/panes.ts";
import type { Shape } from "../connection/records.ts";
import { Failure } from "../os/failure.ts";
import { quote } from "../os/quote.ts";
import type { State } from "./judge.ts";
import type { Status } from "./record.ts";

interface Notes {
  nicknameNote: string;
  openedNote: string;
  stateNote: string;
  statusNote: string;
}

const NOTES: Shape<Notes> = {
  nicknameNote: ["@claude-wez-nickname", String],
  openedNote: ["@claude-wez-opened", String],
  stateNote: ["@claude-wez-state", String],
  statusNote: ["@claude-wez-status", String],
};

export type NotedPane = PaneInfo & Notes;

export function listNotedPanes(connection: Connection): Promise<NotedPane[]> {
  return listPanesWith(connection, NOTES);
}

/** The same notes, for a caller that has a pane's options at hand. */
export function notesIn(options: Readonly<Record<string, unknown>>): Notes {
  const read = (note: keyof Notes): string => String(options[NOTES[note][0]] ?? "");
  return {
    nicknameNote: read("nicknameNote"),
    openedNote: read("openedNote"),
    stateNote: read("stateNote"),
    statusNote: read("statusNote"),
  };
}

/** In place of a pid, this leaves a note for whichever agent is next seen in the pane. */
export const NEXT_AGENT = 0;

/** Empty if the note is about another process. */
function wordsOf(note: string, pid: number): string[] {
  const [owner, ...words] = note.split(" ");
  return owner === String(pid) || owner === String(NEXT_AGENT) ? words : [];
}

function setNote(pane: string, note: keyof Notes, pid: number, ...words: string[]): string[] {
  return ["set-option", "-p", "-t", pane, NOTES[note][0], [pid, ...words].join(" ")];
}

export function notedNickname(pane: NotedPane, pid: number): string | undefined {
  return wordsOf(pane.nicknameNote, pid)[0] || undefined;
}

/** An empty nickname removes the one that it had. */
export async function noteNickname(connection: Connection, pane: string, pid: number, nickname: string): Promise<void> {
  await connection.runAll([setNote(pane, "nicknameNote", pid, nickname)]);
}

/** Whether `relay start` opened this agent. */
export function wasOpenedByUs(pane: Notes, pid: number): boolean {
  return wordsOf(pane.openedNote, pid)[0] === "yes";
}

export async function noteOpened(connection: Connection, pane: string, pid: number, nickname: string): Promise<void> {
  await connection.runAll([setNote(pane, "openedNote", pid, "yes"), setNote(pane, "nicknameNote", pid, nickname)]);
}

/** Makes the notes that were left for the next agent in a pane this one's. */
export function claimNotes(connection: Connection, pane: NotedPane, pid: number): Promise<void> {
  const left = (["nicknameNote", "openedNote"] as const).filter((note) => pane[note].startsWith(`${NEXT_AGENT} `));
  return writeNotes(connection, left.map((note) => setNote(pane.id, note, pid, ...wordsOf(pane[note], pid))));
}

/** Since when, by `Date.now()`, the agent has been in a state. Undefined if it was last seen in another. */
export function notedSince(pane: NotedPane, pid: number, state: State): number | undefined {
  const [noted, since] = wordsOf(pane.stateNote, pid);
  return noted === state && /^\d{1,15}$/.test(since) ? Number(since) : undefined;
}

export interface StateChange {
  pane: string;
  pid: number;
  state: State;
  since: number;
  /** The note that the pane had when it was seen. Without this, any note is replaced. */
  former?: string;
}

/** Several programs watch the same agents. The first to note a change saw it first, so its note is left alone. */
function noteState({ pane, pid, state, since, former }: StateChange): string[] {
  const command = setNote(pane, "stateNote", pid, state, String(since));
  // A note that someone else made up can't go in a format, and is simply replaced.
  if (former === undefined || !/^[\w ]*$/.test(former)) return command;
  return ["if-shell", "-F", "-t", pane, `#{==:#{${NOTES.stateNote[0]}},${former}}`, quote(...command)];
}

/** A pane may have closed since it was seen. The notes after it are then left for the next look to make. */
async function writeNotes(connection: Connection, commands: string[][]): Promise<void> {
  if (commands.length === 0) return;
  try {
    await connection.runAll(commands);
  } catch (error) {
    if (error instanceof Gone || !(error instanceof Failure)) throw error;
  }
}

export function noteStates(connection: Connection, changes: StateChange[]): Promise<void> {
  return writeNotes(connection, changes.map(noteState));
}

/** What the server has found by watching an agent. Nothing else writes this note. */
export interface StatusNote {
  status: Status;
  since: number;
  /** Whether its pane has had the keyboard. */
  hadFocus: boolean;
}

export function notedStatus(pane: NotedPane, pid: number): StatusNote | undefined {
  const words = wordsOf(pane.statusNote, pid).join(" ");
  const match = words.match(/^(asking|failed|finished|working|idle) (\d{1,15}) (true|false)$/);
  return match ? { status: match[1] as Status, since: Number(match[2]), hadFocus: match[3] === "true" } : undefined;
}

/** Writes those that have changed. An agent that is given no note loses the one that it had. */
export function noteStatuses(
  connection: Connection,
  agents: { pane: NotedPane; pid: number; note?: StatusNote }[],
): Promise<void> {
  const commands = agents.flatMap(({ pane, pid, note }) => {
    const words = note ? [note.status, String(note.since), String(note.hadFocus)] : [];
    const isNoted = wordsOf(pane.statusNote, pid).join() === words.join();
    return isNoted ? [] : [setNote(pane.id, "statusNote", pid, ...words)];
  });
  return writeNotes(connection, commands);
}
