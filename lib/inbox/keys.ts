// The keys that the inbox reads, and which of them were pressed too early to count.
import { decode } from "../os/bytes.ts";
import { clock, sleep } from "../os/wait.ts";
import { Keyboard } from "../tmux/terminal/keyboard.ts";

/** An escape sequence, or any other character with or without Alt. */
const KEY = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b[^\x1b]|./gsu;
/** Milliseconds without a key. A held key leaves less than the brief time, and a pause in a sentence less than the long. */
const QUIET = { none: 0, brief: 500, long: 1500 };

export interface Key {
  text: string;
  isPaste: boolean;
  /** When it was read, by `clock`. */
  time: number;
}

export async function* keysOf(input: AsyncIterable<Uint8Array>): AsyncGenerator<Key> {
  const keyboard = new Keyboard();
  for await (const bytes of input) {
    const time = clock();
    for (const action of keyboard.read(bytes)) {
      if (action.kind === "mouse" || action.kind === "detach") continue;
      const text = decode(action.bytes);
      const texts = action.kind === "type" ? text.match(KEY)! : [action.kind === "cursor" ? `\x1b[${text}` : text];
      yield* texts.map((text) => ({ text, isPaste: action.kind === "paste", time }));
    }
  }
}

/** Enter, Escape and Ctrl-C close a dialog, and in the list they leave the inbox. */
export function isDecisive({ text, isPaste }: Key): boolean {
  return !isPaste && ["\r", "\n", "\x1b", "\x03"].includes(text);
}

/** Drops the keys that were meant for what has just gone, until the keyboard has been quiet. */
export class Deafness {
  #length?: keyof typeof QUIET;
  #last = 0;

  /** `isStrict` has a decisive key wait for the long quiet, whatever the others wait for. */
  constructor(readonly isStrict: boolean = false) {}

  begin(length: keyof typeof QUIET): void {
    this.#length = length;
    this.#last = clock();
  }

  /** Resolves once no key has come for the long time. */
  async quiet(): Promise<void> {
    while (clock() - this.#last < QUIET.long) await sleep(QUIET.long - (clock() - this.#last));
  }

  drops(key: Key): boolean {
    if (!this.#length) return false;
    const isEarly = key.time - this.#last < QUIET[this.isStrict && isDecisive(key) ? "long" : this.#length];
    this.#last = Math.max(this.#last, key.time);
    if (!isEarly) this.#length = undefined;
    return isEarly;
  }
}
