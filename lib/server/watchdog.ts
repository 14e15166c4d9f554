// A server that is stopped in the middle of its work would hold the lock, and its callers, for ever. A shell beside it
// continues it. That shell sleeps on a pipe while the server is idle, and ends when the server does.
import { onlyEnvironment } from "../os/exec.ts";
import type { Client } from "../os/client.ts";

const SCRIPT = 'PATH=$PATH:/usr/bin:/bin; while read -r line; do sleep 2; kill -s CONT "$PPID"; done';
/** A little longer than the shell sleeps, so that no notices pile up. */
const NOTICE_INTERVAL = 2050;

export class Watchdog {
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  #working = 0;
  #timer?: ReturnType<typeof setInterval>;

  constructor({ env }: Client) {
    const shell = new Deno.Command("/bin/sh", { args: ["-c", SCRIPT], ...onlyEnvironment(env), stdin: "piped" })
      .spawn();
    this.#input = shell.stdin.getWriter();
  }

  #notify(): void {
    this.#input.write(Uint8Array.of(0x0a)).catch(() => {});
  }

  async guard<T>(work: () => Promise<T>): Promise<T> {
    this.#working++;
    if (this.#timer === undefined) {
      this.#notify();
      this.#timer = setInterval(() => {
        if (this.#working > 0) return this.#notify();
        clearInterval(this.#timer);
        this.#timer = undefined;
      }, NOTICE_INTERVAL);
    }
    try {
      return await work();
    } finally {
      this.#working--;
    }
  }
}
