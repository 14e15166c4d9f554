// While anything listens, the server lists WezTerm about once a second. With no listener, it asks WezTerm nothing.
import type { Instance } from "../mux/instance.ts";
import type { State } from "../mux/model/state.ts";
import type { Transaction } from "../mux/transaction.ts";
import type { Client } from "../os/client.ts";
import { within } from "../os/wait.ts";
import { Call } from "../tmux/queue/call.ts";
import { paint } from "../tmux/style/paint.ts";

const INTERVAL = 1000;

/** Something that needs to know what happens in WezTerm between calls. */
export interface Listener {
  /** Whether it has anything to listen for. */
  isListening(state: State): boolean;
  /** Whether it has work of its own under way, which needs the server but no listing. */
  isBusy?(): boolean;
  /** Called whenever the state may have changed, with a model that may not have been listed. It starts work, and returns. */
  follow?(call: Call, tx: Transaction): void;
  /** Called at each look, whether or not it is listening, with the model just listed. Slow work must not hold the look up. */
  look?(call: Call, tx: Transaction): void | Promise<void>;
}

/** Listing is all that it takes to even out a team, and to write a title that had to wait. */
export const UPKEEP: Listener = {
  isListening: (state) =>
    state.sessions.some((session) =>
      session.windows.some((window) => window.team || window.panes.some((pane) => pane.title?.unsent))
    ),
};

export class Watch {
  #woken = Promise.withResolvers<void>();
  #lastLook = 0;
  #needsLooks = false;

  /** `client` is the server itself. */
  constructor(readonly instance: Instance, readonly client: Client, readonly listeners: Listener[]) {}

  get isListening(): boolean {
    return this.#needsLooks || this.listeners.some((listener) => listener.isBusy?.());
  }

  /** The state may have changed. */
  wake(): void {
    this.#woken.resolve();
  }

  /** Runs for as long as the server does. `guard` is wrapped round each turn that may take the lock. */
  async run(guard: (work: () => Promise<void>) => Promise<void>): Promise<never> {
    while (true) {
      this.#woken = Promise.withResolvers();
      // A failure is one that a call would report too, such as a WezTerm that has gone. The next turn tries again.
      await guard(() => this.#turn()).catch(() => {});
      const due = Math.max(INTERVAL / 10, this.#lastLook + INTERVAL - Date.now());
      await (this.#needsLooks ? within(due, this.#woken.promise) : this.#woken.promise);
    }
  }

  async #turn(): Promise<void> {
    const call = new Call(this.instance, {}, this.client);
    await call.transact(async (tx) => {
      this.#needsLooks = this.listeners.some((listener) => listener.isListening(tx.state));
      if (this.#needsLooks && Date.now() - this.#lastLook >= INTERVAL) await this.#look(call, tx);
      for (const listener of this.listeners) listener.follow?.(call, tx);
    });
  }

  async #look(call: Call, tx: Transaction): Promise<void> {
    this.#lastLook = Date.now();
    await tx.list();
    for (const listener of this.listeners) await listener.look?.(call, tx);
    await paint(call, tx);
  }
}
