// Reading and writing the client's pipes. Nothing here ever blocks the process, so the calls under way can finish.
import { libc } from "../../os/libc.ts";
import { RETRY_PAUSE, type Source } from "../../os/streams.ts";
import { sleep } from "../../os/wait.ts";

const POLLOUT = 4;

/** Deno's own stdout repeats bytes when a non-blocking pipe fills, so output goes straight to file descriptors. */
export interface Pipes {
  stdin: Source;
  stdout: number;
  stderr: number;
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
