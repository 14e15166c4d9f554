// WezTerm's only command for the focus also switches to the pane's tab, which would pull the user away from their own.
import { roomySide } from "./arrange.ts";
import type { Mux } from "./mux.ts";
import type { Place } from "./state.ts";

/** Makes a pane the active one of its tab. */
export async function focus(mux: Mux, { window, pane }: Place): Promise<void> {
  const { wezterm } = mux;
  const row = mux.rowOf(pane)!;
  if (mux.showing === window.id) return await wezterm.activate(row.pane_id);
  if (row.is_active) return;
  const side = roomySide(row);
  if (!side || await isVisible(mux, { window, pane })) return await wezterm.activate(row.pane_id);
  // A split takes the focus without switching tabs, and closing it hands the focus to the pane that was split.
  await wezterm.kill(await wezterm.split(row.pane_id, side, 1, ["/bin/sh", "-c", "exec sleep 2"]));
}

async function isVisible(mux: Mux, { window, pane }: Omit<Place, "session">): Promise<boolean> {
  const { window_id } = mux.rowOf(pane)!;
  if (mux.rows.every((row) => row.window_id !== window_id || row.tab_id === window.tab)) return true;
  const clients = await mux.wezterm.clients();
  return mux.tabOf(window).some((row) => clients.some((client) => client.focused_pane_id === row.pane_id));
}
