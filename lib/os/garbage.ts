// Child processes and decompression leave buffers that V8 doesn't count, and so is in no hurry to free.
import { attempt } from "./failure.ts";

let collect: (() => void) | undefined;

/** Has V8 collect now. The modules that it takes are loaded at the first call. */
export function collectGarbage(): void {
  collect ??= attempt(() => {
    globalThis.process.getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
    return globalThis.process.getBuiltinModule("node:vm").runInNewContext("gc");
  });
  collect?.();
}
