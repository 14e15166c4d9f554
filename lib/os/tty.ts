// A pane's tty, seen from outside. It is never read, and never becomes this process's controlling terminal.
import { encode } from "./bytes.ts";
import { Failure } from "./failure.ts";
import { cString, isMac, libc } from "./libc.ts";
import { poll } from "./wait.ts";

const O_RDONLY = 0;
const O_WRONLY = 1;
const DETACHED = isMac ? 0x20000 | 0x4 | 0x1000000 : 0x100 | 0x800 | 0x80000; // O_NOCTTY | O_NONBLOCK | O_CLOEXEC
const TCIFLUSH = isMac ? 1 : 0;
const ICANON = isMac ? 0x100 : 0x2;
const LOCAL_FLAGS = isMac ? 6 : 3; // Where c_lflag is in struct termios, in 32-bit words.
const POLLIN = 1;
const WRITE_TIMEOUT = 3000;

/** How many unread bytes a tty takes for certain without blocking its writer. */
export const INPUT_ROOM: number = isMac ? 512 : 8192;

function withTty<T>(path: string, mode: number, use: (fd: number) => T): T | undefined {
  const fd = libc("open")(cString(path), mode | DETACHED);
  if (fd < 0) return undefined;
  try {
    return use(fd);
  } finally {
    libc("close")(fd);
  }
}

/** Whether input waits for the tty's program. Undefined if the tty can't be opened. */
export function hasUnreadInput(path: string): boolean | undefined {
  return withTty(path, O_RDONLY, (fd) => {
    if (isMac) {
      // macOS's poll doesn't work on devices.
      const readable = new Uint8Array(Math.max(128, (fd >> 3) + 4));
      readable[fd >> 3] = 1 << (fd & 7);
      return libc("select")(fd + 1, readable, null, null, new Uint8Array(16)) !== 0;
    }
    const request = Int32Array.of(fd, POLLIN);
    return libc("poll")(request, 1n, 0) < 0 || ((request[1] >> 16) & POLLIN) !== 0;
  });
}

/** Whether the tty gathers whole lines. A shell at its prompt, and any full-screen program, turns that off. */
export function isLineBuffered(path: string): boolean | undefined {
  const termios = new Uint32Array(32);
  return withTty(path, O_RDONLY, (fd) => libc("tcgetattr")(fd, termios) === 0 && (termios[LOCAL_FLAGS] & ICANON) !== 0);
}

export function discardInput(path: string): void {
  withTty(path, O_RDONLY, (fd) => libc("tcflush")(fd, TCIFLUSH));
}

/** Writes to the terminal as the tty's own program would. */
export async function writeToTty(path: string, data: string | Uint8Array): Promise<void> {
  let rest = typeof data === "string" ? encode(data) : data.slice();
  const writeSome = (): boolean => {
    const count = withTty(path, O_WRONLY, (fd) => Number(libc("write")(fd, rest, BigInt(rest.length))));
    if (count === undefined) throw new Failure(`can't open ${path}`);
    rest = rest.subarray(Math.max(0, count));
    return count > 0;
  };
  while (rest.length > 0) {
    if (!await poll(writeSome, { timeout: WRITE_TIMEOUT })) throw new Failure(`output to ${path} is stopped`);
  }
}
