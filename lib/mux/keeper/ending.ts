// The end of a pane's program. tmux closes the pane at once, but here a keeper has to report the end first. In tmux the
// program leads its session, so the system hangs up on its children with it. Here the keeper leads, so they have to be told.
import { argumentsOf, isAlive, ProcessTable, signal } from "../../os/processes.ts";
import type { Instance } from "../instance.ts";
import { allPlaces, now, type Pane, type State } from "../model/state.ts";
import { forgetPane, hasKeeper, type KeeperRecord, type Kept, leadsGroup, programOf, recordsOf } from "./records.ts";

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

/** The process groups of a program that is still running: its own, and the one that has the terminal. */
export async function groupsOf(record: KeeperRecord | undefined): Promise<number[]> {
  const process = record?.running ? (await new ProcessTable(record.pid).load()).find(record.pid) : undefined;
  // A pid that the keeper is no longer the parent of belongs to someone else.
  if (!process || process.parent !== record!.keeper) return [];
  return [...new Set([process.foreground, process.pid])].filter((group) => group !== record!.keeper);
}

export function hangUpGroups(groups: number[]): void {
  for (const group of groups) {
    signal(-group, "SIGHUP");
    signal(-group, "SIGCONT");
  }
}

/** For a pane that is about to close. WezTerm hangs up on the keeper alone. */
export async function hangUp(instance: Instance, pane: Kept): Promise<void> {
  const groups = await groupsOf(recordsOf(instance, pane).at(-1));
  // With its files gone, the keeper doesn't report the program's end.
  forgetPane(instance, pane);
  hangUpGroups(groups);
}
