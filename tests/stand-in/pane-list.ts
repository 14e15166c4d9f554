// The fields of the answer to a request for the panes: each tab's tree, then the tabs' titles, then the windows'.
import { signed } from "../support/frames.ts";

const SPLIT = 1;
const LEAF = 2;
const DEFAULT_SHAPE = 0;

const sizeFields = ({ rows, cols, pixel_width, pixel_height, dpi }) => [rows, cols, pixel_width, pixel_height, dpi];
const optional = (text) => text ? [1, text] : [0];

function leafFields(pane, row) {
  const top = pane.oldestRow + pane.history;
  return [
    ...[row.window_id, row.tab_id, row.pane_id, row.title],
    ...sizeFields(row.size),
    ...optional(row.cwd),
    ...[Number(row.is_active), Number(row.is_zoomed), row.workspace],
    ...[row.cursor_x, signed(top + row.cursor_y), DEFAULT_SHAPE, Number(row.cursor_visibility === "Visible")],
    ...[signed(top), row.top_row, row.left_col],
    ...optional(row.tty_name),
  ];
}

function treeFields({ pane, axis, sides, sizes }, rows) {
  if (pane) return [LEAF, ...leafFields(pane, rows.find((row) => row.pane_id === pane.id))];
  const below = sides.flatMap((side) => treeFields(side, rows));
  return [SPLIT, ...below, Number(axis === "rows"), ...sizes.flatMap(sizeFields)];
}

/** `rows` are what `wezterm cli list` gives at this moment. */
export function paneListFields({ tabs, windows }, rows) {
  return [
    ...[tabs.length, ...tabs.flatMap((tab) => treeFields(tab.root, rows))],
    ...[tabs.length, ...tabs.map((tab) => tab.title)],
    ...[windows.size, ...[...windows].flatMap((window) => [window.id, ""])],
  ];
}
