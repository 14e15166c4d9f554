// Sees that a window has a tab, in its session's WezTerm window, that holds at least one of its panes.
import type { Home } from "../../wezterm/cli.ts";
import type { WezPane } from "../../wezterm/listing.ts";
import { allPlaces, type Place } from "../model/state.ts";
import { requireMoves } from "./attached.ts";
import type { ReconcilerContext } from "./context.ts";
import { isParked, parkingOf } from "./tabs.ts";

/** A row of the tab that a window can have as it is, if there is one. */
function findTab(
  { state, listing }: ReconcilerContext,
  { session, window }: Place,
  hasWindow: boolean,
): WezPane | undefined {
  const isTaken = (row: WezPane): boolean =>
    allPlaces(state).some((other) =>
      other.window !== window && other.window.tab === row.tab_id && listing.rowOf(other.pane)?.tab_id === row.tab_id
    );
  const isFree = (row: WezPane): boolean =>
    !isParked(row) && !state.sessions.some((each) => each.wez === row.window_id);
  const rows = window.panes.flatMap((each) => listing.rowOf(each) ?? []);
  const usable = rows.filter((row) => hasWindow ? row.window_id === session.wez : isFree(row));
  return usable.find((row) => row.tab_id === window.tab) ?? usable.find((row) => !isTaken(row));
}

export async function giveTab(context: ReconcilerContext, place: Place): Promise<boolean> {
  const { wezterm, listing, openings, workspaces } = context;
  const { session, window, pane } = place;
  const sibling = workspaces.rowOf(session);
  const home = findTab(context, place, sibling !== undefined);
  if (home) {
    window.tab = home.tab_id;
    session.wez = home.window_id;
    session.workspace = home.workspace;
    return false;
  }

  const near = sibling ?? listing.row(context.caller) ?? listing.rows.find((row) => !isParked(row));
  const destination: Home = sibling
    ? { window: sibling.window_id }
    : { workspace: await workspaces.homeOf(session), size: session.size };
  const first = [pane, ...window.panes].find((each) => listing.rowOf(each)) ?? pane;
  if (first.wez === undefined) {
    // A spawned tab becomes the visible one, except in a GUI that is attached to a mux server. A moved one doesn't, so a
    // background window starts out parked.
    const parks = sibling && context.showing !== window.id && !await listing.hasAttachedGui();
    const where = parks ? { workspace: parkingOf(context.instance) } : destination;
    first.wez = await wezterm.spawn(where, near?.pane_id, openings.command(first));
    if (!parks) return true;
  }
  await requireMoves(listing);
  await wezterm.moveToNewTab(first.wez, destination);
  return true;
}
