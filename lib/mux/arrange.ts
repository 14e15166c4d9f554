// Puts the panes of one tab into their window's layout.
import { type Cell, isSound, type Size } from "../layout/cell.ts";
import { type Insertion, plan } from "../layout/plan.ts";
import { fit } from "../layout/resize.ts";
import { squeezeIn } from "../layout/split.ts";
import type { Side } from "../wezterm/cli.ts";
import type { WezPane, WezPaneId } from "../wezterm/listing.ts";
import { keeperCommand } from "./keeper.ts";
import type { Mux } from "./mux.ts";
import { detachPane } from "./panes.ts";
import { attachWindow, createWindow, freeIndex } from "./sessions.ts";
import { findPlace, type Pane, type Place, placeOfPane } from "./state.ts";
import { adoptPane } from "./sync.ts";
import { layoutOf, parkingOf, shows, sizeOf } from "./tabs.ts";

/** A side on which a pane can be split without WezTerm orphaning the new one. */
export function roomySide({ size }: WezPane): Side | undefined {
  return size.rows >= 3 ? "bottom" : size.cols >= 3 ? "right" : undefined;
}

/** Takes the next steps, and says whether there were any. */
export async function arrange(mux: Mux, place: Place): Promise<boolean> {
  const { state, wezterm } = mux;
  const { window } = place;
  const tab = mux.tabOf(window);
  if (shows(tab, window)) return false;

  const idOf = (row: WezPane): number =>
    findPlace(state, (pane) => pane.wez === row.pane_id)?.pane.id ?? admit(mux, place, row);
  const present = layoutOf(tab, idOf);
  // The tab's size is WezTerm's to decide. Panes that no longer fit get tabs of their own.
  while (!fit(window.layout, present) && window.panes.length > 1) {
    const pane = window.panes.at(-1)!;
    detachPane(state, { ...place, pane });
    ownWindow(mux, place, pane, present);
  }
  if (shows(tab, window)) return false;

  const active = tab.find((row) => row.is_active);
  const unopened = window.panes.filter((pane) => pane.wez === undefined).map((pane) => pane.id);
  const steps = plan(present, window.layout, { active: active && idOf(active), unopened });
  if (!steps) return true;
  const wezOf = (id: number): WezPaneId => placeOfPane(state, id)!.pane.wez!;
  const isIdle = steps.adjust.length + steps.park.length + steps.insert.length === 0;
  // A tab that overflows has the right corners and wrong sizes. Only emptying it puts that right.
  const park = isIdle || !isSound(present) ? tab.map(idOf).filter((id) => id !== window.active) : steps.park;
  for (const { axis, change } of steps.adjust) {
    const direction = axis === "width" ? change > 0 ? "Right" : "Left" : change > 0 ? "Down" : "Up";
    await wezterm.adjust(active!.pane_id, direction, Math.abs(change));
  }
  for (const id of park) await wezterm.moveToNewTab(wezOf(id), { workspace: parkingOf(mux.instance) });
  if (steps.adjust.length + park.length > 0) {
    if (steps.insert.length === 0) return true;
    await mux.list();
  }
  await insertAll(mux, place, steps.insert);
  return true;
}

/** Stops at a split that wouldn't fit the sizes as they really are. The next round plans again. */
async function insertAll(mux: Mux, { window }: Place, insertions: Insertion[]): Promise<void> {
  const sizes = new Map(mux.tabOf(window).map((row) => [row.pane_id, sizeOf(row)]));
  const paneOf = (id: number): Pane => window.panes.find((pane) => pane.id === id)!;
  for (const { axis, before, size, ...ids } of insertions) {
    const [target, pane] = [paneOf(ids.target).wez!, paneOf(ids.pane)];
    const room = sizes.get(target);
    if (!room || size < 1 || room[axis] < size + 2 || sizes.has(pane.wez!)) return;
    const side = axis === "width" ? before ? "left" : "right" : before ? "top" : "bottom";
    if (pane.wez === undefined) {
      pane.wez = await mux.wezterm.split(target, side, size, keeperCommand(mux.instance, pane));
    } else await mux.wezterm.moveBeside(target, side, size, pane.wez);
    sizes.set(pane.wez, { ...room, [axis]: size });
    room[axis] -= size + 1;
  }
}

/** Finds a place for a pane that the user opened in the tab meanwhile. */
function admit(mux: Mux, place: Place, row: WezPane): number {
  const pane = adoptPane(mux, row);
  const layout: Cell | undefined = squeezeIn(place.window.layout, pane.id);
  if (layout) {
    place.window.layout = layout;
    place.window.panes.push(pane);
  } else ownWindow(mux, place, pane, place.window.layout);
  return pane.id;
}

function ownWindow({ state }: Mux, { session }: Place, pane: Pane, size: Size): void {
  const window = createWindow(state, pane, size);
  attachWindow(session, window, freeIndex(state, session));
  state.pending!.push(window.id);
}
