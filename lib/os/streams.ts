import { concat, encode } from "./bytes.ts";
import type { Client } from "./client.ts";
import { Failure } from "./failure.ts";
import { absolute } from "./paths.ts";

interface Sink {
  writeSync(bytes: Uint8Array): number;
}

export function writeAll(sink: Sink, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? encode(data) : data;
  for (let at = 0; at < bytes.length;) at += sink.writeSync(bytes.subarray(at));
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
