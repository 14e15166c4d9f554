// Moving the focus. WezTerm's only request for that also switches to the pane's tab, which would pull the user away from
// their own.
import { poll } from "../../os/wait.ts";
import type { WezPaneId } from "../../wezterm/listing.ts";
import { focus } from "../../wezterm/protocol.ts";
import type { Window } from "../model/state.ts";
import type { Site } from "./site.ts";

/** How long a GUI that is attached to a mux server may take to follow the focus. */
const ECHO_TIMEOUT = 3000;

/** Focuses a pane and shows its tab. Keys that were caught meanwhile go first, so that they stay in order. */
export async function activate({ wezterm, listing, openings, workspaces }: Site, pane: WezPaneId): Promise<void> {
  {
    using protocol = await wezterm.connect();
    await protocol.ask([...openings.strays(), focus(pane)]);
    const late = openings.strays();
    if (late.length > 0) await protocol.ask(late);
  }
  if (!await listing.hasAttachedGui()) return;
  // A GUI doesn't follow the focus into a window that it isn't showing.
  const workspace = listing.row(pane)?.workspace;
  if (workspace !== undefined && !(await workspaces.onScreen()).includes(workspace)) return;
  // Such a GUI sends each change of focus back. If a second change crosses that, the two chase each other for ever.
  const hasFollowed = async (): Promise<boolean> =>
    (await wezterm.clients()).some((client) => client.focused_pane_id === pane);
  await poll(hasFollowed, { timeout: ECHO_TIMEOUT, interval: 50 });
}

/** The same, unless that would switch tabs. Says whether it did. */
export async function activateInPlace(site: Site, window: Window, pane: WezPaneId): Promise<boolean> {
  if (!await site.listing.isInFront(window)) return false;
  await activate(site, pane);
  return true;
}
