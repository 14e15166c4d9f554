// The terminal that is this process's standard input. tmux draws on that one too, wherever its output goes.
import { Descriptor } from "./descriptor.ts";
import { attempt, Failure } from "./failure.ts";
import { isMac, libc } from "./libc.ts";

const STDIN = 0;
const TCSANOW = 0;
/** The flags for input and output come first in struct termios, and take this many words. */
const CONVERSION_WORDS = isMac ? 4 : 2;
/** The input flag that turns CR into LF. */
const ICRNL = 0x100;
/** More than struct termios takes on either system. */
const TERMIOS_WORDS = 32;
/** A frame has an object for each cell, so a larger terminal is drawn only this far. */
const MAX_SIDE = 1000;

/** As in tmux, this is the size of a pty that has not been given one. */
export const DEFAULT_SIZE = { width: 80, height: 24 };

/** Undefined if the input is no terminal. */
export function ownTty(): string | undefined {
  const name = libc("ttyname")(STDIN);
  return name === null ? undefined : Deno.UnsafePointerView.getCString(name);
}

/** Undefined for a pty that has closed, or has not been given a size. */
export function ownSize(): { width: number; height: number } | undefined {
  const size = attempt(() => Deno.consoleSize());
  if (!size?.columns || !size.rows) return undefined;
  return { width: Math.min(size.columns, MAX_SIDE), height: Math.min(size.rows, MAX_SIDE) };
}

/** Puts the terminal in raw mode, until the result is disposed of. With `keepsLineEnds`, it still converts CR and LF. */
export function enterRawMode(keepsLineEnds: boolean = false): Disposable & { turnedEnter: boolean } {
  const saved = new Uint32Array(TERMIOS_WORDS);
  if (libc("tcgetattr")(STDIN, saved) !== 0) throw new Failure("tcgetattr failed: Inappropriate ioctl for device");
  const raw = saved.slice();
  libc("cfmakeraw")(raw);
  if (keepsLineEnds) raw.set(saved.subarray(0, CONVERSION_WORDS));
  libc("tcsetattr")(STDIN, TCSANOW, raw);
  return { turnedEnter: (saved[0] & ICRNL) !== 0, [Symbol.dispose]: () => libc("tcsetattr")(STDIN, TCSANOW, saved) };
}

/** The terminal in raw mode, until this is disposed of. */
export class RawTerminal implements Disposable {
  /** Writing to this never blocks. */
  readonly output: Descriptor;
  /** What had been typed before. */
  readonly typeAhead: Uint8Array;
  readonly #mode: Disposable;

  constructor(tty: string) {
    // After `su`, a terminal can be opened only by its other name.
    const output = Descriptor.open(tty, "both") ?? Descriptor.open("/dev/tty", "both");
    if (!output) throw new Failure(`open terminal failed: ${tty}`);
    this.output = output;
    const { turnedEnter } = this.#mode = enterRawMode();
    // The tty has turned each Enter so far into a line feed, which is another key to a program such as Claude Code.
    this.typeAhead = output.read().map((byte) => turnedEnter && byte === 0x0a ? 0x0d : byte);
  }

  [Symbol.dispose](): void {
    this.#mode[Symbol.dispose]();
    this.output[Symbol.dispose]();
  }
}
