// The one loop that looks at WezTerm between calls. Hooks, pipes, control clients, subscriptions and marks each take its
// looks, and say how often they need one. While nothing needs a listing, it asks WezTerm nothing.
import { hasListeners } from "../../mux/events/listeners.ts";
import type { Instance } from "../../mux/instance.ts";
import { allPlaces, type State } from "../../mux/model/state.ts";
import { stateDocument } from "../../mux/storage.ts";
import type { Client } from "../../os/client.ts";
import { stampOf } from "../../os/paths.ts";
import { after, clock } from "../../os/wait.ts";
import type { WezPane } from "../../wezterm/listing.ts";
import { Call } from "../queue/call.ts";
import { paint } from "../style/paint.ts";
import { isAnyMonitored, observe } from "./observe.ts";

const LISTING_INTERVAL = 1000;
/** Calls come in bursts, and one look serves for all of a burst's changes. */
const WAKE_DELAY = 25;
/** The least pause between two listings, however long they take. */
const REST = 200;
/** A listing that is due this soon is made now, to save a look of its own. */
const SLACK = 50;

/** Each part is the same object as in the last look, unless it has been read again. */
export interface Look {
  /** The state is frozen. */
  state: State;
  /** The last listing, by our ids for the panes. */
  rows: ReadonlyMap<number, WezPane>;
  /** When that listing began, by `clock`. */
  listed: number;
}

/** What a consumer needs at present, besides a look at each change of the state. */
export interface Needs {
  /** The most milliseconds between two looks. */
  interval?: number;
  needsListing?: boolean;
}

/** Listing is also all that it takes to even out a team, and to write a title that had to wait. */
function needsListing(state: State): boolean {
  return hasListeners(state) || state.focus !== undefined || isAnyMonitored(state) ||
    allPlaces(state).some(({ window, pane }) => window.team || pane.title?.unsent);
}

export class Watcher {
  /** The server's list of agents puts its answer to `--agents` here. */
  answerAboutAgents?: (request: string) => Promise<string>;
  readonly #needs = new Set<() => Needs>();
  /** The consumers that are waiting for the next look. */
  readonly #waiting = new Set<() => void>();
  #look?: Look;
  #stamp?: string;
  #timer?: ReturnType<typeof setTimeout>;
  #isLooking = false;
  /** These three are times, by `clock`. */
  #lastLook = 0;
  #nextListing = 0;
  #woken = 0;

  /** `client` is the process that it runs in. */
  constructor(readonly instance: Instance, readonly client: Client, readonly report: (error: unknown) => void) {}

  /** The state has changed. */
  wake(): void {
    this.#stamp = undefined;
    if (this.#woken !== Infinity) return;
    this.#woken = clock();
    this.#schedule();
  }

  /** Has the next listing made as soon as any that is under way has ended. */
  listSoon(): void {
    this.#nextListing = 0;
    this.#schedule();
  }

  /** Gives each look until the signal is aborted. A consumer that is slow gets only the latest. */
  async *looks(signal: AbortSignal, needs: () => Needs = () => ({})): AsyncGenerator<Look, undefined> {
    let given: Look | undefined;
    let resume = (): void => {};
    const stop = (): void => resume();
    signal.addEventListener("abort", stop);
    this.#needs.add(needs);
    try {
      while (!signal.aborted) {
        this.#schedule();
        if (this.#look === given) await new Promise<void>((resolve) => this.#waiting.add(resume = resolve));
        given = this.#look;
        if (given && !signal.aborted) yield given;
      }
    } finally {
      signal.removeEventListener("abort", stop);
      this.#needs.delete(needs);
    }
  }

  #wantsListing(state: State | undefined): boolean {
    return !state || needsListing(state) || [...this.#needs].some((needs) => needs().needsListing);
  }

  #schedule(): void {
    if (this.#isLooking) return;
    clearTimeout(this.#timer);
    const due = Math.min(
      this.#woken + WAKE_DELAY,
      this.#wantsListing(this.#look?.state) ? this.#nextListing : Infinity,
      ...[...this.#needs].map((needs) => this.#lastLook + (needs().interval ?? Infinity)),
    );
    if (this.#needs.size > 0 && due < Infinity) this.#timer = after(due - clock(), () => this.#turn());
  }

  async #turn(): Promise<void> {
    this.#isLooking = true;
    this.#lastLook = clock();
    this.#woken = Infinity;
    // A failure is one that a call would report too, such as a WezTerm that has gone. The next turn tries again.
    const look = await this.#read().catch(this.report) ?? this.#look;
    this.#look = look && { ...look };
    this.#isLooking = false;
    for (const resume of this.#waiting) resume();
    this.#waiting.clear();
    this.#schedule();
  }

  async #read(): Promise<Look | undefined> {
    const isDue = this.#wantsListing(this.#look?.state) && this.#lastLook + SLACK >= this.#nextListing;
    const stamp = stampOf(stateDocument(this.instance.path).path);
    if (!isDue && stamp === this.#stamp) return undefined;
    this.#stamp = stamp;
    const call = new Call(this.instance, {}, this.client);
    const listed = this.#lastLook;
    if (isDue) this.#nextListing = Infinity;
    try {
      return await call.transact(async (tx) => {
        if (!isDue || !this.#wantsListing(tx.state)) {
          return { rows: new Map(), listed: 0, ...this.#look, state: tx.state };
        }
        await tx.list();
        await observe(call, tx);
        await paint(call, tx);
        const rows = new Map<number, WezPane>();
        for (const { pane } of allPlaces(tx.state)) {
          const row = await tx.rowOf(pane);
          if (row) rows.set(pane.id, row);
        }
        return { state: tx.state, rows, listed };
      });
    } finally {
      if (this.#nextListing === Infinity) {
        this.#nextListing = Math.max(this.#lastLook + LISTING_INTERVAL, clock() + REST);
      }
    }
  }
}
