// Follows a file of JSON lines as it grows. A large one is never read whole.
import { attempt } from "../os/failure.ts";
import { stat } from "../os/paths.ts";
import { Conversation, type Dialect, type Line } from "./turns.ts";

const NEWLINE = 0x0a;
/** How much of a file's end is read at first. */
const TAIL = 2 ** 20;
/** The most that is read at one time, and so the longest line. What lies before that is passed over. */
export const MOST_AT_ONCE: number = 16 * 2 ** 20;
const CHUNK = 256 * 1024;

/** The whole lines between two offsets, each with the offset that follows it. One that is still being written is left. */
function* linesOf(path: string, start: number, end: number): Generator<[text: string, next: number]> {
  using file = Deno.openSync(path);
  file.seekSync(start, Deno.SeekMode.Start);
  const buffer = new Uint8Array(Math.min(CHUNK, end - start));
  const decoder = new TextDecoder();
  let text = "";
  for (let at = start, count; at < end && (count = file.readSync(buffer)); at += count) {
    const chunk = buffer.subarray(0, count);
    let from = 0;
    for (let to; (to = chunk.indexOf(NEWLINE, from)) >= 0; from = to + 1, text = "") {
      yield [text + decoder.decode(chunk.subarray(from, to)), at + to + 1];
    }
    text += decoder.decode(chunk.subarray(from), { stream: true });
  }
}

/** The last lines of a file that are JSON. */
export function lastLines(path: string): Line[] {
  const size = stat(path)?.size ?? 0;
  const lines = attempt(() => [...linesOf(path, Math.max(0, size - TAIL), size)]) ?? [];
  return lines.flatMap(([text]) => attempt(() => JSON.parse(text)) ?? []);
}

export class Transcript {
  conversation: Conversation = new Conversation();
  /** Whether any line has had a shape that is known. */
  isUnderstood = false;
  /** How large the file was, and where its next line starts. */
  size = 0;
  #offset = 0;

  /** `tail` is how many bytes to start with. */
  constructor(readonly path: string, readonly dialect: Dialect, readonly tail: number = TAIL) {}

  /** Reads what has been added. A part of a line is no JSON, so it is passed over like any line that can't be read. */
  update(): void {
    const size = stat(this.path)?.size ?? this.size;
    if (size === this.size) return;
    // A file that has shrunk has been written anew.
    if (size < this.size) [this.conversation, this.size, this.#offset] = [new Conversation(), 0, 0];
    const start = Math.max(this.#offset, size - (this.size === 0 ? this.tail : MOST_AT_ONCE));
    this.size = size;
    attempt(() => {
      for (const [text, next] of linesOf(this.path, start, size)) {
        this.#offset = next;
        if (this.dialect.relevant.test(text)) attempt(() => this.dialect.read(this.conversation, JSON.parse(text)));
      }
    });
    const { current, ended, isInterrupted } = this.conversation;
    this.isUnderstood ||= current !== undefined || ended.length > 0 || isInterrupted;
  }
}
