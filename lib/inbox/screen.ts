// What the inbox shows, in a terminal of any size, and which agent a key chooses.
import wrapAnsi from "npm:wrap-ansi@11.0.0";
import type { Status } from "../agents/record.ts";
import { harmlessLine } from "../agents/text.ts";
import { padded, shorten, table, timeSince, widthOf } from "./table.ts";

export interface Item {
  pane: string;
  title: string;
  status: Status;
  /** By `Date.now()`. */
  since: number;
  branch?: string;
  /** What it wants, or some other remark. */
  note?: string;
}

export interface View {
  width: number;
  height: number;
  colour: boolean;
  /** The pane of the agent that the user has chosen. Without one, or once that has gone, the first is chosen. */
  chosen?: string;
  /** The rows of that agent's screen. */
  screen: string[];
  /** Shown in place of the keys. */
  message?: string;
}

/** A line, and the SGR codes that it is drawn with. */
type Line = [text: string, style?: string];

const STYLES: Record<Status, string> = { asking: "1;33", failed: "1;31", finished: "32", working: "36", idle: "0" };
const DIM = "2";
const REVERSE = "7";
const KEYS = "↑↓ choose  Enter go there  q leave";
/** A title is cut no shorter than this to make room for a branch, and a branch no shorter than this to fit at all. */
const TITLE_ROOM = 16;
const BRANCH_ROOM = 4;
const LONGEST_BRANCH = 24;
/** With less room than this at the end of its row, what an agent wants gets a line of its own. */
const NOTE_ROOM = 30;
/** With fewer rows than this to spare, no screen is shown. */
const SCREEN_ROOM = 4;

export function chosenIndex(items: Item[], chosen: string | undefined): number {
  return Math.max(0, items.findIndex(({ pane }) => pane === chosen));
}

/** The pane that a key chooses. Undefined if the key chooses none. */
export function paneChosenBy(key: string, items: Item[], chosen: string | undefined): string | undefined {
  const at = chosenIndex(items, chosen);
  if (/^(j|\x1b[[O]B)$/.test(key)) return items[at + 1]?.pane;
  if (/^(k|\x1b[[O]A)$/.test(key)) return items[at - 1]?.pane;
  return /^[1-9]$/.test(key) ? items[Number(key) - 1]?.pane : undefined;
}

function widest(texts: string[]): number {
  return Math.max(0, ...texts.map(widthOf));
}

/** Each agent's digit, title, status, time and branch, in columns. */
function rowsOf(items: Item[], chosen: number, width: number): string[] {
  const times = items.map(({ since }) => timeSince(since));
  const branches = items.map(({ branch = "" }) => harmlessLine(branch));
  const titleWidth = widest(items.map(({ title }) => title));
  // The pointer and the digit take three cells, and each gap between columns takes two.
  const room = width - 3 - 2 - widest(items.map(({ status }) => status)) - 2 - Math.max(3, widest(times));
  const forBranch = Math.min(widest(branches), LONGEST_BRANCH, room - Math.min(titleWidth, TITLE_ROOM) - 2);
  const hasBranch = forBranch >= Math.min(BRANCH_ROOM, widest(branches)) && forBranch > 0;
  const forTitle = Math.max(3, hasBranch ? room - forBranch - 2 : room);
  const cells = items.map(({ title, status }, at) => [
    `${at === chosen ? ">" : " "}${at < 9 ? at + 1 : " "} ${shorten(title, forTitle)}`,
    status,
    times[at].padStart(3),
    hasBranch ? shorten(branches[at], forBranch) : "",
  ]);
  return table(cells).split("\n").slice(0, -1);
}

/** One or two lines for each agent. */
function entriesOf(items: Item[], chosen: number, width: number): Line[][] {
  const rows = rowsOf(items, chosen, width);
  const noteColumn = widest(rows) + 2;
  return items.map(({ status, note }, at) => {
    const isBeside = width - noteColumn >= NOTE_ROOM;
    const texts = !note ? [rows[at]] : isBeside ? [padded(rows[at], noteColumn) + note] : [rows[at], `     ${note}`];
    return texts.map((text): Line =>
      at === chosen ? [padded(text, width), `${STYLES[status]};${REVERSE}`] : [text, STYLES[status]]
    );
  });
}

/** As many entries as fit in `height` lines, among them the chosen one, and a line that counts the rest. */
function scrolled(entries: Line[][], chosen: number, height: number): Line[] {
  if (entries.flat().length <= height) return entries.flat();
  const fits = (from: number, to: number): boolean => entries.slice(from, to).flat().length < height;
  let [start, end] = [chosen, chosen + 1];
  while (start > 0 && fits(start - 1, end)) start--;
  while (end < entries.length && fits(start, end + 1)) end++;
  const more: Line = [`   and ${entries.length - (end - start)} more`, DIM];
  return [...entries.slice(start, end).flat(), more].slice(0, height);
}

function screenOf({ title, pane }: Item, screen: string[], width: number, height: number): Line[] {
  if (height < SCREEN_ROOM) return [];
  const heading = `── ${title} in ${pane} `;
  const rows = screen.filter((row) => row.trim() !== "").slice(1 - height);
  const rule = "─".repeat(Math.max(0, width - widthOf(heading)));
  return [[heading + rule, DIM], ...rows.map((row): Line => [harmlessLine(row)])];
}

/** Every line of the terminal. `empty` is what to say if there is no agent. */
export function inboxLines(items: Item[], empty: string[], view: View): string[] {
  const { width, height, colour, message } = view;
  const chosen = chosenIndex(items, view.chosen);
  const footer: Line[] = height < 3 ? [] : [message ? [harmlessLine(message)] : [KEYS, DIM]];
  const room = height - footer.length;
  const lines: Line[] = [];
  if (items.length === 0) lines.push(...empty.flatMap((text) => wrapped(text, width)).map((text): Line => [text]));
  else {
    const entries = entriesOf(items, chosen, width);
    // A long list leaves a third of a tall terminal to the chosen agent's screen.
    const reserved = room >= 3 * SCREEN_ROOM ? Math.floor(room / 3) : 0;
    lines.push(...scrolled(entries, chosen, room - reserved));
    lines.push(...screenOf(items[chosen], view.screen, width, room - lines.length));
  }
  const body = Array.from({ length: room }, (_, y): Line => lines[y] ?? [""]);
  return [...body, ...footer].map(([text, style]) =>
    colour && style ? `\x1b[${style}m${shorten(text, width)}\x1b[0m` : shorten(text, width)
  );
}

/** Breaks text between its words. */
function wrapped(text: string, width: number): string[] {
  return wrapAnsi(text, width, { hard: true }).split("\n");
}
