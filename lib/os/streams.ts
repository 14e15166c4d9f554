import { concat, encode } from "./bytes.ts";
import { Failure } from "./failure.ts";

interface Sink {
  writeSync(bytes: Uint8Array): number;
}

export function writeAll(sink: Sink, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? encode(data) : data;
  for (let at = 0; at < bytes.length;) {
    try {
      at += sink.writeSync(bytes.subarray(at));
    } catch (error) {
      // Node leaves the pipes that it shares non-blocking.
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

function writeUnlessClosed(sink: Sink, data: string | Uint8Array): void {
  try {
    writeAll(sink, data);
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

/** Writes to stdout. A reader that has had enough (`| head -1`) is no error. */
export function out(data: string | Uint8Array): void {
  writeUnlessClosed(Deno.stdout, data);
}

export function err(data: string | Uint8Array): void {
  writeUnlessClosed(Deno.stderr, data);
}

/** Reads a file, or stdin for `-`, giving up as soon as it is past a limit. */
export async function readLimited(path: string, limit: number, what: string): Promise<Uint8Array> {
  using file = path === "-" ? undefined : await Deno.open(path);
  const parts: Uint8Array[] = [];
  const buffer = new Uint8Array(1 << 16);
  for (let total = 0;;) {
    const count = await (file ?? Deno.stdin).read(buffer);
    if (count === null) return concat(parts);
    if ((total += count) > limit) throw tooLarge(what, limit);
    parts.push(buffer.slice(0, count));
  }
}

export function tooLarge(what: string, limit: number): Failure {
  return new Failure(`${what} is too large: the limit is ${limit / 2 ** 20} MB`);
}
