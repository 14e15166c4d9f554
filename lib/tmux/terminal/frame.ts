// A window, drawn for a terminal: its panes, the dividers between them, and the active pane's cursor.
import type { Rectangle, Size } from "../../layout/cell.ts";
import { BLANK, type Cell } from "./cells.ts";

export interface Cursor {
  x: number;
  y: number;
  isVisible: boolean;
  /** The number that the DECSCUSR sequence takes. 0 is the terminal's own shape. */
  shape: number;
}

/** What a pane shows. */
export interface Screen {
  rows: Cell[][];
  cursor: Cursor;
}

/** What a terminal shows. Each of its rows is as wide as the terminal. */
export interface Frame extends Screen {
  /** The window's cell that is in the terminal's top left corner. */
  corner: { x: number; y: number };
}

/** A window's size, and where each pane that can be seen is. */
export interface Geometry extends Size {
  panes: Rectangle[];
  active: number;
}

/** Indexed by the sides on which the divider goes on: 1 for left, 2 for right, 4 for up and 8 for down. */
const DIVIDERS = "────│┘└┴│┐┌┬│┤├┼";
/** tmux draws the active pane's border in green. */
const ACTIVE_STYLE = "32";
/** As in tmux, this fills what a small window leaves of the terminal. */
const OUTSIDE: Cell = { text: "·", style: "" };

/** `margin` widens the rectangle on every side. */
export function holds({ left, top, width, height }: Rectangle, x: number, y: number, margin: number = 0): boolean {
  return x >= left - margin && x < left + width + margin && y >= top - margin && y < top + height + margin;
}

function isDivider({ width, height, panes }: Geometry, x: number, y: number): boolean {
  return x >= 0 && y >= 0 && x <= width && y <= height && !panes.some((pane) => holds(pane, x, y));
}

/** The cell at a place that no pane covers. */
function backgroundAt(window: Geometry, x: number, y: number): Cell {
  if (!isDivider(window, x, y)) return OUTSIDE;
  const neighbours = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
  const sides = neighbours.reduce((sum, [x, y], side) => sum + (isDivider(window, x, y) ? 2 ** side : 0), 0);
  const isActive = window.panes.some((each) => each.pane === window.active && holds(each, x, y, 1));
  return { text: DIVIDERS[sides], style: isActive ? ACTIVE_STYLE : "" };
}

/** Some cells of a row. Half of a wide character, at either end, becomes a blank. */
function cut(row: readonly Cell[], start: number, length: number): Cell[] {
  const cells = Array.from({ length }, (_, x) => row[start + x] ?? BLANK);
  if (cells[0].text === "") cells[0] = BLANK;
  if (row[start + length]?.text === "") cells[length - 1] = BLANK;
  return cells;
}

/** Where a terminal starts along one side of a window that is larger than it, so that it shows the cursor. */
function offset(cursor: number, window: number, terminal: number): number {
  return Math.max(0, Math.min(cursor - terminal + 1, window - terminal));
}

/** `screens` has each pane's screen by its id. A pane that lacks one is left blank. */
export function drawWindow(window: Geometry, screens: ReadonlyMap<number, Screen>, terminal: Size): Frame {
  const active = window.panes.find(({ pane }) => pane === window.active)!;
  const own = screens.get(window.active)?.cursor ?? { x: 0, y: 0, isVisible: false, shape: 0 };
  // After a character in the last column, a terminal's cursor is beyond that column.
  const x = active.left + Math.min(own.x, active.width - 1);
  const y = active.top + Math.min(own.y, active.height - 1);
  const left = offset(x, window.width, terminal.width);
  const top = offset(y, window.height, terminal.height);

  const drawRow = (y: number): Cell[] => {
    const row: Cell[] = [];
    while (row.length < left + terminal.width) {
      const place = window.panes.find((each) => holds(each, row.length, y));
      if (place) row.push(...cut(screens.get(place.pane)?.rows[y - place.top] ?? [], 0, place.width));
      else row.push(backgroundAt(window, row.length, y));
    }
    return cut(row, left, terminal.width);
  };
  const rows = Array.from({ length: terminal.height }, (_, row) => drawRow(top + row));
  return { rows, cursor: { ...own, x: x - left, y: y - top }, corner: { x: left, y: top } };
}
