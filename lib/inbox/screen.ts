// What the inbox shows, in a terminal of any size, and which agent a key chooses.
import wrapAnsi from "npm:wrap-ansi@11.0.0";
import type { Status } from "../agents/record.ts";
import { harmlessLine } from "../agents/text.ts";
import type { Size } from "../layout/cell.ts";
import { type Cell, parseCells } from "../tmux/terminal/cells.ts";
import { type Cursor, drawWindow, type Frame } from "../tmux/terminal/frame.ts";
import type { Sight } from "./answering.ts";
import { padded, shorten, table, timeSince, widthOf } from "./table.ts";

export interface Item {
  id: string;
  pane: string;
  title: string;
  status: Status;
  /** By `Date.now()`. */
  since: number;
  branch?: string;
  topic?: string;
  said?: string;
  /** What it wants or said, or some other remark. */
  note?: string;
}

export interface View extends Size {
  colour: boolean;
  /** The id of the agent that the user has chosen. Without one, or once that has gone, the first is chosen. */
  chosen?: string;
  /** The rows of that agent's screen. */
  screen: string[];
  /** Shown in place of the keys. */
  message?: string;
  /** Only the agents that match this are listed. */
  filter: string;
  /** The user is typing the filter, or reading the list of keys. */
  mode?: "filter" | "help";
}

/** A line, and the SGR codes that it is drawn with. */
type Line = [text: string, style?: string];

const STYLES: Record<Status, string> = { asking: "1;33", failed: "1;31", finished: "32", working: "36", idle: "0" };
const DIM = "2";
const REVERSE = "7";
const NO_CURSOR: Cursor = { x: 0, y: 0, isVisible: false, shape: 0 };
const ANSWERING = "30;43";
const KEYS = "a answer  Enter go there  ? keys";
const HELP = [
  "↑ ↓ j k 1-9  choose an agent",
  "a            answer it from here",
  "Ctrl-]       stop answering",
  "Enter        go to its pane",
  "d            dismiss a failure or finish",
  "m            mute or unmute it",
  "/            filter; Esc clears that",
  "q            leave",
];
/** A title is cut no shorter than this to make room for a branch, and a branch no shorter than this to fit at all. */
const TITLE_ROOM = 16;
const BRANCH_ROOM = 4;
const LONGEST_BRANCH = 24;
/** With less room than this at the end of its row, what an agent wants gets a line of its own. */
const NOTE_ROOM = 30;
/** With fewer rows than this to spare, no screen is shown. */
const SCREEN_ROOM = 4;

export function chosenIndex(items: Item[], chosen: string | undefined): number {
  return Math.max(0, items.findIndex(({ id }) => id === chosen));
}

/** The agent that a key chooses. Undefined if the key chooses none. */
export function idChosenBy(key: string, items: Item[], chosen: string | undefined): string | undefined {
  const at = chosenIndex(items, chosen);
  if (key === "j" || key === "\x1b[B") return items[at + 1]?.id;
  if (key === "k" || key === "\x1b[A") return items[at - 1]?.id;
  return /^[1-9]$/.test(key) ? items[Number(key) - 1]?.id : undefined;
}

/** Those whose title, branch or topic has each word of a filter, in any case. */
export function matching<T extends Item>(items: T[], filter: string): T[] {
  const words = filter.toLowerCase().split(" ");
  return items.filter(({ title, branch, topic }) => {
    const text = [title, branch, topic].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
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

/** Breaks text between its words. A rule is only cut short. */
function wrapped(text: string, width: number): Line[] {
  const line = harmlessLine(text).trimEnd().replace(/([\u2500-\u259f ])\1{8,}/g, (run) => run[0] === " " ? "  " : run);
  if (/^[\s\u2500-\u259f]*$/.test(line)) return [[[...line].slice(0, width).join("")]];
  return wrapAnsi(line, width, { hard: true, trim: widthOf(line) > width }).split("\n").map((row) => [row]);
}

function headingOf(text: string, width: number): Line {
  const heading = `── ${text} `;
  return [heading + "─".repeat(Math.max(0, width - widthOf(heading))), DIM];
}

/** The start of what an agent at rest has said. Otherwise, the end of its screen. */
function lowerPart(item: Item, screen: string[], width: number, height: number): Line[] {
  const { title, pane, status, topic, said, note } = item;
  if (height < SCREEN_ROOM) return [];
  const heading = headingOf(`${title} in ${pane || "the background"}${topic ? `: ${topic}` : ""}`, width);
  if (!said || (status !== "finished" && status !== "idle")) {
    const rows = pane ? screen.filter((row) => row.trim() !== "") : [note ?? ""];
    return [heading, ...rows.flatMap((row) => wrapped(row, width)).slice(1 - height)];
  }
  const lines = [heading, ...said.split("\n").flatMap((row) => wrapped(row, width))];
  return lines.length <= height ? lines : [...lines.slice(0, height - 1), ["… a shows the end", DIM]];
}

function footerOf({ message, mode, filter }: View): Line {
  if (message) return [harmlessLine(message)];
  if (mode === "filter") return [`/${filter}▏`];
  return [mode === "help" ? "Any key returns" : filter ? `/${filter}  ${KEYS}` : KEYS, DIM];
}

function styled([text, style]: Line, { width, colour }: View): string {
  return colour && style ? `\x1b[${style}m${shorten(text, width)}\x1b[0m` : shorten(text, width);
}

/** Every line of the terminal. `empty` is what to say if there is no agent. */
export function inboxLines(items: Item[], empty: string[], view: View): string[] {
  const { width, height } = view;
  const chosen = chosenIndex(items, view.chosen);
  const footer = height < 3 ? [] : [footerOf(view)];
  const room = height - footer.length;
  const lines: Line[] = [];
  if (view.mode === "help") lines.push(...HELP.map((text): Line => [text]));
  else if (items.length === 0) lines.push(...empty.flatMap((text) => wrapped(text, width)));
  else {
    const entries = entriesOf(items, chosen, width);
    // A long list leaves a third of a tall terminal to the chosen agent.
    const reserved = room >= 3 * SCREEN_ROOM ? Math.floor(room / 3) : 0;
    lines.push(...scrolled(entries, chosen, room - reserved));
    lines.push(...lowerPart(items[chosen], view.screen, width, room - lines.length));
  }
  const body = Array.from({ length: room }, (_, y): Line => lines[y] ?? [""]);
  return [...body, ...footer].map((line) => styled(line, view));
}

/** Rows of cells, made to fill a terminal. A cursor beyond its right edge moves them to the left. */
function frameOf(rows: Cell[][], { width, height }: Size, cursor: Cursor = NO_CURSOR): Frame {
  const size = { width: Math.max(width, cursor.x + 1), height };
  const window = { ...size, active: 0, panes: [{ pane: 0, left: 0, top: 0, ...size }] };
  return drawWindow(window, new Map([[0, { rows, cursor }]]), { width, height });
}

export function inboxFrame(items: Item[], empty: string[], view: View): Frame {
  return frameOf(parseCells(inboxLines(items, empty, view)), view);
}

/** The list, a bar, and as much of the end of an agent's screen as fits. Undefined if that would cut its dialog. */
export function answerFrame(items: Item[], title: string, sight: Sight, view: View): Frame | undefined {
  const { width, height } = view;
  const { dialog, screen: { rows, cursorX, cursorY } } = sight;
  if (dialog && (dialog.width > width || dialog.height >= height)) return undefined;
  const listRoom = Math.min(Math.floor(height / 3), height - 1 - (dialog?.height ?? 0));
  const chosen = chosenIndex(items, view.chosen);
  const list = items.length > 0 ? scrolled(entriesOf(items, chosen, width), chosen, listRoom) : [];
  const bar = ` Typing to ${shorten(title, Math.max(4, width - 27))} · Ctrl-] stops`;
  const upper = [...list, [padded(bar, width), ANSWERING] satisfies Line].map((line) => styled(line, view));

  // An agent may leave most of its screen empty, between the conversation and its box. Each gap becomes one row.
  const end = Math.max(rows.findLastIndex(({ text }) => text !== "") + 1, dialog ? 0 : cursorY + 1);
  const isShown = (y: number): boolean => y < end && (y === cursorY || rows[y].text !== "" || rows[y - 1]?.text !== "");
  const shownRows = [...rows.keys()].filter(isShown).slice(upper.length - height);
  const cells = parseCells(sight.rows);
  const x = dialog ? Math.min(cursorX, width - 1) : cursorX;
  const lower = frameOf(shownRows.map((y) => cells[y]), view, { ...NO_CURSOR, x });
  const y = upper.length + shownRows.indexOf(cursorY);
  const cursor = { ...lower.cursor, y: Math.max(0, y), isVisible: !dialog && y >= upper.length };
  return frameOf([...parseCells(upper), ...lower.rows], view, cursor);
}
