// `tmux -C`. The caller's own process runs the commands, reads the panes and takes its events from the state. So a client
// that stops reading stops only this process, and never while it has the lock.
import { callerFromEnvironment } from "../../mux/caller.ts";
import { type Instance, isRunning } from "../../mux/instance.ts";
import { addressOf, allPlaces, type ControlClient, now, type Session } from "../../mux/model/state.ts";
import { FOLLOW_INTERVAL } from "../../mux/output/follower.ts";
import { stateDocument } from "../../mux/storage.ts";
import type { Transaction } from "../../mux/transaction.ts";
import type { Client, Streams } from "../../os/client.ts";
import { Failure } from "../../os/failure.ts";
import { stat } from "../../os/paths.ts";
import { within } from "../../os/wait.ts";
import { WezTerm } from "../../wezterm/cli.ts";
import { Unreachable } from "../../wezterm/errors.ts";
import { startJobs, stopJobs } from "../format/jobs.ts";
import { textAt } from "../options/lookup.ts";
import { Call } from "../queue/call.ts";
import type { Invocation } from "../queue/command.ts";
import { compile, parse } from "../queue/compile.ts";
import { compileArguments, Queue } from "../queue/queue.ts";
import { attachControl, controlOf, pauseAfter, removeControl, sessionOf } from "./clients.ts";
import { linesOf, silenceTerminal } from "./input.ts";
import { notificationOf, subscriptionLines } from "./notifications.ts";
import { Output } from "./output.ts";

/** How often subscriptions are checked, and that WezTerm and a server are still there. */
const CHECK_INTERVAL = 1000;
/** How many lines are run before events and output get their turn. */
const MAX_BATCH = 20;

class ControlMode {
  status = 0;
  readonly #instance: Instance;
  readonly #client: Client;
  readonly #streams: Streams;
  readonly #output: Output;
  /** What calls have printed. A client that reads it may count on getting all output from then on, so it waits for that. */
  readonly #held: (string | Uint8Array)[] = [];
  readonly #input: AsyncGenerator<string, undefined>;
  #nextLine?: Promise<IteratorResult<string, undefined>>;
  #commands = 0;
  /** The state file as it was when it was last read. */
  #version = "";
  #checked = 0;
  #subscribed = new Set<string>();
  #pauseAfter?: number;
  #waitsToExit = false;
  /** Set once the client is to exit. It may be empty. */
  #reason?: string;

  constructor(instance: Instance, client: Client) {
    this.#instance = instance;
    // Errors are part of a command's answer, and the input is not a command's to read.
    const out = (data: string | Uint8Array): void => void this.#held.push(data);
    this.#streams = client.streams;
    this.#client = { ...client, streams: { out, err: out, input: () => ReadableStream.from<Uint8Array>([]) } };
    this.#output = new Output(new WezTerm(instance.socket, client));
    this.#input = linesOf(client.streams.input());
  }

  #newCall(): Call {
    return new Call(this.#instance, callerFromEnvironment(this.#client.env), this.#client);
  }

  #print(line: string): void {
    this.#release();
    this.#streams.out(`${line}\n`);
  }

  #release(): void {
    for (const data of this.#held.splice(0)) this.#streams.out(data);
  }

  /** Starts following the panes that the client now wants, and then lets it read what was held back. */
  async #followPanes(): Promise<void> {
    const { wanted, all } = await this.#newCall().transact(({ state }) => {
      const control = controlOf(state, this.#client.pid);
      const session = control?.flags.includes("no-output") ? undefined : sessionOf(state, control);
      const panes = session?.windows.flatMap((window) => window.panes) ?? [];
      return {
        wanted: panes.filter((pane) => !control!.muted[pane.id]).map(addressOf),
        all: allPlaces(state).map(({ pane }) => addressOf(pane)),
      };
    });
    await this.#output.follow(wanted, all);
    this.#release();
  }

  /** Runs commands, and frames the answer of each. */
  async #run(isTyped: boolean, prepare: (call: Call, tx: Transaction) => Promise<Invocation[]>): Promise<void> {
    const call = this.#newCall();
    let guard = "";
    const guards = call.guards = {
      begin: (): void => {
        guard = `${now()} ${++this.#commands} ${Number(isTyped && !call.frame.hook)}`;
        call.print(`%begin ${guard}`);
      },
      end: (hasFailed: boolean): void => call.print(`${hasFailed ? "%error" : "%end"} ${guard}`),
    };
    await new Queue(call).run((tx) =>
      prepare(call, tx).catch((error) => {
        if (!isTyped || !(error instanceof Failure)) throw error;
        guards.begin();
        call.print(`parse error: ${error.message}`);
        guards.end(true);
        return [];
      })
    );
    this.status ||= call.status;
    await this.#followPanes();
  }

  /** The client's session. If that has ended, it is another one, where the options say so. */
  #sessionOf(tx: Transaction, control: ControlClient): Session | undefined {
    const own = sessionOf(tx.state, control);
    const stays = control.flags.includes("no-detach-on-destroy") || textAt(tx, {}, "detach-on-destroy") !== "on";
    if (own || !stays) return own;
    const other = tx.state.sessions.toSorted((a, b) => b.activity - a.activity).at(0);
    if (other) attachControl(tx, control.pid, other);
    return other;
  }

  /** Prints what has happened. */
  async #takeNews(call: Call, tx: Transaction, isDue: boolean): Promise<void> {
    const control = controlOf(tx.state, this.#client.pid);
    if (control && (control.events.length > 0 || (isDue && control.subscriptions.length > 0))) await tx.list();
    const session = control && this.#sessionOf(tx, control);
    if (!session || control.exit !== undefined) this.#reason = control?.exit ?? "";
    if (!control) return;
    // A client that is detached ends well, whatever its commands did.
    if (control.exit !== undefined) this.status = control.exit === "" ? 0 : 1;
    for (const event of control.events.splice(0)) {
      const line = await notificationOf(call, tx, control, event);
      if (line) call.print(line);
    }
    this.#pauseAfter = pauseAfter(control);
    this.#waitsToExit = control.flags.includes("wait-exit");
    if (!session || !isDue) return;
    const lines = await subscriptionLines(call, tx, control, session);
    for (const line of lines) if (!this.#subscribed.has(line)) call.print(line);
    this.#subscribed = new Set(lines);
  }

  async #catchUp(): Promise<void> {
    const file = stat(stateDocument(this.#instance.path).path);
    const version = `${file?.ino} ${file?.mtime?.getTime()} ${file?.size}`;
    const isDue = Date.now() - this.#checked >= CHECK_INTERVAL;
    if (version === this.#version && !isDue) return;
    this.#version = version;
    if (isDue) this.#checked = Date.now();
    if (isDue && !await isRunning(this.#instance)) throw new Unreachable("WezTerm has ended");
    const call = this.#newCall();
    await call.transact((tx) => this.#takeNews(call, tx, isDue));
    call.flush();
    await this.#followPanes();
    startJobs(this.#client);
  }

  async #passOutput(): Promise<void> {
    const limit = this.#pauseAfter;
    for await (const { pane, line } of this.#output.lines(limit !== undefined)) {
      const start = Date.now();
      this.#print(line);
      if (limit === undefined || Date.now() - start < 1000 * Math.max(1, limit)) continue;
      await this.#newCall().transact(({ state }) => {
        const control = controlOf(state, this.#client.pid);
        if (control) control.muted[pane] = "pause";
      });
      this.#print(`%pause %${pane}`);
    }
  }

  /** The next line, if it comes in time. The end of the input is an empty line. */
  async #readLine(timeout: number): Promise<string | undefined> {
    const result = await within(timeout, this.#nextLine ??= this.#input.next());
    if (!result) return undefined;
    this.#nextLine = undefined;
    return result.value ?? "";
  }

  /** Runs the lines that come together. Says whether the client wants to stay. */
  async #runLines(): Promise<boolean> {
    let timeout = this.#output.isFlooding ? 1 : FOLLOW_INTERVAL;
    for (let count = 0; count < MAX_BATCH; count++) {
      const line = await this.#readLine(timeout);
      if (line === undefined) break;
      if (line === "") return false;
      await this.#run(true, async (call, tx) => compile(call, tx, await parse(call, tx, line)));
      timeout = 1;
    }
    return true;
  }

  async #serve(words: string[]): Promise<void> {
    await this.#run(false, (call, tx) => compileArguments(call, tx, words));
    await this.#catchUp();
    let passed = 0;
    while (this.#reason === undefined) {
      const stays = await this.#runLines();
      await this.#catchUp();
      if (!stays) return;
      if (!this.#output.isFlooding && Date.now() - passed < FOLLOW_INTERVAL / 2) continue;
      await this.#passOutput();
      passed = Date.now();
    }
  }

  async run(words: string[]): Promise<void> {
    try {
      await this.#serve(words);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.#reason = error instanceof Unreachable ? "server exited unexpectedly" : error.message;
      this.status = 1;
    }
    stopJobs(this.#client);
    // If this fails, the server sees that the process has gone.
    await this.#newCall().transact((tx) => {
      const control = controlOf(tx.state, this.#client.pid);
      if (control) removeControl(tx, control);
    }).catch(() => {});
    this.#print(this.#reason ? `%exit ${this.#reason}` : "%exit");
    while (this.#waitsToExit && await this.#readLine(CHECK_INTERVAL) !== "");
  }
}

/** WezTerm takes the start of `-CC` as a request to become that tmux's client. Here that would be a client of itself. */
async function refuseOwnPane(instance: Instance, client: Client): Promise<void> {
  const output = stat("/dev/fd/1");
  if (!output?.isCharDevice) return;
  const rows = await new WezTerm(instance.socket, client).list();
  if (rows.some((row) => row.tty_name && stat(row.tty_name)?.rdev === output.rdev)) {
    throw new Failure("-CC in a pane would have WezTerm attach to itself; use -C");
  }
}

/** `isWrapped` is `-CC`, for a terminal that speaks the protocol itself. Gives the exit status. */
export async function runControlMode(
  instance: Instance,
  client: Client,
  words: string[],
  isWrapped: boolean,
): Promise<number> {
  if (isWrapped) await refuseOwnPane(instance, client);
  using _terminal = isWrapped ? silenceTerminal(client) : undefined;
  const mode = new ControlMode(instance, client);
  if (isWrapped) client.streams.out("\x1bP1000p");
  await mode.run(words);
  if (isWrapped) client.streams.out("\x1b\\");
  return mode.status;
}
