// Shows a session's window on the desktop, or hides it, by moving it to another workspace.
import { setWorkspace } from "../../wezterm/protocol.ts";
import type { Place } from "../model/state.ts";
import { waitForGuis } from "./attached.ts";
import type { ReconcilerContext } from "./context.ts";

export async function reveal(context: ReconcilerContext, places: Place[]): Promise<boolean> {
  const { listing, wezterm, workspaces } = context;
  const sessions = places.map(({ session }) => session);
  // Windows are shown before any is hidden, since a GUI whose workspace empties jumps to another.
  for (const becoming of ["attached", "detached"]) {
    for (const session of sessions.filter((each) => each.becoming === becoming)) {
      const row = workspaces.rowOf(session);
      const home = await workspaces.homeOf(session);
      if (!row || row.workspace === home) continue;
      await wezterm.ask([setWorkspace(row.window_id, home)]);
      session.workspace = home;
      // An attached GUI sends the change back. If a second change crosses that, the two chase each other for ever.
      if (await listing.hasAttachedGui()) await waitForGuis(context);
      return true;
    }
  }
  return false;
}
