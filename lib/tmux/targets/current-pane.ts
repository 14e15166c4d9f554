// What `display-message` answers for when it has no `-t`. tmux answers for the active pane, which vimux counts on after a
// split. Agents ask the same question to find their own pane, while the user is anywhere. So the answer is the active pane
// only if the caller's own commands made it so.
import { type Place, placeOfWindow, type Window } from "../../mux/model/state.ts";
import type { Context } from "../queue/command.ts";

type Asker = Pick<Context<unknown>, "call" | "tx">;

/** A GUI names the pane that has the keyboard only once it has drawn it. It has done so after this many seconds. */
const GUI_DELAY = 2;

/** The active pane of the window that the caller's commands act on. */
function followedPlace({ call, tx }: Asker): Place | undefined {
  const window = call.ownPlace(tx)?.window;
  return window && placeOfWindow(tx.state, window.follows ?? window.id);
}

/** Records that the caller has selected a window, or its active pane. */
export function noteSelection({ call, tx }: Asker, window: Window): void {
  const own = call.ownPlace(tx);
  window.selectedBy = own && { pane: own.pane.id, uptime: Deno.osUptime() };
}

/** For a command that may move the focus in passing, as a kill or a swap does. Call what it gives once that has run. */
export function watchSelection(asker: Asker): () => void {
  const before = followedPlace(asker)?.pane.id;
  return () => {
    const after = followedPlace(asker);
    if (after && after.pane.id !== before) noteSelection(asker, after.window);
  };
}

/** WezTerm doesn't list which tab is showing, so only a GUI can say that the user has gone to another. */
async function hasUserLeft({ tx }: Asker, { tab, selectedBy }: Window): Promise<boolean> {
  if (Deno.osUptime() - selectedBy!.uptime < GUI_DELAY) return false;
  const shown = await tx.workspaces.focusedTabs();
  return shown.length > 0 && !shown.includes(tab!);
}

/** The pane that the caller last made active, or its own if anyone else has moved the focus since. */
export async function callersPane(asker: Asker): Promise<Place | undefined> {
  const own = asker.call.ownPlace(asker.tx);
  const followed = followedPlace(asker);
  if (!own || !followed || asker.call.isLead || followed.window.selectedBy?.pane !== own.pane.id) return own;
  return followed.window !== own.window && await hasUserLeft(asker, followed.window) ? own : followed;
}
