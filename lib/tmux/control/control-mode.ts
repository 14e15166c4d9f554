// `tmux -C`. It takes its events from the state at the watcher's looks, and reads the panes only as fast as its client takes
// the text. So a client that stops reading holds up nobody.
import { callerFromEnvironment } from "../../mux/caller.ts";
import { type Instance, isRunning } from "../../mux/instance.ts";
import { addressOf, allPlaces, now, type State } from "../../mux/model/state.ts";
import { FOLLOW_INTERVAL } from "../../mux/output/follower.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { decode } from "../../os/bytes.ts";
import { type Client, NO_STREAMS, type Streams } from "../../os/client.ts";
import { Failure } from "../../os/failure.ts";
import { linesOf, type StreamLine } from "../../os/streams.ts";
import { clock, within } from "../../os/wait.ts";
import { WezTerm } from "../../wezterm/cli.ts";
import { Unreachable } from "../../wezterm/errors.ts";
import { startJobs, stopJobs } from "../format/jobs.ts";
import { Call } from "../queue/call.ts";
import type { Invocation } from "../queue/command.ts";
import { compile, parse } from "../queue/compile.ts";
import { compileArguments, Queue } from "../queue/queue.ts";
import type { Look, Watcher } from "../watcher/watcher.ts";
import { controlOf, pauseAfter, removeControl, sessionOf, sessionOrNext } from "./clients.ts";
import { notificationOf, subscriptionLines } from "./notifications.ts";
import { PaneOutput } from "./output.ts";

/** How often subscriptions are checked, and that WezTerm and a server are still there. */
const CHECK_INTERVAL = 1000;
/** How many lines are run before events and output get their turn. */
const MAX_BATCH = 20;
const MAX_LINE = 16 * 2 ** 20;

class ControlMode {
  status = 0;
  readonly #instance: Instance;
  readonly #client: Client;
  readonly #streams: Streams;
  readonly #output: PaneOutput;
  /** What calls have printed. A client that reads it may count on getting all output from then on, so it waits for that. */
  readonly #held: (string | Uint8Array)[] = [];
  readonly #input: AsyncGenerator<StreamLine, undefined>;
  /** The next line once it has come. The end of the input is an empty line. */
  #line?: string | Error;
  #isReading = false;
  /** The watcher's latest look, and the state at the last look that was acted on. */
  #look?: Look;
  #seen?: State;
  /** Ends the wait for a line or a look. */
  #resume = (): void => {};
  #commands = 0;
  #checked = 0;
  #subscribed = new Set<string>();
  #pauseAfter?: number;
  #waitsToExit = false;
  /** Set once the client is to exit. It may be empty. */
  #reason?: string;

  constructor(readonly watcher: Watcher, client: Client) {
    const { instance } = watcher;
    this.#instance = instance;
    // Errors are part of a command's answer, and the input is not a command's to read.
    const out = (data: string | Uint8Array): void => void this.#held.push(data);
    this.#streams = client.streams;
    this.#client = { ...client, streams: { ...NO_STREAMS, out, err: out } };
    this.#output = new PaneOutput(new WezTerm(instance.socket, client));
    this.#input = linesOf(client.streams.input(), MAX_LINE);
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
    // What these commands caused is reported without waiting for a look.
    this.#seen = undefined;
    await this.#followPanes();
  }

  /** Prints what has happened. */
  async #takeNews(call: Call, tx: Transaction, isDue: boolean): Promise<void> {
    const control = controlOf(tx.state, this.#client.pid);
    if (control && (control.events.length > 0 || (isDue && control.subscriptions.length > 0))) await tx.list();
    const session = control && sessionOrNext(tx, control);
    // A move to another session is an event too.
    await tx.apply();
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
    const isDue = clock() - this.#checked >= CHECK_INTERVAL;
    if (this.#seen && this.#seen === this.#look?.state && !isDue) return;
    this.#seen = this.#look?.state;
    if (isDue) this.#checked = clock();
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
      const start = clock();
      this.#print(line);
      await this.#client.remote?.flush();
      if (limit === undefined || clock() - start < 1000 * Math.max(1, limit)) continue;
      await this.#newCall().transact(({ state }) => {
        const control = controlOf(state, this.#client.pid);
        if (control) control.muted[pane] = "pause";
      });
      this.#print(`%pause %${pane}`);
    }
  }

  /** The next line, if it comes before the time-out and before the watcher's next look. */
  async #readLine(timeout: number): Promise<string | undefined> {
    if (!this.#isReading) {
      this.#isReading = true;
      const textOf = (line?: StreamLine): string => line?.isEnded ? decode(line.bytes).replace(/\r$/, "") : "";
      this.#input.next().then(({ value }) => textOf(value), (error) => error).then((line) => {
        this.#line = line;
        this.#resume();
      });
    }
    if (this.#line === undefined) await within(timeout, new Promise<void>((resolve) => this.#resume = resolve));
    const line = this.#line;
    this.#line = undefined;
    this.#isReading = line === undefined;
    if (line instanceof Error) throw line;
    return line;
  }

  /** Runs the lines that come together. Says whether the client wants to stay. */
  async #runLines(): Promise<boolean> {
    let timeout = this.#output.isFlooding ? 1 : CHECK_INTERVAL;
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
      await this.#client.remote?.flush();
      this.#client.signal.throwIfAborted();
      if (!stays) return;
      if (!this.#output.isFlooding && clock() - passed < FOLLOW_INTERVAL / 2) continue;
      await this.#passOutput();
      passed = clock();
    }
  }

  async #takeLooks(signal: AbortSignal): Promise<void> {
    for await (this.#look of this.watcher.looks(signal, () => ({ interval: FOLLOW_INTERVAL }))) this.#resume();
  }

  async run(words: string[]): Promise<void> {
    const ended = new AbortController();
    this.#takeLooks(ended.signal);
    try {
      await this.#serve(words);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.#reason = error instanceof Unreachable ? "server exited unexpectedly" : error.message;
      this.status = 1;
    } finally {
      ended.abort();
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

/** Gives the exit status. */
export async function runControlMode(watcher: Watcher, client: Client, words: string[]): Promise<number> {
  client.remote?.allowHangup();
  const mode = new ControlMode(watcher, client);
  await mode.run(words);
  return mode.status;
}
