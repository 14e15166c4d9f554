// Runs the hooks of events, in order. The events wait in the state, so a server that is killed leaves them to the next.
import { hasListeners, hookedEvents } from "../mux/events/listeners.ts";
import { allPlaces, type Event, type State } from "../mux/model/state.ts";
import type { Transaction } from "../mux/transaction.ts";
import type { Client } from "../os/client.ts";
import { home } from "../os/users.ts";
import { within } from "../os/wait.ts";
import { dropDeadControls } from "../tmux/control/clients.ts";
import { expandFormat } from "../tmux/format/expand.ts";
import { startJobs } from "../tmux/format/jobs.ts";
import { checkAlerts, isAnyMonitored } from "../tmux/hooks/alerts.ts";
import { observeFocus, prepareEventHook } from "../tmux/hooks/events.ts";
import { Call } from "../tmux/queue/call.ts";
import { Queue } from "../tmux/queue/queue.ts";
import type { Listener } from "./watch.ts";

/** How long a hook may run before the next event's hook starts beside it. */
const HEAD_START = 1000;
/** While a hook is running this many times over, its further events wait. */
const MAX_RUNNING = 32;

export class Hooks implements Listener {
  /** How many runs of each hook have not ended. */
  readonly #running = new Map<string, number>();
  /** Each pane's title at the last look, and the last one that it had at two looks running. */
  #titles = new Map<number, { seen: string; steady: string }>();
  #client?: Client;
  #isDraining = false;
  #hasWork = false;

  isListening(state: State): boolean {
    return hasListeners(state) || state.focus !== undefined || isAnyMonitored(state);
  }

  async look(call: Call, tx: Transaction): Promise<void> {
    dropDeadControls(tx);
    await observeFocus(tx);
    checkAlerts(tx);
    await this.#observeTitles(call, tx);
  }

  /**
   * A title that `select-pane -T` has set was announced then. This finds those that programs set.
   * WezTerm's own title, a program's name, can pass for one as that program starts or ends, so a title has to last.
   */
  async #observeTitles(call: Call, tx: Transaction): Promise<void> {
    const former = this.#titles;
    this.#titles = new Map();
    if (!hookedEvents(tx.state).has("pane-title-changed")) return;
    for (const place of allPlaces(tx.state)) {
      const { id } = place.pane;
      const title = await expandFormat({ call, tx, ...place }, "#{pane_title}");
      const { seen, steady } = former.get(id) ?? { seen: title, steady: title };
      this.#titles.set(id, { seen: title, steady: title === seen ? title : steady });
      if (title !== seen || title === steady || place.pane.dead) continue;
      if (title === place.pane.title?.text || title === Deno.hostname()) continue;
      tx.announce({ name: "pane-title-changed", at: { pane: id }, pane: id });
    }
  }

  follow(call: Call, { state }: Transaction): void {
    if (state.events) this.#wake(call);
  }

  #wake(call: Call): void {
    this.#hasWork = true;
    if (!this.#isDraining) this.#drain(call);
  }

  async #drain({ instance, client }: Call): Promise<void> {
    // A hook has nobody to print to.
    const streams = { out: () => {}, err: () => {}, input: () => ReadableStream.from<Uint8Array>([]) };
    this.#client ??= { ...client, cwd: home(client.env), streams };
    this.#isDraining = true;
    while (this.#hasWork) {
      this.#hasWork = false;
      await this.#runNext(new Call(instance, {}, this.#client));
    }
    this.#isDraining = false;
  }

  /** Takes the oldest event whose hook may start. */
  #take(tx: Transaction): Event | undefined {
    const { state } = tx;
    const event = state.events?.find(({ name }) => (this.#running.get(name) ?? 0) < MAX_RUNNING);
    if (!event) return undefined;
    state.events = state.events!.filter((each) => each !== event);
    if (state.events.length > 0) this.#hasWork = true;
    else delete state.events;
    // The event is gone even if its hook fails.
    tx.save();
    return event;
  }

  /** Returns once the next hook may start. */
  async #runNext(call: Call): Promise<void> {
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
    }).catch(() => {}).finally(() => {
      started.resolve(0);
      startJobs(call.client);
      if (!running) return;
      const count = this.#running.get(running)!;
      this.#running.set(running, count - 1);
      if (count === MAX_RUNNING) this.#wake(call);
    });
    await within(await started.promise, run);
  }
}
