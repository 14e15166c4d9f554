// tmux closes a pane the moment that its program ends. Here a keeper has to report the end first, which takes a while.
import { findProcess } from "../../os/processes.ts";
import type { Instance } from "../instance.ts";
import { allPlaces, type State } from "../model/state.ts";
import { hasKeeper, leadsGroup, programOf } from "./records.ts";

/** Whether some pane's program has ended, and the pane has yet to close or be marked dead. */
export function hasEndingPane(instance: Instance, state: State): boolean {
  return allPlaces(state).some(({ pane }) => {
    const program = pane.ours && !pane.dead ? programOf(instance, pane) : undefined;
    return program !== undefined && !leadsGroup(program) && !findProcess(program) && hasKeeper(instance, pane);
  });
}
