// The pane that a call comes from.
import type { Environment } from "../os/client.ts";
import type { WezPaneId } from "../wezterm/listing.ts";
import { findPopup } from "./model/popups.ts";
import { findPlace, type Pane, type Place, placeOfPane, type State } from "./model/state.ts";

/** By our id, or else by WezTerm's. */
export interface Caller {
  pane?: number;
  wez?: WezPaneId;
}

export function callerFromEnvironment(env: Environment): Caller {
  const pane = env.TMUX_PANE?.match(/^%(\d+)$/)?.[1];
  const wez = env.WEZTERM_PANE?.match(/^\d+$/)?.[0];
  return { pane: pane ? Number(pane) : undefined, wez: wez ? Number(wez) as WezPaneId : undefined };
}

/** A call from a popup counts as one from the pane that the popup was opened on. */
export function placeOfCaller(state: State, { pane, wez }: Caller): Place | undefined {
  const isCallers = (each: Pane): boolean => wez !== undefined && each.wez === wez;
  const found = placeOfPane(state, pane) ?? findPlace(state, isCallers) ?? findPopup(state, isCallers);
  return found && { session: found.session, window: found.window, pane: found.pane };
}
