// tmux closes a pane the moment that its program ends. Here a keeper has to report the end first, which takes a while.
import { argumentsOf, isAlive } from "../../os/processes.ts";
import type { Instance } from "../instance.ts";
import { allPlaces, now, type Pane, type State } from "../model/state.ts";
import { hasKeeper, leadsGroup, programOf, recordsOf } from "./records.ts";

/** Whether some pane's program has ended, and the pane has yet to close or be marked dead. */
export function hasEndingPane(instance: Instance, state: State): boolean {
  return allPlaces(state).some(({ pane }) => {
    const program = pane.ours && !pane.dead ? programOf(instance, pane) : undefined;
    return program !== undefined && !leadsGroup(program) && !isAlive(program) && hasKeeper(instance, pane);
  });
}

/** A keeper reports a signal as a negative status. */
export function deathFrom(status: number): Pane["dead"] {
  return { time: now(), ...status < 0 ? { signal: -status } : { status } };
}

/** For a state that is being rebuilt. A keeper whose program has ended has "ended STATUS" among its arguments. */
export function deathOf(instance: Instance, pane: Pane): Pane["dead"] {
  const { keeper, running } = recordsOf(instance, pane).at(-1)!;
  const status = running ? undefined : argumentsOf(keeper).join(" ").match(/ ended (-?\d+) /)?.[1];
  return status === undefined ? undefined : deathFrom(Number(status));
}
