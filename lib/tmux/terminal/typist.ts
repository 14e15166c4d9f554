// Passes a terminal's input on in order. What a program is not reading waits here, as it would in tmux.
import { concat } from "../../os/bytes.ts";
import type { Stall, Typing } from "./requests.ts";

/** With this many bytes waiting, the terminal is not read. It then holds the rest itself. */
const MAX_WAITING = 2 ** 20;
const CTRL_C = 0x03;

interface Piece {
  kind: Typing["kind"];
  bytes: Uint8Array;
}

function isInterrupt({ kind, bytes }: Piece): boolean {
  return kind === "type" && bytes.length === 1 && bytes[0] === CTRL_C;
}

export class Typist {
  #waiting: Piece[] = [];
  #working?: Promise<void>;
  #isEnding = false;

  constructor(readonly send: (typing: Typing) => Promise<Stall | undefined>) {}

  /** Resolves when there is room for more. */
  async add(piece: Piece): Promise<void> {
    this.#waiting.push(piece);
    this.#working ??= this.#work();
    if (this.#waiting.reduce((sum, { bytes }) => sum + bytes.length, 0) > MAX_WAITING) await this.#working;
  }

  /** Resolves once all has been passed on, or its program has stopped reading. */
  async finish(): Promise<void> {
    this.#isEnding = true;
    await this.#working;
  }

  /** A paste, or all the keys up to one. */
  #next(): Piece {
    const end = this.#waiting.findIndex(({ kind }) => kind === "paste");
    if (end === 0) return this.#waiting.shift()!;
    const keys = this.#waiting.splice(0, end < 0 ? Infinity : end);
    return { kind: "type", bytes: concat(keys.map(({ bytes }) => bytes)) };
  }

  async #work(): Promise<void> {
    // Once input has had to wait for a pane, it is that pane's, even if another becomes active.
    let pane: number | undefined;
    while (this.#waiting.length > 0) {
      const { kind, bytes } = this.#next();
      const stall = await this.send({ kind, base64: bytes.toBase64(), pane });
      if (!stall) continue;
      if (this.#isEnding) break;
      pane = stall.pane;
      this.#waiting.unshift({ kind, bytes: bytes.subarray(stall.delivered) });
      // Ctrl-C has to reach a program that is stuck. A tty would throw away the input before it too.
      this.#waiting.splice(0, Math.max(0, this.#waiting.findLastIndex(isInterrupt)));
    }
    // This is in the same turn as the last look at the queue, so no key can be added between them and left there.
    this.#working = undefined;
  }
}
