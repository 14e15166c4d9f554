// Signals' numbers, which a shell reports as 128 plus the number. Linux and macOS agree on only some of them.
import { isMac } from "./libc.ts";

// Each list is in order, from signal 1.
const ON_LINUX = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT " +
  "CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";
const ON_MACOS = "HUP INT QUIT ILL TRAP ABRT EMT FPE KILL BUS SEGV SYS PIPE ALRM TERM URG " +
  "STOP TSTP CONT CHLD TTIN TTOU IO XCPU XFSZ VTALRM PROF WINCH INFO USR1 USR2";
const OTHER_NAMES: Partial<Record<Deno.Signal, Deno.Signal>> = { SIGPOLL: "SIGIO", SIGUNUSED: "SIGSYS" };

/** A signal's number on this system, or 0 if the system has no such signal. */
export function signalNumber(name: Deno.Signal): number {
  const names = (isMac ? ON_MACOS : ON_LINUX).split(" ");
  return names.indexOf((OTHER_NAMES[name] ?? name).slice("SIG".length)) + 1;
}
