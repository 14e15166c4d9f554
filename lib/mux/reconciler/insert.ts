// Puts one pane into a tab, and moves the focus, without taking the keyboard from the user.
//
// A tab remembers its active pane by position. A pane that is put before a later one leaves the focus alone, and every other
// split or move hands it to some other pane. That is harmless only if the other pane has no program yet, so where it would
// have one, a scratch pane is opened to take the focus instead.
import type { Axis } from "../../layout/cell.ts";
import type { Side } from "../../wezterm/cli.ts";
import { Refused } from "../../wezterm/errors.ts";
import type { WezPane, WezPaneId } from "../../wezterm/listing.ts";
import { focus } from "../../wezterm/protocol.ts";
import type { Kept } from "../keeper/records.ts";
import type { Pane, Window } from "../model/state.ts";
import { waitForGuis } from "./attached.ts";
import type { ReconcilerContext } from "./context.ts";
import { sizeOf } from "./tabs.ts";

/** A pane needs this many cells to be split: one for each side, and the divider. */
export const SPLITTABLE = 3;
export const TWICE_SPLITTABLE = 5;

export interface PaneSlot {
  target: WezPaneId;
  axis: Axis;
  before: boolean;
  size: number;
}

/** Who has the focus once a slot is filled. */
export type FocusGoes = "nowhere" | "to the new pane" | "to a neighbour";

export function focusGoes(tab: readonly WezPane[], { target, before }: Pick<PaneSlot, "target" | "before">): FocusGoes {
  const at = tab.findIndex((row) => row.pane_id === target);
  const active = tab.findIndex((row) => row.is_active);
  if (!before || at === active) return "to the new pane";
  return at > active ? "nowhere" : "to a neighbour";
}

/** An axis along which a pane can be split without WezTerm orphaning the new one. */
export function roomyAxis(row: WezPane): Axis | undefined {
  return (["height", "width"] as const).find((axis) => sizeOf(row)[axis] >= SPLITTABLE);
}

function sideOf({ axis, before }: PaneSlot): Side {
  if (axis === "width") return before ? "left" : "right";
  return before ? "top" : "bottom";
}

/** The slot's size, cut down to what its target has room for. */
function cellsOf({ listing }: ReconcilerContext, { target, axis, size }: PaneSlot): number {
  return Math.max(1, Math.min(size, sizeOf(listing.row(target)!)[axis] - 2));
}

function activeIn({ listing }: ReconcilerContext, window: Window): WezPane {
  const tab = listing.tabOf(window);
  return tab.find((row) => row.is_active) ?? tab[0];
}

/**
 * Focuses a pane. WezTerm's only request for that also switches to the pane's tab, which may pull the user away from their
 * own. Keys that were caught meanwhile go first, so that they stay in order.
 */
export async function activate(context: ReconcilerContext, pane: WezPaneId): Promise<void> {
  const { wezterm, listing, openings, workspaces } = context;
  try {
    using protocol = await wezterm.connect();
    await openings.strays.passOnAround(protocol, focus(pane));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    await wezterm.activate(pane);
  }
  if (!await listing.hasAttachedGui()) return;
  // A GUI doesn't follow the focus into a window that it isn't showing.
  const workspace = listing.row(pane)?.workspace;
  if (workspace !== undefined && !(await workspaces.onScreen()).includes(workspace)) return;
  // Such a GUI sends each change of focus back. If a second change crosses that, the two chase each other for ever.
  const hasFollowed = (await wezterm.clients()).some((client) => client.focused_pane_id === pane);
  if (!hasFollowed) await waitForGuis(context);
}

/** The same, unless that would switch tabs. Says whether it did. */
export async function activateInPlace(context: ReconcilerContext, window: Window, pane: WezPaneId): Promise<boolean> {
  if (!await context.listing.isInFront(window)) return false;
  await activate(context, pane);
  return true;
}

/** Opens a pane. If it takes the focus and isn't meant to have it, the focus goes back, with the keys that it got. */
async function open(context: ReconcilerContext, window: Window, pane: Kept, slot: PaneSlot): Promise<WezPaneId> {
  const { wezterm, listing, openings } = context;
  const owner = activeIn(context, window).pane_id;
  const goes = focusGoes(listing.tabOf(window), slot);
  const keepsFocus = pane.id === window.active && goes === "to the new pane";
  const catches = goes !== "nowhere" && !keepsFocus;
  // Asked beforehand, so that nothing holds up the focus's return.
  const isInFront = catches && await listing.isInFront(window);
  const id = await wezterm.split(slot.target, sideOf(slot), cellsOf(context, slot), openings.command(pane, catches));
  if (isInFront && goes === "to a neighbour") await activate(context, owner);
  await listing.renew();
  const row = listing.row(id);
  if (catches && row) await openings.catchIn(pane, row, owner);
  if (isInFront && goes === "to the new pane") await refocus(context, window, owner);
  return id;
}

/** Gives the focus back, and brings the listing into line without asking WezTerm again. */
async function refocus(context: ReconcilerContext, window: Window, owner: WezPaneId): Promise<void> {
  if (!context.listing.row(owner) || !await activateInPlace(context, window, owner)) return;
  for (const row of context.listing.tabOf(window)) row.is_active = row.pane_id === owner;
}

/** Lends a pane that has no program, and closes it afterwards. */
export async function withScratch(
  context: ReconcilerContext,
  window: Window,
  slot: PaneSlot,
  use: (scratch: WezPaneId) => Promise<void>,
): Promise<void> {
  const scratch = { id: `scratch-${context.state.next.serial++}` };
  try {
    const id = await open(context, window, scratch, slot);
    context.state.closing.push(id);
    await use(id);
    await context.openings.passOnStrays();
    await context.wezterm.kill(id);
  } finally {
    context.openings.abandon(scratch);
  }
}

async function move(context: ReconcilerContext, window: Window, pane: WezPaneId, slot: PaneSlot): Promise<void> {
  const owner = activeIn(context, window).pane_id;
  const goes = focusGoes(context.listing.tabOf(window), slot);
  await context.wezterm.moveBeside(slot.target, sideOf(slot), cellsOf(context, slot), pane);
  if (goes !== "nowhere") await activateInPlace(context, window, owner);
}

/** The slot's target has room to be split. The listing is stale afterwards, unless this says that it is fresh. */
export async function insert(context: ReconcilerContext, window: Window, pane: Pane, slot: PaneSlot): Promise<boolean> {
  const { listing } = context;
  const goes = focusGoes(listing.tabOf(window), slot);
  const isNew = pane.wez === undefined;
  const isHarmless = goes === "nowhere" || (goes === "to the new pane" && isNew);
  const place = async (slot: PaneSlot): Promise<void> => {
    if (isNew) pane.wez = await open(context, window, pane, slot);
    else await move(context, window, pane.wez!, slot);
  };
  const active = activeIn(context, window);
  const lengthOf = (id: WezPaneId, axis: Axis): number => sizeOf(listing.row(id)!)[axis];

  if (isHarmless || !await listing.hasKeyboard(window)) {
    await place(slot);
    return isNew;
  }
  if (goes === "to the new pane" && lengthOf(slot.target, slot.axis) >= TWICE_SPLITTABLE) {
    // The scratch pane takes the slot, the pane goes in before it, and the scratch pane leaves it all the room.
    await withScratch(context, window, { ...slot, size: Math.max(slot.size, SPLITTABLE) }, async (scratch) => {
      const inner = { ...slot, target: scratch, before: true };
      await (slot.before ? place(inner) : insert(context, window, pane, inner));
    });
  } else if (goes === "to a neighbour" && roomyAxis(active)) {
    // The neighbour is whichever pane is just before the active one.
    const guard = { target: active.pane_id, axis: roomyAxis(active)!, before: true, size: 1 };
    await withScratch(context, window, guard, () => place(slot));
  } else await place(slot);
  return false;
}
