// The only way to the model. A transaction takes the instance's lock, lends the model to a function, makes WezTerm match
// it, saves it and releases the lock. Nothing that it lent works afterwards.
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { lock } from "../store/lock.ts";
import { WezTerm } from "../wezterm/cli.ts";
import type { WezClient, WezPane, WezPaneId } from "../wezterm/listing.ts";
import { type Caller, placeOfCaller } from "./caller.ts";
import { eventsBetween, summarize, type Summary } from "./events/changes.ts";
import { announce, hasListeners, MAX_HOOK_DEPTH } from "./events/listeners.ts";
import { clearDeadInstances, type Instance } from "./instance.ts";
import { type Job, jobLine } from "./keeper/jobs.ts";
import { hasKeeper } from "./keeper/records.ts";
import { allPlaces, type Pane, type Place, placeOfWindow, type State } from "./model/state.ts";
import { keepTeamsEven } from "./model/teams.ts";
import { Immovable, needsMove } from "./reconciler/attached.ts";
import { Listing } from "./reconciler/listing.ts";
import { Openings } from "./reconciler/openings.ts";
import { carryOut, observe } from "./reconciler/reconcile.ts";
import type { ReconcilerContext } from "./reconciler/context.ts";
import { tabTitleOf } from "./reconciler/tabs.ts";
import { Workspaces } from "./reconciler/workspaces.ts";
import { continueServer, ensureServer, wakeServer } from "./server-process.ts";
import { Storage } from "./storage.ts";

/** Who wants which WezTerm's model. */
export interface Access {
  readonly instance: Instance;
  readonly client: Client;
  readonly caller: Caller;
  /** How many hooks led to this call. */
  readonly hookDepth?: number;
  /** The call is an event's hook, so what it does fires no hooks. */
  readonly isHook?: boolean;
}

/** Work that may be slow, such as writing to a pane. It runs once the lock is released, and can't use the model. */
export type Effect = () => void | Promise<void>;

/** Who made a change. A program that ends counts as the user. What is nobody's doing is no event. */
type Cause = "command" | "user" | "nobody";

/** All of a window that WezTerm has to be told of. */
function signature({ session, window }: Omit<Place, "pane">): string {
  const { layout, active, zoomed, panes } = window;
  const ids = [...panes, ...window.popups?.map(({ pane }) => pane) ?? []].map((pane) => pane.wez);
  return JSON.stringify([session.id, session.becoming, layout, active, zoomed, tabTitleOf(window), ids]);
}

function freeze(value: unknown): void {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(freeze);
}

export class Transaction implements Access {
  readonly instance: Instance;
  readonly client: Client;
  readonly caller: Caller;
  readonly wezterm: WezTerm;
  hookDepth: number;
  isHook: boolean;
  /** How many events it has left for listeners. */
  announced = 0;
  /** Which sessions the user can see. It needs `list` first. */
  readonly workspaces: Workspaces;
  readonly #storage: Storage;
  readonly #listing: Listing;
  readonly #openings: Openings;
  readonly #effects: Effect[] = [];
  #isOpen = true;
  #isListed = false;
  #showing?: number;
  /** Each window's signature, and each pane's id, when WezTerm last matched the model. */
  #applied = new Map<number, string>();
  #known = new Map<WezPaneId, number>();
  /** The model when events were last looked for. Undefined while nothing listens. */
  #summary?: Summary;

  private constructor({ instance, client, caller, hookDepth = 0, isHook = false }: Access) {
    this.hookDepth = hookDepth;
    this.isHook = isHook;
    this.instance = instance;
    this.client = client;
    this.caller = caller;
    this.wezterm = new WezTerm(instance.socket, client, instance.shortcuts);
    this.#storage = new Storage(instance, client.env);
    this.#listing = new Listing(this.wezterm);
    this.workspaces = new Workspaces(this.#listing, caller.wez);
    this.#openings = new Openings(instance, this.wezterm);
    this.#markApplied();
    this.#noticeChanges("nobody");
  }

  /** If `body` throws, what it has not applied yet is dropped. */
  static async run<T>(access: Access, body: (tx: Transaction) => T | Promise<T>): Promise<T> {
    const held = await lock(`${access.instance.path}/lock`, () => continueServer(access.instance));
    let tx: Transaction | undefined;
    try {
      tx = new Transaction(access);
      if (tx.#storage.isNew) await clearDeadInstances(access.instance);
      if (tx.#storage.isNew || tx.state.pending) await tx.list();
      const result = await body(tx);
      await tx.apply();
      if (!access.instance.server) ensureServer(access.instance, access.client.env);
      return result;
    } finally {
      if (tx) tx.#close();
      held[Symbol.dispose]();
      if (tx && tx.#storage.hasChanged) wakeServer(access.instance);
      for (const effect of tx ? tx.#effects : []) await effect();
    }
  }

  #close(): void {
    freeze(this.state);
    this.#isOpen = false;
    this.#openings[Symbol.dispose]();
  }

  /** The model. Which panes and windows it has, and their sizes and focus, may be out of date until `list`. */
  get state(): State {
    if (!this.#isOpen) throw new Error("the model was used after its transaction had ended");
    return this.#storage.state;
  }

  get callerPlace(): Place | undefined {
    return placeOfCaller(this.state, this.caller);
  }

  /** Learns what the user has opened, closed and moved. WezTerm is asked only the first time. */
  async list(): Promise<void> {
    if (this.#isListed) return;
    this.#noticeChanges("command");
    await observe(this.#context());
    this.#noticeChanges("user");
    this.#isListed = true;
    this.#markApplied();
    await this.apply();
  }

  /** A pane as WezTerm lists it. */
  async rowOf(pane: Pane): Promise<WezPane | undefined> {
    await this.list();
    return this.#listing.rowOf(pane);
  }

  /** Whether a pane is sure to be open without asking WezTerm: it has just been listed, or its keeper is alive. */
  isKnownOpen(pane: Pane): boolean {
    return this.#listing.rowOf(pane) !== undefined || (pane.ours && hasKeeper(this.instance, pane));
  }

  /** Whether panes can change places. If not, `apply` refuses a change that needs them to. */
  async canMovePanes(): Promise<boolean> {
    return !await this.#listing.hasAttachedGui();
  }

  /** The GUIs that show this WezTerm. */
  guis(): Promise<WezClient[]> {
    return this.#listing.guis();
  }

  /** Makes a change to the model that is not a command's. */
  change(cause: Exclude<Cause, "command">, edit: () => void): void {
    this.#noticeChanges("command");
    edit();
    this.#noticeChanges(cause);
  }

  /** Turns what has changed since the last time into events. */
  #noticeChanges(cause: Cause): void {
    const after = hasListeners(this.state) ? summarize(this.state) : undefined;
    // To the first listener, nothing is news but its own arrival.
    const before = this.#summary ?? (after && { ...after, controls: new Map() });
    this.#summary = after;
    if (!before || !after || cause === "nobody") return;
    const depth = cause === "user" ? 0 : this.isHook ? MAX_HOOK_DEPTH : this.hookDepth;
    this.announced += announce(this.state, eventsBetween(before, after, cause === "user"), depth, this.client.pid);
  }

  /** Has the next `apply` bring a window's tab forward. */
  show(window: number): void {
    this.#showing = window;
    delete placeOfWindow(this.state, window)?.session.shown;
  }

  /** Gives a new pane its program, which starts once the pane has opened at its final size. */
  start(pane: Pane, job: Job): void {
    this.#openings.add(pane, jobLine(this.instance, pane, job));
    pane.waiting = true;
  }

  afterwards(effect: Effect): void {
    this.#effects.push(effect);
  }

  save(): void {
    if (this.#isOpen) this.#storage.save();
    else throw new Error("the model was saved after its transaction had ended");
  }

  /** Makes WezTerm match the model, and saves it. */
  async apply(): Promise<void> {
    const { state } = this;
    if (this.#isListed) keepTeamsEven(state);
    const changed = state.sessions.flatMap((session) =>
      session.windows.filter((window) =>
        window.id === this.#showing || this.#applied.get(window.id) !== signature({ session, window })
      )
    ).map((window) => window.id);
    if (changed.length === 0 && state.closing.every((id) => !this.#known.has(id))) {
      this.#noticeChanges("command");
      return this.save();
    }

    try {
      if (!this.#isListed) await this.#listing.renew();
      const movesPanes = changed.some((id) => needsMove(this.#listing, placeOfWindow(state, id)!));
      if (movesPanes && !await this.canMovePanes()) throw new Immovable();
      state.pending = changed;
      this.save();
    } catch (error) {
      this.#storage.revert();
      this.#noticeChanges("nobody");
      this.#markApplied();
      throw error;
    }
    this.#openings.hasFailed = false;
    try {
      await carryOut(this.#context());
    } catch (error) {
      this.#isListed = false;
      throw error;
    } finally {
      this.#markApplied();
    }
    // Only now are the sizes final.
    this.#noticeChanges("command");
    if (this.#summary) this.save();
    if (this.#openings.hasFailed) throw new Failure("create pane failed: the pane closed as it opened");
  }

  #markApplied(): void {
    const places = allPlaces(this.state);
    this.#showing = undefined;
    this.#known = new Map(places.map(({ pane }) => [pane.wez!, pane.id]));
    const firsts = places.filter(({ window, pane }) => window.panes[0] === pane);
    this.#applied = new Map(firsts.map((place) => [place.window.id, signature(place)]));
  }

  #context(): ReconcilerContext {
    // A respawned pane keeps its id, and the files under that id are its new keeper's.
    const present = new Set(allPlaces(this.state).map(({ pane }) => pane.id));
    return {
      instance: this.instance,
      wezterm: this.wezterm,
      listing: this.#listing,
      workspaces: this.workspaces,
      state: this.state,
      ids: this.#storage,
      openings: this.#openings,
      caller: this.caller.wez,
      showing: this.#showing,
      closed: new Map([...this.#known].filter(([, id]) => !present.has(id))),
      unresizable: new Set(),
      save: () => this.save(),
    };
  }
}
