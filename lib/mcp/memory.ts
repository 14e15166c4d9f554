// Each child process leaves buffers that V8 doesn't count, so it would let hundreds of megabytes gather before collecting.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { attempt } from "../os/failure.ts";

const USES_PER_COLLECTION = 25;

let collect: (() => void) | undefined;
let uses = 0;

/** Call this at each use of the terminal. */
export function limitGarbage(): void {
  if (++uses % USES_PER_COLLECTION !== 0) return;
  collect ??= attempt(() => {
    setFlagsFromString("--expose-gc");
    return runInNewContext("gc");
  });
  collect?.();
}
