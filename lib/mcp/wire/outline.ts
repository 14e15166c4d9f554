import type { Summary } from "../../os/lines.ts";

const [QUOTE, BACKSLASH] = new TextEncoder().encode('"\\');
const OPENERS = new TextEncoder().encode("{[");
const CLOSERS = new TextEncoder().encode("}]");
const MAX_OUTLINE = 4096;

/**
 * A JSON object with its nested parts emptied, such as `{"method":"tools/call","params":{},"id":7}`. A request's id may
 * come after its parameters, and this finds it in a request that is too large to keep.
 */
export class Outline implements Summary {
  readonly #kept: number[] = [];
  #depth = 0;
  #isInString = false;
  #isEscaped = false;

  get bytes(): Uint8Array {
    return Uint8Array.from(this.#kept);
  }

  add(bytes: Uint8Array): void {
    for (const byte of bytes) {
      const depthBefore = this.#depth;
      this.#follow(byte);
      const isOuter = Math.min(depthBefore, this.#depth) <= 1;
      if (isOuter && this.#kept.length < MAX_OUTLINE) this.#kept.push(byte);
    }
  }

  #follow(byte: number): void {
    if (this.#isEscaped) this.#isEscaped = false;
    else if (byte === QUOTE) this.#isInString = !this.#isInString;
    else if (this.#isInString) this.#isEscaped = byte === BACKSLASH;
    else if (OPENERS.includes(byte)) this.#depth++;
    else if (CLOSERS.includes(byte)) this.#depth--;
  }
}
