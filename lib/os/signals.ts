// Signals' numbers, on only some of which Linux and macOS agree, and what this process does on getting one.
import { attempt } from "./failure.ts";
import { isMac, libc } from "./libc.ts";

const SIG_DFL = 0n;
const SIG_IGN = 1n;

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

/** A signal that is ignored stays so across exec, and in every child. */
export function stopIgnoring(...names: Deno.Signal[]): void {
  for (const name of names) libc("signal")(signalNumber(name), SIG_DFL);
}

/** Ignores a signal, here and in the children that start meanwhile. The function that it gives undoes that. */
export function ignore(name: Deno.Signal): () => void {
  const before = libc("signal")(signalNumber(name), SIG_IGN);
  // If it was ignored already, that is for whoever began it to undo.
  return () => void (before !== SIG_IGN && libc("signal")(signalNumber(name), before));
}

function hasTerminal(): boolean {
  return attempt(() => Deno.openSync("/dev/tty").close() ?? true) === true;
}

/** Lets this process finish an action that closes its own terminal. */
export async function ignoringHangup<T>(action: () => Promise<T>): Promise<T> {
  const undo = hasTerminal() ? ignore("SIGHUP") : undefined;
  try {
    return await action();
  } finally {
    // The hang-up comes a moment after the pane closes. A process that has lost its terminal has no use for it.
    if (undo && hasTerminal()) undo();
  }
}
