// Splits a stream into lines, without ever holding more than a limit.
import { concat } from "./bytes.ts";
import { tooLarge } from "./streams.ts";

const NEWLINE = 0x0a;

export interface Line {
  /** Without the newline. For a line that is too long, only its summary. */
  bytes: Uint8Array;
  size: number;
  /** False for a last line that has no newline. */
  isEnded: boolean;
}

/** Takes in a line that is too long to keep, and gives what is worth knowing of it. */
export interface Summary {
  add(bytes: Uint8Array): void;
  readonly bytes: Uint8Array;
}

/** More is read only when more is asked for. Without `summarize`, a line of over `limit` bytes is an error. */
export async function* linesOf(
  chunks: AsyncIterable<Uint8Array>,
  limit: number,
  summarize?: () => Summary,
): AsyncGenerator<Line, undefined> {
  let parts: Uint8Array[] = [];
  let size = 0;
  let summary: Summary | undefined;
  const add = (bytes: Uint8Array): void => {
    parts.push(bytes);
    size += bytes.length;
    if (size <= limit) return;
    if (!summarize) throw tooLarge("the line", limit);
    summary ??= summarize();
    for (const part of parts.splice(0)) summary.add(part);
  };
  const finish = (isEnded: boolean): Line => {
    const line = { bytes: summary?.bytes ?? concat(parts), size, isEnded };
    [parts, size, summary] = [[], 0, undefined];
    return line;
  };
  for await (let chunk of chunks) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      add(chunk.subarray(0, end));
      yield finish(true);
      chunk = chunk.subarray(end + 1);
    }
    add(chunk);
  }
  if (size > 0) yield finish(false);
}
