// Puts the panes of one tab into their window's layout, one step at a time.
import { type Cell, panesOf, pathTo, rectangles, sameRectangles, type Size } from "../../layout/cell.ts";
import { madeSound } from "../../layout/nearest.ts";
import { type Insertion, insertions, isExact, panesToKeep, regionsOf } from "../../layout/plan.ts";
import { fit } from "../../layout/resize.ts";
import { squeezeIn } from "../../layout/split.ts";
import type { WezPane } from "../../wezterm/listing.ts";
import { detachPane } from "../model/panes.ts";
import { attachWindow, createWindow, freeIndex } from "../model/sessions.ts";
import { findPlace, type Pane, type Place, placeOfPane, type Window } from "../model/state.ts";
import { focusGoes, insert, type Slot, SPLITTABLE } from "./insert.ts";
import { requireMoves } from "./moves.ts";
import { resizeTab } from "./resize.ts";
import type { Site } from "./site.ts";
import { adoptPane } from "./sync.ts";
import { layoutOf, parkingOf, shows } from "./tabs.ts";

/** "listed" means that there was work, and that the listing is already as it left things. */
export type Progress = false | true | "listed";

export async function arrange(site: Site, place: Place): Promise<Progress> {
  const { state, listing } = site;
  const { window } = place;
  const tab = listing.tabOf(window);
  if (shows(tab, window)) return false;

  const idOf = (row: WezPane): number =>
    findPlace(state, (pane) => pane.wez === row.pane_id)?.pane.id ?? admit(site, place, row);
  const present = madeSound(layoutOf(tab, idOf));
  if (!window.resizing) fitToTab(site, place, present);
  if (shows(tab, window)) return false;

  const wanted = window.layout;
  const placed = panesOf(present);
  const active = tab.find((row) => row.is_active);
  let kept = panesToKeep(present, wanted, active && idOf(active));
  if (kept.length === 0) return true;
  const canResize = !site.unresizable.has(window.id);
  if (!canResize) delete window.resizing;
  if (!canResize && !hasFinalSizes(present, wanted, kept)) kept = [kept.find((id) => id === window.active) ?? kept[0]];
  if (kept.length < placed.length) return await park(site, placed.filter((id) => !kept.includes(id)));

  const resizeTo = async (layout: Cell): Promise<Progress> =>
    await resizeTab(site, window, present, layout) ? "listed" : true;
  if (placed.length === window.panes.length) return await resizeTo(wanted);
  const next = nextInsertion(site, window, present, canResize);
  if (pathTo(present, next.target).at(-1)![next.axis] < SPLITTABLE) return await resizeTo(regionsOf(wanted, placed)!);
  const pane = placeOfPane(state, next.pane)!.pane;
  if (pane.wez !== undefined) await requireMoves(listing);
  return await insert(site, window, pane, slotOf(site, next)) ? "listed" : true;
}

/** Whether the panes that are placed have exactly the room that they and those still to come will have. */
function hasFinalSizes(present: Cell, wanted: Cell, kept: number[]): boolean {
  const regions = regionsOf(wanted, kept);
  return regions !== undefined && sameRectangles(rectangles(present), rectangles(regions));
}

/** The tab's size is WezTerm's to decide. Panes that no longer fit get tabs of their own. */
function fitToTab(site: Site, place: Place, size: Size): void {
  const { window } = place;
  while (!fit(window.layout, size) && window.panes.length > 1) {
    const pane = window.panes.at(-1)!;
    detachPane(site.state, { ...place, pane });
    ownWindow(site, place, pane, size);
  }
}

async function park(site: Site, panes: number[]): Promise<true> {
  await requireMoves(site.listing);
  for (const id of panes) {
    await site.wezterm.moveToNewTab(placeOfPane(site.state, id)!.pane.wez!, { workspace: parkingOf(site.instance) });
  }
  return true;
}

function slotOf({ state }: Site, { target, axis, before, size }: Insertion): Slot {
  return { target: placeOfPane(state, target)!.pane.wez!, axis, before, size };
}

/** The insertion that disturbs the focus least. Starting from the last pane lets the others go in before it. */
function nextInsertion(site: Site, window: Window, present: Cell, canResize: boolean): Insertion {
  const tab = site.listing.tabOf(window);
  const cost = (insertion: Insertion): number => {
    const goes = focusGoes(tab, slotOf(site, insertion));
    const isNew = placeOfPane(site.state, insertion.pane)!.pane.wez === undefined;
    const isInexact = !isExact(insertion, present, window.layout);
    const disturbance = goes === "nowhere" ? 0 : goes === "to the new pane" && isNew ? 1 : 2;
    return canResize ? 2 * disturbance + Number(isInexact) : 3 * Number(isInexact) + disturbance;
  };
  const all = insertions(window.layout, panesOf(present)).map((insertion) => ({ insertion, cost: cost(insertion) }));
  return all.reduce((best, each) => each.cost <= best.cost ? each : best).insertion;
}

/** Finds a place for a pane that the user opened in the tab meanwhile. */
function admit(site: Site, place: Place, row: WezPane): number {
  const pane = adoptPane(site, row);
  const layout: Cell | undefined = squeezeIn(place.window.layout, pane.id);
  if (layout) {
    place.window.layout = layout;
    place.window.panes.push(pane);
  } else ownWindow(site, place, pane, place.window.layout);
  return pane.id;
}

function ownWindow({ state }: Site, { session }: Place, pane: Pane, size: Size): void {
  const window = createWindow(state, pane, size);
  attachWindow(session, window, freeIndex(state, session));
  state.pending!.push(window.id);
}
