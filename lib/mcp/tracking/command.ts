// One tracked command, from its place in the queue to its result.
import { type Connection, Gone } from "../../connection/connection.ts";
import { findPane, NoSuchPane, type PaneInfo, writeTo } from "../../connection/panes.ts";
import { tryTurn } from "../../connection/turns.ts";
import { Failure, messageOf } from "../../os/failure.ts";
import { remove } from "../../os/paths.ts";
import { poll } from "../../os/wait.ts";
import { writeAtomically } from "../../store/files.ts";
import { type Output, readOutput } from "./output.ts";
import { lineToType, scriptFor } from "./script.ts";
import { awaitPrompt, fateOf, type PaneShell, type ShellType } from "./shell.ts";
import type { CommandFiles, Spool } from "./spool.ts";

/** How long a shell at its prompt has to act on a line. */
const START_TIMEOUT = 10_000;

export interface CommandResult extends Output {
  /** Missing if the command never ran, or its shell never reported. */
  exitCode?: number;
}

export class TrackedCommand {
  readonly id: string = crypto.randomUUID();
  readonly created: Date = new Date();
  result?: CommandResult;
  readonly #ended = Promise.withResolvers<void>();
  readonly #cancelled = new AbortController();
  /** From when the command is typed until its result is being read. */
  #running?: { shell: PaneShell; slot: CommandFiles };
  #turn?: Disposable;

  constructor(readonly connection: Connection, readonly pane: string, readonly text: string) {}

  get ended(): Promise<void> {
    return this.#ended.promise;
  }

  get isQueued(): boolean {
    return !this.result && !this.#turn;
  }

  /** False while a command of another server's has the pane. */
  takeTurn(): boolean {
    return (this.#turn ??= tryTurn(this.connection, this.pane, "command")) !== undefined;
  }

  /** Starts once the command before it has ended. A failure becomes the result. */
  async startAfter(previous: TrackedCommand | undefined, spool: Spool, fallback?: ShellType): Promise<void> {
    try {
      // Even a cancelled command holds its place, or the next one would overtake the one before.
      await previous?.wait(Infinity);
      this.#cancelled.signal.throwIfAborted();
      await poll(() => this.takeTurn(), { timeout: Infinity, interval: 100, signal: this.#cancelled.signal });
      await this.start(await findPane(this.connection, this.pane), spool, fallback);
    } catch (error) {
      this.#end({ text: "", note: messageOf(error) });
    }
  }

  /** Returns once the shell has started the command. */
  async start(pane: PaneInfo, spool: Spool, fallback?: ShellType): Promise<void> {
    let slot: CommandFiles | undefined;
    try {
      const shell = await awaitPrompt(pane, this.connection.client.env, fallback, this.#cancelled.signal);
      const { scriptPath, reportPath, report } = slot = spool.open(() => this.check());
      writeAtomically(scriptPath, scriptFor(shell.dialect, this.id, this.text, reportPath));
      await writeTo(this.connection, this.pane, lineToType(shell.dialect, scriptPath), "type");
      if (!await poll(() => report().hasStarted || fateOf(shell), { timeout: START_TIMEOUT })) {
        // Without its script, the line can't run the command later.
        remove(scriptPath);
        throw new Failure(`the shell in pane ${this.pane} did not start the command; see why with capture-pane`);
      }
      this.#running = { shell, slot };
    } catch (error) {
      slot?.[Symbol.dispose]();
      this.#end({ text: "", note: messageOf(error) });
      throw error;
    }
    this.check();
    if (this.#cancelled.signal.aborted) await this.cancel();
  }

  /** Notices if the command has ended, and then starts reading its result. */
  check(): void {
    if (!this.#running) return;
    const { shell, slot } = this.#running;
    const fate = fateOf(shell);
    const { exitCode } = slot.report();
    if (exitCode === undefined && fate === undefined) return;
    this.#running = undefined;
    slot[Symbol.dispose]();
    readOutput(this.connection, this.pane, this.id, exitCode !== undefined).then(
      (output) => this.#end(exitCode === undefined ? { ...output, note: fate } : { ...output, exitCode }),
      (error) => {
        const isClosed = error instanceof NoSuchPane || error instanceof Gone || fateOf(shell) !== undefined;
        this.#end(
          isClosed
            ? { text: "", note: "the pane closed before the command's result could be read" }
            : { text: "", exitCode, note: `output lost: ${messageOf(error)}` },
        );
      },
    );
  }

  /** Waits for the result, or for a time in milliseconds. A pane's closing is looked for only meanwhile. */
  async wait(timeout: number, signal?: AbortSignal): Promise<void> {
    if (this.result) return;
    const stop = new AbortController();
    const either = AbortSignal.any([stop.signal, ...signal ? [signal] : []]);
    const checking = poll(() => this.check(), { timeout, interval: 250, signal: either });
    await Promise.race([this.ended, checking]).finally(() => stop.abort());
  }

  /** The result if there is one by now, or else the output so far. */
  async progress(): Promise<CommandResult | Output | undefined> {
    const wasRunning = this.#running !== undefined;
    this.check();
    if (wasRunning && !this.#running) await this.ended;
    if (!this.#running) return this.result;
    const output = await readOutput(this.connection, this.pane, this.id, false).catch(() => undefined);
    return this.result ?? output;
  }

  /** A command that is waiting never runs. A running command gets Ctrl-C. */
  async cancel(): Promise<void> {
    this.#cancelled.abort(new Failure("the command was cancelled before it ran"));
    this.check();
    if (this.#running) await writeTo(this.connection, this.pane, "\x03", "type").catch(() => {});
  }

  #end(result: CommandResult): void {
    // A slice would keep the whole capture that it came from in memory.
    this.result ??= structuredClone(result);
    this.#turn?.[Symbol.dispose]();
    this.#turn = undefined;
    this.#ended.resolve();
  }
}
