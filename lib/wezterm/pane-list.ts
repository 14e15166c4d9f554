// Reads the socket's answer to a request for the panes, as the rows that `wezterm cli list` would make of it.
//
// The answer has a split tree for each tab, then each tab's title, then each window's. The fields have no names, so the
// order in which they are read here is the order in which WezTerm sends them.
import { zstdDecompressSync } from "node:zlib";
import { attempt } from "../os/failure.ts";
import { Fields, type Frame } from "./frames.ts";
import type { WezPane, WezPaneId, WezTabId, WezWindowId } from "./listing.ts";

type UntitledPane = Omit<WezPane, "tab_title">;

const NODES = ["empty", "split", "leaf"];
const VISIBILITIES = ["Hidden", "Visible"];
const SHAPES = [
  "Default",
  "BlinkingBlock",
  "SteadyBlock",
  "BlinkingUnderline",
  "SteadyUnderline",
  "BlinkingBar",
  "SteadyBar",
];

function readSize(fields: Fields): WezPane["size"] {
  const [rows, cols, pixel_width, pixel_height, dpi] = fields.numbers(5);
  return { rows, cols, pixel_width, pixel_height, dpi };
}

function readLeaf(fields: Fields): UntitledPane {
  const [window, tab, pane] = fields.numbers(3);
  const title = fields.text();
  const size = readSize(fields);
  const cwd = fields.flag() ? fields.text() : "";
  const is_active = fields.flag();
  const is_zoomed = fields.flag();
  const workspace = fields.text();
  // The cursor's row is counted from the first that the pane ever had.
  const [cursor_x, cursorRow] = fields.numbers(2);
  const cursor_shape = fields.oneOf(SHAPES);
  const cursor_visibility = fields.oneOf(VISIBILITIES);
  const [screenTop, top_row, left_col] = fields.numbers(3);
  const tty_name = fields.flag() ? fields.text() : null;
  const ids = { window_id: window as WezWindowId, tab_id: tab as WezTabId, pane_id: pane as WezPaneId };
  const cursor = { cursor_x, cursor_y: cursorRow - screenTop, cursor_shape, cursor_visibility };
  return { ...ids, ...cursor, workspace, size, left_col, top_row, title, cwd, is_active, is_zoomed, tty_name };
}

function readTree(fields: Fields): UntitledPane[] {
  const node = fields.oneOf(NODES);
  if (node === "empty") return [];
  if (node === "leaf") return [readLeaf(fields)];
  const leaves = [...readTree(fields), ...readTree(fields)];
  // The split's direction and its two sizes follow. The leaves' corners tell the same.
  fields.flag();
  readSize(fields);
  readSize(fields);
  return leaves;
}

/** Undefined unless the whole answer has the form that is described above. */
export function readPaneList({ body, packed }: Frame): WezPane[] | undefined {
  return attempt(() => {
    const fields = new Fields(body ?? zstdDecompressSync(packed));
    const tabs = fields.list(() => readTree(fields));
    const titles = fields.list(() => fields.text());
    // The windows' ids and titles, which nothing here uses.
    fields.list(() => [fields.number(), fields.text()]);
    if (!fields.isAtEnd || titles.length !== tabs.length) return undefined;
    return tabs.flatMap((leaves, i) => leaves.map((leaf) => ({ ...leaf, tab_title: titles[i] })));
  });
}
