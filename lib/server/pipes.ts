// Keeps a pump going for each pipe in the state. It lists WezTerm only when a pane seems to have gone.
import { addressOf, placeOfPane } from "../mux/model/state.ts";
import { FOLLOW_INTERVAL } from "../mux/output/follower.ts";
import type { Transaction } from "../mux/transaction.ts";
import type { Call } from "../tmux/queue/call.ts";
import { Pump } from "./pump.ts";
import type { Listener } from "./watch.ts";

export class Pipes implements Listener {
  readonly #pumps = new Map<number, Pump>();
  readonly #working = new Set<Pump>();
  #timer?: ReturnType<typeof setInterval>;

  isListening(): boolean {
    return false;
  }

  isBusy(): boolean {
    return this.#pumps.size > 0;
  }

  follow(call: Call, { state }: Transaction): void {
    for (const [id, pump] of this.#pumps) {
      if (!state.pipes?.some((pipe) => pipe.id === id)) pump.update(undefined, true, true);
    }
    for (const pipe of state.pipes ?? []) {
      const pump = this.#pumps.get(pipe.id) ?? new Pump(call, { ...pipe });
      this.#pumps.set(pipe.id, pump);
      const pane = placeOfPane(state, pipe.pane)?.pane;
      pump.update(pane && addressOf(pane), pane?.dead !== undefined, pipe.isClosing === true);
      if (pump.isOver) this.#start(call, pipe.id, pump);
    }
    if (this.#pumps.size > 0) this.#timer ??= setInterval(() => this.#tick(call), FOLLOW_INTERVAL);
  }

  #tick(call: Call): void {
    for (const [id, pump] of this.#pumps) {
      pump.type();
      if (pump.isOver || pump.isDue) this.#start(call, id, pump);
    }
    if (this.#pumps.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #start(call: Call, id: number, pump: Pump): void {
    if (this.#working.has(pump)) return;
    this.#working.add(pump);
    // After a failure, the next tick tries again.
    this.#work(call, id, pump).catch(() => {}).finally(() => this.#working.delete(pump));
  }

  async #work(call: Call, id: number, pump: Pump): Promise<void> {
    // WezTerm refuses to read a pane that the user has closed. A listing brings that to the model, and so to the pump.
    if (!pump.isOver) await pump.pass().catch(() => call.transact((tx) => tx.list()));
    if (!pump.isOver) return;
    await pump.close();
    await call.transact(({ state }) => {
      state.pipes = state.pipes?.filter((pipe) => pipe.id !== id);
      if (state.pipes?.length === 0) delete state.pipes;
    });
    this.#pumps.delete(id);
  }
}
