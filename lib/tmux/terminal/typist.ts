// Passes a terminal's input on in order, one request at a time. The server holds what a program is not reading, so no
// request takes long.
import type { Input } from "../../mux/effects/held-input.ts";

/** With this many bytes or pieces waiting, the terminal is not read until they have gone. */
const MAX_BYTES = 2 ** 20;
const MAX_PIECES = 1000;

export class Typist {
  #waiting: Input[] = [];
  #working?: Promise<void>;

  constructor(readonly send: (inputs: Input[]) => Promise<void>) {}

  /** Resolves when there is room for more. */
  async add(input: Input): Promise<void> {
    this.#waiting.push(input);
    this.#working ??= this.#work();
    const size = this.#waiting.reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (size > MAX_BYTES || this.#waiting.length > MAX_PIECES) await this.#working;
  }

  /** Resolves once all has been passed on. */
  async finish(): Promise<void> {
    await this.#working;
  }

  async #work(): Promise<void> {
    while (this.#waiting.length > 0) await this.send(this.#waiting.splice(0));
    // This is in the same turn as the last look at the queue, so no key can be added between them and left there.
    this.#working = undefined;
  }
}
