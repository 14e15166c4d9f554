// Splits the client's input into messages, one to a line, without ever holding more than the limit.
import { concat } from "../../os/bytes.ts";

const [NEWLINE, QUOTE, BACKSLASH] = new TextEncoder().encode('\n"\\');
const OPENERS = new TextEncoder().encode("{[");
const CLOSERS = new TextEncoder().encode("}]");
const MAX_OUTLINE = 4096;

export interface Line {
  /** For a line that is too long, this is only its outline. */
  text: string;
  /** In bytes. */
  size: number;
}

/**
 * A JSON object with its nested parts emptied, such as `{"method":"tools/call","params":{},"id":7}`. A request's id may
 * come after its parameters, and this finds it in a request that is too large to keep.
 */
class Outline {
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

/** A line whose end has not come yet. */
class PartialLine {
  size = 0;
  #parts: Uint8Array[] = [];
  #outline?: Outline;

  constructor(readonly limit: number) {}

  add(bytes: Uint8Array): void {
    this.size += bytes.length;
    this.#parts.push(bytes);
    if (this.size <= this.limit) return;
    this.#outline ??= new Outline();
    for (const part of this.#parts) this.#outline.add(part);
    this.#parts = [];
  }

  finish(): Line {
    return { text: new TextDecoder().decode(this.#outline?.bytes ?? concat(this.#parts)), size: this.size };
  }
}

/** The last line needs no newline. `limit` is in bytes. */
export async function* linesOf(chunks: AsyncIterable<Uint8Array>, limit: number): AsyncGenerator<Line> {
  let line = new PartialLine(limit);
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      line.add(chunk.subarray(start, end));
      yield line.finish();
      line = new PartialLine(limit);
      start = end + 1;
    }
    line.add(chunk.subarray(start));
  }
  if (line.size > 0) yield line.finish();
}
