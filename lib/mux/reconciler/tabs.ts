// WezTerm's listing, read as tabs and layouts.
import { type Cell, isSound, type Rectangle, rectangles, sameRectangles, type Size } from "../../layout/cell.ts";
import { recover, unzoomed } from "../../layout/recover.ts";
import { shortHash } from "../../os/bytes.ts";
import type { WezPane } from "../../wezterm/listing.ts";
import type { Instance } from "../instance.ts";
import type { Window } from "../model/state.ts";

const PARKING = "claude-wez-parked-";
/** A tab shows far less than this. A title goes on a command line, which has a limit of its own. */
const LONGEST_TITLE = 1000;

/** The workspace where panes wait while their tab is rebuilt. It is never the current one, so it has no window. */
export function parkingOf(instance: Instance): string {
  return PARKING + shortHash(instance.path);
}

export function isParked(row: WezPane): boolean {
  return row.workspace.startsWith(PARKING);
}

export function sizeOf(row: WezPane): Size {
  return { width: row.size.cols, height: row.size.rows };
}

function rectanglesOf(tab: readonly WezPane[], idOf: (row: WezPane) => number): Rectangle[] {
  return tab.map((row) => ({ pane: idOf(row), left: row.left_col, top: row.top_row, ...sizeOf(row) }));
}

export function layoutOf(tab: readonly WezPane[], idOf: (row: WezPane) => number): Cell {
  const found = rectanglesOf(tab, idOf);
  const at = tab.findIndex((row) => row.is_zoomed);
  return at < 0 ? recover(found) : recover(found.with(at, unzoomed(found[at], found)), sizeOf(tab[at]));
}

/** Whether a tab's panes fill it exactly. A zoomed pane is listed at the tab's size, so only the others can tell. */
export function isConsistent(tab: readonly WezPane[]): boolean {
  const idOf = (row: WezPane): number => row.pane_id;
  const layout = layoutOf(tab, idOf);
  const zoomed = tab.find((row) => row.is_zoomed)?.pane_id;
  const others = (all: Rectangle[]): Rectangle[] => all.filter(({ pane }) => pane !== zoomed);
  return isSound(layout) && sameRectangles(others(rectangles(layout)), others(rectanglesOf(tab, idOf)));
}

/** Whether a tab has exactly a window's panes, each in its cell. */
export function shows(tab: readonly WezPane[], window: Window): boolean {
  const idOf = (row: WezPane): number => window.panes.find((pane) => pane.wez === row.pane_id)?.id ?? -1;
  // A zoomed pane is listed at the tab's size, so its own has to be worked out from the corners.
  const found = tab.some((row) => row.is_zoomed) ? rectangles(layoutOf(tab, idOf)) : rectanglesOf(tab, idOf);
  return sameRectangles(found, rectangles(window.layout));
}

/** The title that a window's tab should have. WezTerm shows the active pane's own in place of an empty one. */
export function tabTitleOf(window: Window): string {
  if (window.options["automatic-rename"] !== "off") return "";
  return window.name.slice(0, LONGEST_TITLE).replace(/\p{Cc}|\p{Cs}/gu, "");
}
