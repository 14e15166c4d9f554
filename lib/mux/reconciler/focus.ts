// Moving the focus. WezTerm's only request for that also switches to the pane's tab, which would pull the user away from
// their own.
import { Refused } from "../../wezterm/errors.ts";
import type { WezPaneId } from "../../wezterm/listing.ts";
import { focus } from "../../wezterm/protocol.ts";
import type { Window } from "../model/state.ts";
import { waitForGuis } from "./attached.ts";
import type { ReconcilerContext } from "./context.ts";

/** Focuses a pane and shows its tab. Keys that were caught meanwhile go first, so that they stay in order. */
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
