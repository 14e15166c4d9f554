// How much of a core processes use, for the benchmark.
import { attempt } from "../lib/os/failure.ts";
import { readText } from "../lib/os/paths.ts";
import { sleep } from "../lib/os/wait.ts";

const SETTLE = 5000;

/** A process's CPU time so far, with that of the children that have ended, in hundredths of a second. */
function ticksOf(pid) {
  const fields = readText(`/proc/${pid}/stat`).split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((sum, each) => sum + Number(each), 0);
}

/** Each process's share of a core, in percent. `childrenOf` gives those that count with it, which may end at any time. */
export async function loadsOf(pids, seconds, childrenOf = () => []) {
  const add = (sum, child) => sum + (attempt(() => ticksOf(child)) ?? 0);
  const ticks = () => pids.map((pid) => childrenOf(pid).reduce(add, ticksOf(pid)));
  await sleep(SETTLE);
  const before = ticks();
  await sleep(seconds * 1000);
  return ticks().map((after, at) => (after - before[at]) / seconds);
}

/** A process's memory. */
export function megabytes(pid, field = "Rss") {
  return Number(readText(`/proc/${pid}/smaps_rollup`)?.match(new RegExp(`^${field}: +(\\d+)`, "m"))[1]) / 1024;
}
