import { concat, encode } from "./bytes.ts";
import type { Client } from "./client.ts";
import { Failure } from "./failure.ts";
import { absolute } from "./paths.ts";
import { sleep } from "./wait.ts";

const NEWLINE = 0x0a;
/** How long to wait before trying a non-blocking pipe again. */
export const RETRY_PAUSE = 20;

export interface Source {
  read(buffer: Uint8Array): Promise<number | null>;
}

interface Sink {
  writeSync(bytes: Uint8Array): number;
}

export function writeAll(sink: Sink, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? encode(data) : data;
  for (let at = 0; at < bytes.length;) at += sink.writeSync(bytes.subarray(at));
}

export async function* chunksOf(source: Source): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(2 ** 16);
  while (true) {
    const length = await source.read(buffer).catch((error) => {
      // Node leaves the pipes that it shares non-blocking, and those fail where others would wait.
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      return sleep(RETRY_PAUSE).then(() => 0);
    });
    if (length === null) return;
    yield buffer.slice(0, length);
  }
}

/** Reads a stream to its end, giving up as soon as it is past a limit. */
export async function readLimited(
  stream: ReadableStream<Uint8Array>,
  limit: number,
  what: string,
): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let total = 0;
  for await (const part of stream) {
    total += part.length;
    if (total > limit) throw tooLarge(what, limit);
    parts.push(part);
  }
  return concat(parts);
}

/** The same for a file of the caller's, where `-` is its standard input. */
export async function readInput(client: Client, path: string, limit: number, what: string): Promise<Uint8Array> {
  if (path === "-") return await readLimited(client.streams.input(), limit, what);
  const whole = absolute(path, client.cwd);
  if (client.remote) return await client.remote.readFile(whole, limit, what);
  return await readLimited((await Deno.open(whole)).readable, limit, what);
}

export function tooLarge(what: string, limit: number): Failure {
  return new Failure(`${what} is too large: the limit is ${limit / 2 ** 20} MB`);
}

export interface StreamLine {
  /** Without the newline. For a line that is too long, only its summary. */
  bytes: Uint8Array;
  size: number;
  /** False for a last line that has no newline. */
  isEnded: boolean;
}

/** Takes in a line that is too long to keep, and gives what is worth knowing of it. */
export interface LineSummary {
  add(bytes: Uint8Array): void;
  readonly bytes: Uint8Array;
}

/** Splits a stream into lines, reading only as they are asked for. Without `summarize`, a line of over `limit` bytes is an error. */
export async function* linesOf(
  chunks: AsyncIterable<Uint8Array>,
  limit: number,
  summarize?: () => LineSummary,
): AsyncGenerator<StreamLine, undefined> {
  let parts: Uint8Array[] = [];
  let size = 0;
  let summary: LineSummary | undefined;
  const add = (bytes: Uint8Array): void => {
    parts.push(bytes);
    size += bytes.length;
    if (size <= limit) return;
    if (!summarize) throw tooLarge("the line", limit);
    summary ??= summarize();
    for (const part of parts.splice(0)) summary.add(part);
  };
  const finish = (isEnded: boolean): StreamLine => {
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
