// The escape sequences that turn one frame into the next. They are xterm's, which every terminal that embeds tmux takes.
import type { Cell } from "./cells.ts";
import type { Cursor, Frame } from "./frame.ts";

/** The alternate screen, bracketed pastes, and cursor keys in the form that a prefix is looked for in. */
export const ENTER: string = "\x1b[?1049h\x1b[?2004h\x1b[?1h";
/** Undoes `ENTER`, and whatever a frame has set. */
export const LEAVE: string = "\x1b[0m\x1b[0 q\x1b[?25h\x1b[?1l\x1b[?2004l\x1b[?1049l";
/** This changes nothing, since a redraw leaves no style set. */
export const RESET: string = "\x1b[0m";

const HIDE_CURSOR = "\x1b[?25l";
const SHOW_CURSOR = "\x1b[?25h";
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";
const CLEAR = "\x1b[0m\x1b[H\x1b[2J";
const ERASE_REST = "\x1b[K";

function moveTo(x: number, y: number): string {
  return `\x1b[${y + 1};${x + 1}H`;
}

function isSame(a: Cell, b: Cell): boolean {
  return a.text === b.text && a.style === b.style;
}

function isBlank({ text, style }: Cell): boolean {
  return text === " " && style === "";
}

/** Draws a row from its first cell that has changed to its last. With no `old`, the row is blank at present. */
function redrawRow(old: readonly Cell[] | undefined, row: readonly Cell[], y: number): string {
  const hasChanged = (cell: Cell, x: number): boolean => old ? !isSame(cell, old[x]) : !isBlank(cell);
  const first = row.findIndex(hasChanged);
  if (first < 0) return "";
  const last = row.findLastIndex(hasChanged);
  const lastWritten = row.findLastIndex((cell) => !isBlank(cell));

  let text = moveTo(first, y);
  let style = "";
  for (let x = first; x <= Math.min(last, lastWritten); x++) {
    const cell = row[x];
    if (cell.style !== style) text += `\x1b[0${cell.style && ";"}${cell.style}m`;
    style = cell.style;
    text += cell.text;
    // Terminals disagree on the width of emoji, so the next cell's column is given afresh.
    const isEmoji = /\p{Extended_Pictographic}|\p{RI}|\ufe0f/u.test(cell.text);
    const next = x + (row[x + 1]?.text === "" ? 2 : 1);
    if (isEmoji && next < row.length) text += moveTo(next, y);
  }
  return text + (style === "" ? "" : RESET) + (last > lastWritten ? ERASE_REST : "");
}

function redrawCursor(old: Cursor | undefined, cursor: Cursor, wasHidden: boolean): string {
  const hasMoved = wasHidden || old?.x !== cursor.x || old.y !== cursor.y;
  const isShowing = !wasHidden && old?.isVisible;
  return (hasMoved ? moveTo(cursor.x, cursor.y) : "") +
    (cursor.shape === (old?.shape ?? 0) ? "" : `\x1b[${cursor.shape} q`) +
    (cursor.isVisible === isShowing ? "" : cursor.isVisible ? SHOW_CURSOR : wasHidden ? "" : HIDE_CURSOR);
}

/** Empty if nothing has changed. With no `old` frame, or one of another size, the terminal is cleared first. */
export function redraw(old: Frame | undefined, frame: Frame): string {
  const isKept = old?.rows.length === frame.rows.length && old.rows[0].length === frame.rows[0].length;
  const rows = frame.rows.map((row, y) => redrawRow(isKept ? old.rows[y] : undefined, row, y)).join("");
  const text = (isKept ? "" : CLEAR) + rows;
  if (text === "") return redrawCursor(old?.cursor, frame.cursor, false);
  // With wrapping off, a character that the terminal finds wider than we do can't scroll it. It goes back on each time,
  // because claude-squad detaches by closing the pty, and its user's terminal never gets `LEAVE`.
  return HIDE_CURSOR + WRAP_OFF + text + WRAP_ON + redrawCursor(old?.cursor, frame.cursor, true);
}
