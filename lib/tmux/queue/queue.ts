// Runs commands in order. As many as can share one transaction do, so no other caller comes between them. A command that
// has something slow to do ends the transaction, and the next command starts another.
import { backlogOf } from "../../mux/events/listeners.ts";
import { hasEndingPane } from "../../mux/keeper/ending.ts";
import { type Place, placeOfPane, placeOfWindow } from "../../mux/model/state.ts";
import { Programs } from "../../mux/programs.ts";
import type { Effect, Transaction } from "../../mux/transaction.ts";
import { Failure } from "../../os/failure.ts";
import { clock, sleep } from "../../os/wait.ts";
import { Unreachable } from "../../wezterm/errors.ts";
import { expandFormat } from "../format/expand.ts";
import { startJobs, stopJobs } from "../format/jobs.ts";
import { textAt } from "../options/lookup.ts";
import { paint } from "../style/paint.ts";
import { splitArguments } from "../syntax/parser.ts";
import { callersPane, watchSelection } from "../targets/selection.ts";
import { findTarget, searchTarget, type TargetKind } from "../targets/targets.ts";
import type { Call, CommandFrame } from "./call.ts";
import type { Context, Invocation, Nesting } from "./command.ts";
import { compile, compileArgument } from "./compile.ts";
import { afterHookOf, commandVariables, mayFire, prepareHook, type Subject, watchSubject } from "./hooks.ts";
import { remember, Unsupported } from "./missing.ts";

/** How deep commands may run commands. An alias can call itself through `if-shell`. */
const MAX_DEPTH = 200;
/** How deep files may source files. This is tmux's own limit. */
const MAX_FILES = 50;
/** How long a call waits for a pane whose program has ended to close, and how often it looks. */
const ENDING_TIMEOUT = 2000;
const ENDING_INTERVAL = 20;
/** A call that has made this many events waits for their listeners, unless those take none for the time-out. */
const MAX_AHEAD = 100;
const LISTENER_TIMEOUT = 3000;
const LISTENER_INTERVAL = 50;

/** An error that ends the whole call, not just its line. */
class Fatal extends Failure {}

/** Commands that came together: a command line, a file, or another command's argument. */
interface List {
  /** The commands that are yet to run. */
  invocations: Invocation[];
  frame: CommandFrame;
  isFile?: boolean;
  then?(): void;
}

/** A command that has begun. */
interface Running {
  list: List;
  invocation: Invocation;
  /** Its slow part, which runs once the lock is released. */
  effect?: Effect;
  hasFailed?: boolean;
  /** What its `after-*` hook acts on, if it has one. */
  after?: Subject;
  hasErrorHook: boolean;
}

/** The name of the hook that is due now that a command has ended, if any is. */
function hookAfter({ invocation, hasFailed, hasErrorHook, after }: Running): string | undefined {
  if (hasFailed) return hasErrorHook ? "command-error" : undefined;
  return after && afterHookOf(invocation);
}

/** With no words, the commands are those of `default-client-command`. */
export function compileArguments(call: Call, tx: Transaction, args: string[]): Promise<Invocation[]> {
  if (args.length > 0) return compile(call, tx, splitArguments(args));
  return compileArgument(call, tx, textAt(tx, {}, "default-client-command"));
}

/** Runs a tmux command line on WezTerm. The call then has the exit status. */
export async function runArguments(call: Call, args: string[]): Promise<void> {
  await new Queue(call).run(async (tx) => {
    const invocations = await compileArguments(call, tx, args);
    reportDamage(call, tx);
    return invocations;
  }).finally(() => stopJobs(call.client));
}

function reportDamage(call: Call, { state }: Transaction): void {
  if (state.damaged === undefined) return;
  call.warn(`the state was damaged and has been rebuilt from WezTerm's panes; the old file is ${state.damaged}`);
  delete state.damaged;
}

export class Queue {
  /** The innermost is last. */
  readonly #lists: List[] = [];
  /** The command whose slow part comes next. */
  #waiting?: Running;
  /** A command has begun and not ended. */
  #hasBegun = false;
  /** How many events the transactions since the last wait for listeners have made. */
  #announced = 0;
  #waitsForListeners = true;

  constructor(readonly call: Call) {}

  /** Runs the commands that `prepare` gives, and whatever they run. Failures go to the call. */
  async run(prepare: (tx: Transaction) => Promise<Invocation[]>): Promise<void> {
    const { call } = this;
    try {
      const deadline = clock() + ENDING_TIMEOUT;
      const start = async (tx: Transaction): Promise<boolean> => {
        this.#requireCaller();
        // A script that has seen a pane's program end expects the pane to be gone.
        if (clock() < deadline && hasEndingPane(tx.instance, tx.state)) return false;
        this.#push(await prepare(tx), {}, call.frame);
        await this.#runUntilEffect(tx);
        return true;
      };
      while (!await call.transact(start)) await sleep(ENDING_INTERVAL);
      while (this.#waiting || this.#nextList()) {
        const running = this.#waiting;
        this.#waiting = undefined;
        call.flush();
        startJobs(call.client);
        if (running) await this.#runEffect(running);
        if (!(running && hookAfter(running)) && !this.#nextList()) break;
        if (this.#announced >= MAX_AHEAD) await this.#awaitListeners();
        await call.transact(async (tx) => {
          this.#requireCaller();
          if (running) await this.#queueHook(tx, running);
          await this.#runUntilEffect(tx);
        });
      }
    } catch (error) {
      this.#report(error);
      if (this.#hasBegun) call.guards?.end(true);
    } finally {
      call.flush();
    }
  }

  async #runEffect(running: Running): Promise<void> {
    if (running.invocation.command.waits) this.call.client.remote?.allowHangup();
    await this.#attempt(running, running.effect!);
    this.#end(running);
  }

  /** A hook that never ends, or a client that has stopped reading, is not waited for again. Its events are still kept. */
  async #awaitListeners(): Promise<void> {
    const { call } = this;
    this.#announced = 0;
    for (
      let least = Infinity, deadline = 0;
      this.#waitsForListeners;
      await sleep(LISTENER_INTERVAL, call.client.signal)
    ) {
      const backlog = await call.transact(({ state }) => backlogOf(state, call.client.pid));
      if (backlog < MAX_AHEAD / 2) return;
      if (backlog < least) [least, deadline] = [backlog, clock() + LISTENER_TIMEOUT];
      this.#waitsForListeners = clock() < deadline;
    }
  }

  /** A caller that was interrupted while it waited, for the lock or for a slow command, has cancelled the rest. */
  #requireCaller(): void {
    const { remote, signal } = this.call.client;
    remote?.check();
    signal.throwIfAborted();
  }

  #push(invocations: Invocation[], { frame, isFile, then }: Nesting, outer: CommandFrame): void {
    if (this.#lists.length >= MAX_DEPTH) throw new Fatal(`commands are nested more than ${MAX_DEPTH} deep`);
    // Ending the whole call keeps a file that sources itself twice from taking 2^50 steps.
    if (isFile && this.#lists.filter((list) => list.isFile).length >= MAX_FILES) {
      throw new Fatal("too many nested files");
    }
    this.#lists.push({ invocations: [...invocations], frame: frame ?? outer, isFile, then });
  }

  #nextList(): List | undefined {
    while (this.#lists.at(-1)?.invocations.length === 0) this.#lists.pop()!.then?.();
    return this.#lists.at(-1);
  }

  async #runUntilEffect(tx: Transaction): Promise<void> {
    for (let list = this.#nextList(); list; list = this.#nextList()) {
      const hasErrorHook = mayFire(tx, list.frame, "command-error");
      const running: Running = { list, invocation: list.invocations.shift()!, hasErrorHook };
      this.#begin(running);
      await this.#attempt(running, () => this.#runOne(tx, running));
      // What a command did before it failed stands, as in tmux.
      await this.#attempt(running, () => tx.apply());
      if (running.effect) {
        this.#waiting = running;
        break;
      }
      this.#end(running);
      await this.#queueHook(tx, running);
      if (this.#waitsForListeners && this.#announced + tx.announced >= MAX_AHEAD) break;
    }
    this.#announced += tx.announced;
    await paint(this.call, tx);
  }

  #begin({ list }: Running): void {
    this.call.frame = list.frame;
    this.#hasBegun = true;
    this.call.guards?.begin();
  }

  #end({ hasFailed = false }: Running): void {
    this.#hasBegun = false;
    this.call.guards?.end(hasFailed);
  }

  /** Puts the hook of a command that has ended before the commands that follow it. */
  async #queueHook(tx: Transaction, running: Running): Promise<void> {
    const { call } = this;
    const name = hookAfter(running);
    if (!name) return;
    await tx.list();
    call.frame = running.list.frame;
    const pane = running.after?.pane;
    const place = (pane === undefined ? call.currentPlace(tx) : placeOfPane(tx.state, pane)) ?? {};
    await this.#attempt(running, async () => {
      const { invocations, frame } = await prepareHook(call, tx, name, place, commandVariables(running.invocation));
      this.#push(invocations, {}, frame);
    });
  }

  /** A failure is reported, and skips the rest of its command's line. */
  async #attempt(running: Running, action: Effect): Promise<void> {
    const { list, invocation } = running;
    try {
      await action();
    } catch (error) {
      if (error instanceof Unreachable || error instanceof Fatal) throw error;
      this.#report(error);
      running.hasFailed = true;
      list.invocations = list.invocations.filter((each) => each.group !== invocation.group);
    }
  }

  #report(error: unknown): void {
    if (!(error instanceof Failure)) throw error;
    if (error instanceof Unsupported) remember(this.call.instance, this.call.client.env, error.message);
    this.call.fail(error);
  }

  async #runOne(tx: Transaction, running: Running): Promise<void> {
    const { call } = this;
    const { list, invocation } = running;
    const { command, flags, args, words } = invocation;
    call.programs = new Programs(call.instance, call.client.env);
    const own = async (): Promise<Place | undefined> => {
      await tx.list();
      return command.prefersCaller && !flags.get("t") && call.frame.current === undefined
        ? await callersPane({ call, tx })
        : undefined;
    };
    const locate = async (kind: TargetKind): Promise<Partial<Place>> =>
      (await searchTarget(call, tx, flags.get("t"), kind, await own())).found;

    let source: Place | undefined;
    if (command.source) {
      await tx.list();
      const marked = command.prefersMarked ? placeOfPane(tx.state, tx.state.marked) : undefined;
      source = await findTarget(call, tx, flags.get("s"), command.source, marked);
    }
    const target = command.target
      ? await findTarget(call, tx, flags.get("t"), command.target, await own())
      : command.optionalTarget && await locate(command.optionalTarget);

    const context: Context = {
      call,
      tx,
      flags,
      args,
      words,
      target: (target ?? {}) as Place,
      source: source as Place,
      locate,
      async expand(format, place = target) {
        if (!format.includes("#")) return format;
        return await expandFormat(
          { call, tx, ...place ?? await locate("pane"), extra: { command: command.name } },
          format,
        );
      },
      afterwards: (effect) => running.effect = effect,
      runNext: (invocations, nesting = {}) => this.#push(invocations, nesting, list.frame),
    };
    const subject = mayFire(tx, list.frame, afterHookOf(invocation)) && await watchSubject(invocation, context);
    const current = placeOfPane(tx.state, list.frame.current);
    const noteMove = command.target && watchSelection(context);
    await command.run(context);
    noteMove?.();
    // As in tmux, a hook that has closed its own pane goes on in that pane's window.
    if (list.frame.hook && current?.pane.wez !== undefined && tx.state.closing.includes(current.pane.wez)) {
      list.frame.current = (placeOfPane(tx.state, current.pane.id) ?? placeOfWindow(tx.state, current.window.id))?.pane
        .id;
    }
    if (subject) running.after = subject();
  }
}
