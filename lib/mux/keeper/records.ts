// What a pane's keeper (keeper.sh) has written down about itself and its programs.
import { libc } from "../../os/libc.ts";
import { readText, remove } from "../../os/paths.ts";
import type { WezPaneId } from "../../wezterm/listing.ts";
import { HeldInput } from "../effects/held-input.ts";
import type { Instance } from "../instance.ts";
import type { Pane } from "../model/state.ts";

/** A pane of the model, or a scratch pane, which has a name instead. */
export interface Kept {
  readonly id: number | string;
}

export interface KeeperRecord {
  keeper: number;
  wez: WezPaneId;
  pid: number;
  running: boolean;
}

/** The start of the names of a pane's files. */
export function baseOf(instance: Instance, pane: Kept): string {
  return `${instance.path}/panes/${pane.id}`;
}

/** Oldest first. */
export function recordsOf(instance: Instance, pane: Kept): KeeperRecord[] {
  const lines = (readText(`${baseOf(instance, pane)}.pids`) ?? "").matchAll(/^(\d+) (\d+) (\d+) (run|idle)\n/gm);
  return Array.from(lines, ([, keeper, wez, pid, what]) => ({
    keeper: Number(keeper),
    wez: Number(wez) as WezPaneId,
    pid: Number(pid),
    running: what === "run",
  }));
}

/** Keepers and their programs each lead a process group, which makes a reused pid unlikely to pass for one. */
export function leadsGroup(pid: number): boolean {
  return libc("getpgid")(pid) === pid;
}

/** A live keeper shows that its pane exists, with no call to WezTerm. */
export function hasKeeper(instance: Instance, pane: Pick<Pane, "id" | "wez">): boolean {
  const record = recordsOf(instance, pane).at(-1);
  return record !== undefined && record.wez === pane.wez && leadsGroup(record.keeper);
}

/** The pid of the pane's program, or of its last one. */
export function programOf(instance: Instance, pane: Kept): number | undefined {
  return recordsOf(instance, pane).findLast((record) => record.running)?.pid;
}

export function forgetPane(instance: Instance, pane: Kept): void {
  new HeldInput(instance, pane.id).discard();
  for (const suffix of ["pids", "jobs", "notice", "resumed", "input"]) {
    remove(`${baseOf(instance, pane)}.${suffix}`);
  }
}
