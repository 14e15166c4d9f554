// A pane's tty, seen from outside.
import { concat } from "./bytes.ts";
import { Descriptor } from "./descriptor.ts";
import { Failure } from "./failure.ts";
import { isMac, libc, worksAsMac } from "./libc.ts";
import { clock, sleep } from "./wait.ts";

const TCIFLUSH = isMac ? 1 : 0;
const TCOOFF = isMac ? 1 : 0;
const TCOON = isMac ? 2 : 1;
const ICANON = isMac ? 0x100 : 0x2;
const ISIG = isMac ? 0x80 : 0x1;
/** Where c_lflag is in struct termios, in 32-bit words. */
const LOCAL_FLAGS = isMac ? 6 : 3;
const POLLIN = 1;
export const WRITE_TIMEOUT = 3000;

/** The tty's output was stopped, as Ctrl-S stops it. */
export class OutputStopped extends Failure {}

/** How many bytes an empty tty takes for certain without blocking its writer. */
export function inputRoom(): number {
  return worksAsMac() ? 512 : 8192;
}

/** The longest line that a tty which gathers lines can take. Linux cuts a longer one, but still lets Enter end it. */
export function longestLine(): number {
  return worksAsMac() ? 1020 : Infinity;
}

/** Whether input waits for the tty's program. Undefined if the tty can't be opened. */
export function hasUnreadInput(path: string): boolean | undefined {
  using tty = Descriptor.open(path, "read");
  if (!tty) return undefined;
  const { fd } = tty;
  if (worksAsMac()) {
    // macOS's poll doesn't work on devices.
    const readable = new Uint8Array(Math.max(128, (fd >> 3) + 8));
    readable[fd >> 3] = 1 << (fd & 7);
    return libc("select")(fd + 1, readable, null, null, new Uint8Array(16)) !== 0;
  }
  const request = Int32Array.of(fd, POLLIN);
  return libc("poll")(request, 1n, 0) < 0 || ((request[1] >> 16) & POLLIN) !== 0;
}

function hasLocalFlag(path: string, flag: number): boolean | undefined {
  using tty = Descriptor.open(path, "read");
  const termios = new Uint32Array(32);
  return tty && libc("tcgetattr")(tty.fd, termios) === 0 && (termios[LOCAL_FLAGS] & flag) !== 0;
}

/** Whether the tty gathers whole lines. A shell at its prompt, and any full-screen program, turns that off. */
export function isLineBuffered(path: string): boolean | undefined {
  return hasLocalFlag(path, ICANON);
}

/** Whether Ctrl-C is a signal on this tty, and not a byte for its program to read. */
export function sendsSignals(path: string): boolean | undefined {
  return hasLocalFlag(path, ISIG);
}

/** Takes the input that is waiting, which its program then never gets. */
export function takeInput(path: string): Uint8Array {
  using tty = Descriptor.open(path, "read");
  const parts: Uint8Array[] = [];
  for (let part = tty?.read(); part?.length; part = tty?.read()) parts.push(part);
  return concat(parts);
}

/**
 * Throws away unread input. The terminal holds the rest of a long paste, and refills the tty as it empties, so this goes
 * on until nothing has come for `quiet` milliseconds.
 */
export async function discardInput(path: string, quiet: number): Promise<void> {
  for (let deadline = 0;; await sleep(1)) {
    if (takeInput(path).length > 0) deadline = clock() + quiet;
    if (clock() >= deadline) break;
  }
  using tty = Descriptor.open(path, "read");
  if (tty) libc("tcflush")(tty.fd, TCIFLUSH);
}

/** Undoes Ctrl-S. Linux restarts only the output that tcflow itself has stopped. */
export function resumeOutput(path: string): void {
  using tty = Descriptor.open(path, "write");
  if (!tty) return;
  libc("tcflow")(tty.fd, TCOOFF);
  libc("tcflow")(tty.fd, TCOON);
}

/** Writes to the terminal as the tty's own program would. */
export async function writeToTty(
  path: string,
  data: string | Uint8Array,
  timeout: number = WRITE_TIMEOUT,
): Promise<void> {
  using tty = Descriptor.open(path, "write");
  if (!tty) throw new Failure(`can't open ${path}`);
  if (!await tty.write(data, timeout)) throw new OutputStopped(`output to ${path} is stopped`);
}
