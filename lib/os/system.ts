// Which system's ways of working are used. macOS's can be chosen on Linux, so that the tests run them there too.
import type { Environment } from "./client.ts";
import { isMac } from "./libc.ts";

let isRehearsing = false;

/** Called once, by the entry point. The choice holds for the whole process. */
export function chooseSystem(env: Environment): void {
  isRehearsing = env.CLAUDE_WEZ_SYSTEM === "macos";
}

/** Whether to read the process table and to size input as on macOS. The C library's own layouts follow `isMac`. */
export function worksAsMac(): boolean {
  return isMac || isRehearsing;
}
