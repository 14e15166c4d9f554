// `#(command)` gives the last line that its command printed for the same client, and runs it again, once a second at most.
// The first time that is nothing. A call that ends at once would kill the command, so it is started only if the call goes on.
import type { Client } from "../../os/client.ts";
import { attempt } from "../../os/failure.ts";
import { clock } from "../../os/wait.ts";
import { Shell } from "../programs/shell.ts";
import type { Scope } from "./scope.ts";

const RERUN_INTERVAL = 1000;
/** The oldest of a client's commands is forgotten when it has more than this. */
const MAX_JOBS = 200;
/** A longer line loses its start. */
const MAX_LINE = 2 ** 20;

class FormatJob {
  #script = "";
  #output?: string;
  #started = 0;
  #shell?: Shell;
  #child?: Deno.ChildProcess;

  /** `written` is the command before its own formats were expanded. */
  constructor(readonly written: string) {}

  ask(scope: Scope, script: string): string {
    const age = clock() - this.#started;
    if (script !== this.#script) this.stop();
    if (script !== this.#script || (!this.#child && age >= RERUN_INTERVAL)) {
      this.#shell = new Shell({ call: scope.call, tx: scope.tx, target: {} });
    }
    this.#script = script;
    const isLate = this.#child !== undefined && age > 2 * RERUN_INTERVAL;
    return this.#output ?? (isLate ? `<'${this.written}' not ready>` : "");
  }

  start(): void {
    const shell = this.#shell;
    if (!shell) return;
    this.#shell = undefined;
    this.#started = clock();
    this.#child = attempt(() => shell.spawn({ args: ["-c", this.#script], stdout: "piped" }));
    if (this.#child) this.#collect(this.#child).catch(() => {});
    else this.#output = `<'${this.written}' didn't start>`;
  }

  async #collect(child: Deno.ChildProcess): Promise<void> {
    let unfinished = "";
    let last = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      if (child !== this.#child) return;
      const lines = (unfinished + text).split(/\r?\n/);
      unfinished = lines.pop()!.slice(-MAX_LINE);
      if (lines.length > 0) this.#output = last = lines.at(-1)!;
    }
    if (child !== this.#child) return;
    this.#output = unfinished || last;
    this.#child = undefined;
  }

  stop(): void {
    attempt(() => this.#child?.kill("SIGTERM"));
    this.#child = this.#shell = undefined;
  }
}

const JOBS = new WeakMap<Client, Map<string, FormatJob>>();

export function askJob(scope: Scope, written: string, script: string): string {
  const { client } = scope.call;
  const jobs = JOBS.get(client) ?? new Map<string, FormatJob>();
  JOBS.set(client, jobs);
  const job = jobs.get(written) ?? new FormatJob(written);
  jobs.set(written, job);
  if (jobs.size > MAX_JOBS) {
    const [oldest] = jobs.values();
    oldest.stop();
    jobs.delete(oldest.written);
  }
  return job.ask(scope, script);
}

/** Starts the commands that a client's formats have asked for. */
export function startJobs(client: Client): void {
  for (const job of JOBS.get(client)?.values() ?? []) job.start();
}

export function stopJobs(client: Client): void {
  for (const job of JOBS.get(client)?.values() ?? []) job.stop();
}
