// Ending a pane's program. In tmux it leads its session, so the system hangs up on its children with it. Here the keeper
// leads, so they have to be told.
import { ProcessTable, signal } from "../../os/processes.ts";
import type { Instance } from "../instance.ts";
import { forgetPane, type KeeperRecord, type Kept, recordsOf } from "./records.ts";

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
