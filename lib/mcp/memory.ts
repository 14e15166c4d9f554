// Each child process leaves buffers that V8 doesn't count. Left to itself it collects so seldom that a busy server grows
// to 700 MB, so it is made to collect.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { attempt } from "../os/failure.ts";

const CALLS_PER_COLLECTION = 75;

let collect: (() => void) | undefined;
let calls = 0;

/** Call this at each call to the terminal. */
export function limitGarbage(): void {
  calls++;
  if (calls % CALLS_PER_COLLECTION !== 0) return;
  collect ??= attempt(() => {
    setFlagsFromString("--expose-gc");
    return runInNewContext("gc");
  });
  collect?.();
}
