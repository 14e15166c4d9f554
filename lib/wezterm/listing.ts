// WezTerm's JSON, typed once, at the door.
import { attempt, Failure } from "../os/failure.ts";

type Id<Kind> = number & { readonly kind: Kind };
export type WezPaneId = Id<"pane">;
export type WezTabId = Id<"tab">;
export type WezWindowId = Id<"window">;

/** A row of `wezterm cli list`. A tab's panes come in the order of its split tree. */
export interface WezPane {
  window_id: WezWindowId;
  tab_id: WezTabId;
  pane_id: WezPaneId;
  workspace: string;
  size: { rows: number; cols: number; pixel_width: number; pixel_height: number; dpi?: number };
  left_col: number;
  top_row: number;
  title: string;
  tab_title: string;
  /** A percent-encoded file URL, or empty. */
  cwd: string;
  cursor_x: number;
  cursor_y: number;
  cursor_shape: string;
  cursor_visibility: string;
  /** Within its tab. */
  is_active: boolean;
  is_zoomed: boolean;
  /** Null for a pane on another machine. */
  tty_name: string | null;
}

/** A row of `wezterm cli list-clients`. */
export interface WezClient {
  hostname: string;
  pid: number;
  /** The workspace that it shows. */
  workspace: string;
  focused_pane_id: WezPaneId | null;
}

export function parseRows<Row>(json: string): Row[] {
  const rows = attempt(() => JSON.parse(json));
  if (!Array.isArray(rows)) throw new Failure(`wezterm's listing is not the JSON expected: ${json.slice(0, 80)}`);
  return rows;
}

export function parsePanes(json: string): WezPane[] {
  const panes = parseRows<WezPane>(json);
  if (panes.some((pane) => pane.is_active === undefined || pane.tty_name === undefined)) {
    throw new Failure("this WezTerm is too old; 20240203 or later is needed");
  }
  return panes;
}

export function pathOfUrl(url: string): string | undefined {
  const path = url.match(/^file:\/\/[^/]*(\/.*?)\/?$/)?.[1];
  return path && attempt(() => decodeURIComponent(path));
}
