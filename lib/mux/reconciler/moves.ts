// Moving a pane corrupts the view of a GUI that is attached to a mux server, until it connects again. So there, none is moved.
import { growsInPlace } from "../../layout/plan.ts";
import { Failure } from "../../os/failure.ts";
import type { Place } from "../model/state.ts";
import type { Listing } from "./listing.ts";
import { layoutOf } from "./tabs.ts";

export class Immovable extends Failure {
  constructor() {
    super("can't move panes while a GUI is attached to WezTerm's mux server: the GUI would lose track of them");
  }
}

export async function requireMoves(listing: Listing): Promise<void> {
  // A GUI's focused pane tells which tab it shows only if it is asked before any pane has moved.
  await listing.guis();
  if (await listing.hasAttachedGui()) throw new Immovable();
}

/** Whether some pane has to leave its place for a window to become as the model has it. */
export function needsMove(listing: Listing, { session, window }: Place): boolean {
  const rows = window.panes.flatMap((pane) => listing.rowOf(pane) ?? []);
  if (rows.some((row) => row.tab_id !== window.tab || row.window_id !== session.wez)) return true;
  if (rows.length === 0) return false;
  // Panes that are leaving the tab get ids that the wanted layout doesn't have.
  const idOf = (wez: number): number => window.panes.find((pane) => pane.wez === wez)?.id ?? -1 - wez;
  return !growsInPlace(layoutOf(listing.tabOf(window), (row) => idOf(row.pane_id)), window.layout);
}
