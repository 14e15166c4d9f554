// The pane that a call comes from.
import type { Environment } from "../os/client.ts";
import type { WezPaneId } from "../wezterm/listing.ts";
import { findPlace, type Place, placeOfPane, type State } from "./model/state.ts";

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

export function placeOfCaller(state: State, { pane, wez }: Caller): Place | undefined {
  return placeOfPane(state, pane) ?? (wez === undefined ? undefined : findPlace(state, (each) => each.wez === wez));
}
