// Runs the hooks of events, in order. The events wait in the state, so a server that is killed leaves them to the next.
import type { Event } from "../mux/model/state.ts";
import type { Transaction } from "../mux/transaction.ts";
import { type Client, NO_STREAMS } from "../os/client.ts";
import { home } from "../os/users.ts";
import { within } from "../os/wait.ts";
import { startJobs } from "../tmux/format/jobs.ts";
import { Call } from "../tmux/queue/call.ts";
import { prepareEventHook } from "../tmux/queue/hooks.ts";
import { Queue } from "../tmux/queue/queue.ts";
import type { Watcher } from "../tmux/watcher/watcher.ts";
import type { Duty } from "./server.ts";

/** How long a hook may run before the next event's hook starts beside it. */
const HEAD_START = 1000;
/** While a hook is running this many times over, its further events wait. */
const MAX_RUNNING = 32;

class Hooks {
  /** How many runs of each hook have not ended. */
  readonly #running = new Map<string, number>();
  readonly #client: Client;

  constructor(readonly watcher: Watcher, readonly finish: (work: Promise<unknown>) => void) {
    this.#client = { ...watcher.client, cwd: home(watcher.client.env), streams: NO_STREAMS };
  }

  mayStart({ name }: Event): boolean {
    return (this.#running.get(name) ?? 0) < MAX_RUNNING;
  }

  /** Takes the oldest event whose hook may start. */
  #take(tx: Transaction): Event | undefined {
    const { state } = tx;
    const event = state.events?.find((each) => this.mayStart(each));
    if (!event) return undefined;
    state.events = state.events!.filter((each) => each !== event);
    if (state.events.length === 0) delete state.events;
    // The event is gone even if its hook fails.
    tx.save();
    return event;
  }

  /** Returns once the next hook may start, and says whether it found an event. */
  async runNext(): Promise<boolean> {
    const call = new Call(this.watcher.instance, {}, this.#client);
    const started = Promise.withResolvers<number>();
    let running: string | undefined;
    const run = new Queue(call).run(async (tx) => {
      const event = this.#take(tx);
      if (!event) return [];
      const others = this.#running.get(event.name) ?? 0;
      running = event.name;
      this.#running.set(running, others + 1);
      const { invocations, frame } = await prepareEventHook(call, tx, event);
      call.frame = frame;
      call.hookDepth = tx.hookDepth = event.depth ?? 0;
      call.isHook = tx.isHook = true;
      // A hook that has been slow once is not waited for again.
      started.resolve(others === 0 ? HEAD_START : 0);
      return invocations;
    }).catch(this.watcher.report).finally(() => {
      started.resolve(0);
      startJobs(call.client);
      if (!running) return;
      const count = this.#running.get(running)!;
      this.#running.set(running, count - 1);
      if (count === MAX_RUNNING) this.watcher.wake();
    });
    this.finish(run);
    await within(await started.promise, run);
    return running !== undefined;
  }
}

export const runHooks: Duty = async (watcher, signal, finish) => {
  const hooks = new Hooks(watcher, finish);
  for await (const { state } of watcher.looks(signal)) {
    let hasEvent = state.events?.some((event) => hooks.mayStart(event));
    while (hasEvent && !signal.aborted) hasEvent = await hooks.runNext();
  }
};
