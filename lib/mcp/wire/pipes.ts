// Reading and writing the client's pipes. Nothing here ever blocks the process, so the calls under way can finish.
import { libc } from "../../os/libc.ts";
import { sleep } from "../../os/wait.ts";

const CHUNK_SIZE = 2 ** 16;
/** How long to wait before trying a non-blocking pipe again. */
const RETRY_PAUSE = 20;
const POLLOUT = 4;

export interface Source {
  read(buffer: Uint8Array): Promise<number | null>;
}

/** Deno's own stdout repeats bytes when a non-blocking pipe fills, so output goes straight to file descriptors. */
export interface Pipes {
  stdin: Source;
  stdout: number;
  stderr: number;
}

export async function* chunksOf(source: Source): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(CHUNK_SIZE);
  while (true) {
    const length = await readSome(source, buffer);
    if (length === null) return;
    yield buffer.slice(0, length);
  }
}

/** Node leaves the pipes that it shares non-blocking, and those fail where others would wait. */
async function readSome(source: Source, buffer: Uint8Array): Promise<number | null> {
  while (true) {
    try {
      return await source.read(buffer);
    } catch (error) {
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      await sleep(RETRY_PAUSE);
    }
  }
}

/** Whether a write would have to wait. One to a closed pipe would not. */
function isFull(descriptor: number): boolean {
  return libc("poll")(Int32Array.of(descriptor, POLLOUT), 1n, 0) === 0;
}

/** How many bytes were written, or a negative number if the reader has gone. */
async function writeSome(descriptor: number, bytes: Uint8Array<ArrayBuffer>): Promise<number> {
  const write = async (): Promise<number> =>
    Number(await libc("writeInThread")(descriptor, bytes, BigInt(bytes.length)));
  const count = await write();
  if (count >= 0) return count;
  // The reason for a failure can't be read from here. If it was a full non-blocking pipe, a later try succeeds.
  while (isFull(descriptor)) await sleep(RETRY_PAUSE);
  return await write();
}

/** What is waiting to be written to a pipe, in order. Whoever adds to it must keep an eye on its size. */
export class Outbox {
  /** The number of bytes that are waiting. */
  size: number = 0;
  /** Whether the reader has closed the pipe. Anything that is added afterwards is dropped. */
  isBroken: boolean = false;
  #written: Promise<void> = Promise.resolve();

  constructor(readonly descriptor: number) {}

  /** Resolves when the bytes have been written or dropped. It never rejects. */
  add(bytes: Uint8Array<ArrayBuffer>): Promise<void> {
    this.size += bytes.length;
    this.#written = this.#written.then(() => this.#write(bytes));
    return this.#written;
  }

  async #write(bytes: Uint8Array<ArrayBuffer>): Promise<void> {
    for (let at = 0; at < bytes.length && !this.isBroken;) {
      const count = await writeSome(this.descriptor, bytes.subarray(at));
      if (count < 0) this.isBroken = true;
      else at += count;
    }
    this.size -= bytes.length;
  }
}
