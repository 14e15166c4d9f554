// Kills of many panes at once. These are the user's real terminals, so only panes that we opened are closed.
import { unlistWindow } from "../../mux/model/sessions.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { killPane } from "../../mux/model/panes.ts";
import { type Place, placesIn, type Session, type Window } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import type { Call } from "../queue/call.ts";

function isSweepable({ pane }: Place): boolean {
  return pane.ours && !pane.isHandedOver;
}

function sparedMessage(places: Place[]): string | undefined {
  const ids = places.filter((place) => !isSweepable(place)).map(({ pane }) => `%${pane.id}`);
  return ids.length > 0
    ? `not closing panes that tmux did not open: ${ids.join(" ")} (kill-pane -t closes one)`
    : undefined;
}

export function sweep(call: Call, tx: Transaction, places: Place[]): void {
  for (const place of places.filter(isSweepable)) killPane(tx.state, place);
  const spared = sparedMessage(places);
  if (spared) call.warn(spared);
}

/** For a command that can't do its work unless all of some panes close. */
export function requireSweepable(places: Place[]): void {
  const spared = sparedMessage(places);
  if (spared) throw new Failure(spared);
}

/** Closes a window that another has taken the index of. */
export function displace(tx: Transaction, session: Session, window: Window): void {
  unlistWindow(session, window);
  tx.state.closing.push(...placesIn(session, window).map(({ pane }) => pane.wez!));
}
