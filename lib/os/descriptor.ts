// A tty or a named pipe, opened so that it never blocks and never becomes this process's controlling terminal.
import { encode } from "./bytes.ts";
import { Failure } from "./failure.ts";
import { cString, isMac, libc } from "./libc.ts";
import { stat } from "./paths.ts";
import { poll } from "./wait.ts";

const MODES = { read: 0, write: 1, both: 2 };
const DETACHED = isMac ? 0x20000 | 0x4 | 0x1000000 : 0x100 | 0x800 | 0x80000; // O_NOCTTY | O_NONBLOCK | O_CLOEXEC
const BUFFER = new Uint8Array(65_536);

export function isFifo(path: string): boolean {
  return stat(path)?.isFifo === true;
}

/** Makes a named pipe, unless it is there already. What passes through one is never on the disk. */
export function makeFifo(path: string): void {
  if (libc("mkfifo")(cString(path), 0o600) === 0 || isFifo(path)) return;
  throw new Failure(`can't make ${path}: its folder is missing, full or read-only`);
}

/** Whether anyone has a named pipe open for reading. macOS's `poll` doesn't say, but opening it for writing does. */
export function hasReader(path: string): boolean {
  using pipe = Descriptor.open(path, "write");
  return pipe !== undefined;
}

export class Descriptor implements Disposable {
  #fd: number;

  private constructor(fd: number) {
    this.#fd = fd;
  }

  /** Undefined if it can't be opened. A named pipe can't be opened for writing alone unless it has a reader. */
  static open(path: string, mode: keyof typeof MODES): Descriptor | undefined {
    const fd = libc("open")(cString(path), MODES[mode] | DETACHED);
    return fd < 0 ? undefined : new Descriptor(fd);
  }

  get fd(): number {
    return this.#fd;
  }

  /** What is waiting to be read, or the first part of it. Empty if there is nothing. */
  read(): Uint8Array {
    const count = Number(libc("read")(this.#fd, BUFFER, BigInt(BUFFER.length)));
    return BUFFER.slice(0, Math.max(0, count));
  }

  /** Writes as much as there is room for, and says how much that was. */
  writeSome(bytes: Uint8Array): number {
    return Math.max(0, Number(libc("write")(this.#fd, bytes as Uint8Array<ArrayBuffer>, BigInt(bytes.length))));
  }

  /** Writes everything. False if there was no room for `timeout` milliseconds on end. */
  async write(data: string | Uint8Array, timeout: number, signal?: AbortSignal): Promise<boolean> {
    let rest = typeof data === "string" ? encode(data) : data;
    while (rest.length > 0) {
      const count = await poll(() => this.writeSome(rest), { timeout, interval: 10, signal });
      if (!count) return false;
      rest = rest.subarray(count);
    }
    return true;
  }

  [Symbol.dispose](): void {
    if (this.#fd >= 0) libc("close")(this.#fd);
    this.#fd = -1;
  }
}
