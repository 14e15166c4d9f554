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
import { requireMoves } from "./attached.ts";
import { focusGoes, insert, type PaneSlot, SPLITTABLE, TWICE_SPLITTABLE } from "./insert.ts";
import { resizeTab } from "./resize.ts";
import type { ReconcilerContext } from "./context.ts";
import { adoptPane } from "./sync.ts";
import { layoutOf, parkingOf, shows } from "./tabs.ts";

/** Takes one step towards a window's layout. False if there was none to take. */
export async function arrange(context: ReconcilerContext, place: Place): Promise<boolean> {
  const { state, listing } = context;
  const { window } = place;
  const tab = listing.tabOf(window);
  if (shows(tab, window)) return false;

  const idOf = (row: WezPane): number =>
    findPlace(state, (pane) => pane.wez === row.pane_id)?.pane.id ?? admit(context, place, row);
  const present = madeSound(layoutOf(tab, idOf));
  if (!window.resizing) fitToTab(context, place, present);
  if (shows(tab, window)) return false;

  const wanted = window.layout;
  const placed = panesOf(present);
  const active = tab.find((row) => row.is_active);
  let kept = panesToKeep(present, wanted, active && idOf(active));
  if (kept.length === 0) return true;
  const canResize = !context.unresizable.has(window.id);
  if (!canResize) delete window.resizing;
  if (!canResize && !hasFinalSizes(present, wanted, kept)) kept = [kept.find((id) => id === window.active) ?? kept[0]];
  if (kept.length < placed.length) return await park(context, placed.filter((id) => !kept.includes(id)));

  const next = placed.length < window.panes.length && nextInsertion(context, window, present, canResize);
  if (!next || needsRoom(context, window, present, next)) {
    listing.isCurrent = await resizeTab(context, window, present, next ? regionsOf(wanted, placed)! : wanted);
    return true;
  }
  const pane = placeOfPane(state, next.pane)!.pane;
  if (pane.wez !== undefined) await requireMoves(listing);
  listing.isCurrent = await insert(context, window, pane, slotOf(context, next));
  return true;
}

/** Whether the target has to grow first. To keep the focus from a pane that moves, a scratch pane has to fit there too. */
function needsRoom(
  context: ReconcilerContext,
  window: Window,
  present: Cell,
  { pane, target, axis }: Insertion,
): boolean {
  const lengthIn = (layout: Cell): number => pathTo(layout, target).at(-1)![axis];
  const isMove = placeOfPane(context.state, pane)!.pane.wez !== undefined;
  const canGrow = !context.unresizable.has(window.id) &&
    lengthIn(regionsOf(window.layout, panesOf(present))!) > lengthIn(present);
  return lengthIn(present) < (isMove && canGrow ? TWICE_SPLITTABLE : SPLITTABLE);
}

/** Whether the panes that are placed have exactly the room that they and those still to come will have. */
function hasFinalSizes(present: Cell, wanted: Cell, kept: number[]): boolean {
  const regions = regionsOf(wanted, kept);
  return regions !== undefined && sameRectangles(rectangles(present), rectangles(regions));
}

/** The tab's size is WezTerm's to decide. Panes that no longer fit get tabs of their own. */
function fitToTab(context: ReconcilerContext, place: Place, size: Size): void {
  const { window } = place;
  while (!fit(window.layout, size) && window.panes.length > 1) {
    const pane = window.panes.at(-1)!;
    detachPane(context.state, { ...place, pane });
    ownWindow(context, place, pane, size);
  }
}

async function park(context: ReconcilerContext, panes: number[]): Promise<true> {
  await requireMoves(context.listing);
  for (const id of panes) {
    await context.wezterm.moveToNewTab(placeOfPane(context.state, id)!.pane.wez!, {
      workspace: parkingOf(context.instance),
    });
  }
  return true;
}

function slotOf({ state }: ReconcilerContext, { target, axis, before, size }: Insertion): PaneSlot {
  return { target: placeOfPane(state, target)!.pane.wez!, axis, before, size };
}

/** The insertion that disturbs the focus least. Starting from the last pane lets the others go in before it. */
function nextInsertion(context: ReconcilerContext, window: Window, present: Cell, canResize: boolean): Insertion {
  const tab = context.listing.tabOf(window);
  const cost = (insertion: Insertion): number => {
    const goes = focusGoes(tab, slotOf(context, insertion));
    const isNew = placeOfPane(context.state, insertion.pane)!.pane.wez === undefined;
    const isInexact = !isExact(insertion, present, window.layout);
    const disturbance = goes === "nowhere" ? 0 : goes === "to the new pane" && isNew ? 1 : 2;
    return canResize ? 2 * disturbance + Number(isInexact) : 3 * Number(isInexact) + disturbance;
  };
  const all = insertions(window.layout, panesOf(present)).map((insertion) => ({ insertion, cost: cost(insertion) }));
  return all.reduce((best, each) => each.cost <= best.cost ? each : best).insertion;
}

/** Finds a place for a pane that the user opened in the tab meanwhile. */
function admit(context: ReconcilerContext, place: Place, row: WezPane): number {
  const pane = adoptPane(context, row);
  const layout: Cell | undefined = squeezeIn(place.window.layout, pane.id);
  if (layout) {
    place.window.layout = layout;
    place.window.panes.push(pane);
  } else ownWindow(context, place, pane, place.window.layout);
  return pane.id;
}

function ownWindow({ state }: ReconcilerContext, { session }: Place, pane: Pane, size: Size): void {
  const window = createWindow(state, pane, size);
  attachWindow(session, window, freeIndex(state, session));
  state.pending!.push(window.id);
}
