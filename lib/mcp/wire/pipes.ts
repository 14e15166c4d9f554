// Reading and writing the client's pipes. Nothing here ever blocks the process: while it was blocked, any call that was
// under way would keep the terminal's lock, and every other program's tmux calls would wait.
import { sleep } from "../../os/wait.ts";

const CHUNK_SIZE = 2 ** 16;
/** How long to wait before trying a non-blocking pipe again. */
const RETRY_PAUSE = 20;

export interface Source {
  read(buffer: Uint8Array): Promise<number | null>;
}

export interface Sink {
  write(bytes: Uint8Array): Promise<number>;
}

export interface Pipes {
  stdin: Source;
  stdout: Sink;
  stderr: Sink;
}

/** Node leaves the pipes that it shares non-blocking, and those fail where others would wait. */
async function whenReady<T>(operation: () => Promise<T>): Promise<T> {
  while (true) {
    try {
      return await operation();
    } catch (error) {
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      await sleep(RETRY_PAUSE);
    }
  }
}

export async function* chunksOf(source: Source): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(CHUNK_SIZE);
  while (true) {
    const length = await whenReady(() => source.read(buffer));
    if (length === null) return;
    yield buffer.slice(0, length);
  }
}

/** What is waiting to be written to a pipe, in order. Whoever adds to it must keep an eye on its size. */
export class Outbox {
  /** The number of bytes that are waiting. */
  size: number = 0;
  /** Whether the reader has closed the pipe. Anything that is added afterwards is dropped. */
  isBroken: boolean = false;
  #written: Promise<void> = Promise.resolve();

  constructor(readonly sink: Sink) {}

  /** Resolves when the bytes have been written or dropped. It never rejects. */
  add(bytes: Uint8Array): Promise<void> {
    this.size += bytes.length;
    this.#written = this.#written.then(() => this.#write(bytes));
    return this.#written;
  }

  async #write(bytes: Uint8Array): Promise<void> {
    try {
      for (let at = 0; at < bytes.length && !this.isBroken;) {
        at += await whenReady(() => this.sink.write(bytes.subarray(at)));
      }
    } catch {
      this.isBroken = true;
    }
    this.size -= bytes.length;
  }
}
