// When a pane last printed, found without asking WezTerm. A write sets a tty's modification time, but Linux skips that
// within the same eight seconds. So once a write has been seen, the time is put far back, and the next one shows at once.
// The time is always put back by the same amount, so every process can still read from it when that last write was.
import { attempt } from "../../os/failure.ts";
import { isMac } from "../../os/libc.ts";
import { stat } from "../../os/paths.ts";
import type { Window } from "../model/state.ts";

/** About 34 years, in milliseconds. */
const SETBACK = 2 ** 30 * 1000;
/** The writes within one step of the clock leave the time of the first. */
const STEP = isMac ? 1000 : 8000;

/** In milliseconds. It is late by no more than the time since anyone last asked, or one step if that is less. */
export function lastOutput(tty: string | undefined): number | undefined {
  const info = tty === undefined ? undefined : stat(tty);
  const modified = info?.mtime?.getTime();
  if (modified === undefined) return undefined;
  if (modified < Date.now() - SETBACK / 2) return modified + SETBACK;
  const latest = Math.min(Date.now(), modified - modified % STEP + STEP - 1);
  attempt(() => Deno.utimeSync(tty!, info!.atime ?? new Date(), new Date(latest - SETBACK)));
  return latest;
}

/** The same for all of a window's panes. It is 0 if none has a tty on this machine. */
export function lastOutputIn(window: Window): number {
  return Math.max(...window.panes.map((pane) => lastOutput(pane.tty) ?? 0));
}
