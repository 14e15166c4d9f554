import type { Client, Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { readText } from "../os/paths.ts";
import { findProcess } from "../os/processes.ts";
import { poll, sleep } from "../os/wait.ts";
import { lock } from "../store/lock.ts";
import { Unreachable, WezTerm } from "../wezterm/cli.ts";
import type { WezPane, WezPaneId } from "../wezterm/listing.ts";
import { converge } from "./converge.ts";
import { clearDeadInstances, type Instance } from "./instance.ts";
import { forgetPane, hangUp, hasJob, hasKeeper, programOf, recordsOf, startJob } from "./keeper.ts";
import { detachPane } from "./panes.ts";
import { allPlaces, findPlace, type Pane, type Place, placeOfPane, type State, type Window } from "./state.ts";
import { Storage } from "./storage.ts";
import { sync } from "./sync.ts";
import { isParked, parkingOf, tabTitleOf } from "./tabs.ts";

/** How long a killed call's `wezterm` process may run on. */
const ORPHAN_TIMEOUT = 5000;
/** Time for what that process asked for to take effect, or for one that was never journalled to end. */
const ORPHAN_GRACE = 100;

/** The pane that a call comes from, by our id or else by WezTerm's. */
export interface Caller {
  pane?: number;
  wez?: WezPaneId;
}

export function callerFromEnvironment(env: Environment): Caller {
  const pane = env.TMUX_PANE?.match(/^%(\d+)$/)?.[1];
  const wez = env.WEZTERM_PANE?.match(/^\d+$/)?.[0];
  return { pane: pane ? Number(pane) : undefined, wez: wez ? Number(wez) as WezPaneId : undefined };
}

/** All of a window that WezTerm has to be told of. */
function signature({ session, window }: Omit<Place, "pane">): string {
  const { layout, active, zoomed, panes } = window;
  return JSON.stringify([session.id, layout, active, zoomed, tabTitleOf(window), panes.map((pane) => pane.wez)]);
}

/**
 * One WezTerm's sessions, windows and panes, under its lock. A command edits `state`, and `apply` makes it so.
 * The objects in `state` are good only until the lock is released.
 */
export class Mux implements Disposable {
  readonly storage: Storage;
  readonly state: State;
  /** WezTerm's last listing. */
  rows: WezPane[] = [];
  /** A window whose tab the next `apply` brings forward. */
  showing?: number;
  readonly #lock: Disposable;
  #isFresh = false;
  #early?: Promise<WezPane[]>;
  #applied = new Map<number, string>();
  #known: Pane[] = [];

  private constructor(
    readonly instance: Instance,
    readonly caller: Caller,
    readonly wezterm: WezTerm,
    held: Disposable,
  ) {
    this.#lock = held;
    this.storage = new Storage(instance);
    this.state = this.storage.state;
    this.#markApplied();
  }

  /**
   * Takes the lock and reads the stored state, which may be behind WezTerm until `refresh`.
   * If that is sure to follow at once, `willRefresh` has WezTerm make its listing meanwhile.
   */
  static async open(instance: Instance, client: Client, caller: Caller, willRefresh: boolean = false): Promise<Mux> {
    const held = await lock(`${instance.path}/lock`);
    try {
      const wezterm = new WezTerm(instance.socket, client);
      const listing = willRefresh ? wezterm.list() : undefined;
      listing?.catch(() => {});
      const mux = new Mux(instance, caller, wezterm, held);
      if (!mux.state.pending) mux.#early = listing;
      if (mux.storage.isNew) await clearDeadInstances(instance);
      if (mux.storage.isNew || mux.state.pending) await mux.refresh();
      return mux;
    } catch (error) {
      held[Symbol.dispose]();
      throw error;
    }
  }

  [Symbol.dispose](): void {
    this.#lock[Symbol.dispose]();
  }

  get callerPlace(): Place | undefined {
    const { pane, wez } = this.caller;
    return placeOfPane(this.state, pane) ??
      (wez === undefined ? undefined : findPlace(this.state, (each) => each.wez === wez));
  }

  rowOf(pane: Pane): WezPane | undefined {
    return this.rows.find((row) => row.pane_id === pane.wez);
  }

  /** A pane's row, listed now if this call has no listing that has it. */
  async freshRowOf(pane: Pane): Promise<WezPane | undefined> {
    if (!this.rowOf(pane)) await this.list();
    return this.rowOf(pane);
  }

  isKnownOpen(pane: Pane): boolean {
    return this.rowOf(pane) !== undefined || (pane.ours && hasKeeper(this.instance, pane));
  }

  tabOf(window: Window): WezPane[] {
    return this.rows.filter((row) => row.tab_id === window.tab);
  }

  async list(): Promise<void> {
    const listing = this.#early ?? this.wezterm.list();
    this.#early = undefined;
    this.rows = await listing;
  }

  save(): void {
    this.storage.save();
  }

  /** Learns what the user has opened, closed and moved, after finishing the work of any call that was killed. */
  async refresh(): Promise<void> {
    if (this.#isFresh) return;
    if (this.state.pending) await this.#recover();
    await this.list();
    await this.#unpark();
    sync(this);
    this.#isFresh = true;
    this.#markApplied();
    this.save();
  }

  /** Makes WezTerm match the model, and saves it. */
  async apply(): Promise<void> {
    const { state } = this;
    const changed = state.sessions.flatMap((session) =>
      session.windows.filter((window) =>
        window.id === this.showing || this.#applied.get(window.id) !== signature({ session, window })
      )
    );
    if (changed.length === 0 && this.#known.every((pane) => !state.closing.includes(pane.wez!))) return this.save();
    // The goal is saved first, so that the next call can reach it if this one is killed.
    state.pending = changed.map((window) => window.id);
    this.save();
    await this.#carryOut();
  }

  /** Lets the new panes' programs start, which wait until their sizes are final. */
  async startPrograms(): Promise<void> {
    for (const { pane } of allPlaces(this.state).filter(({ pane }) => pane.waiting && pane.wez !== undefined)) {
      delete pane.waiting;
      if (hasJob(this.instance, pane)) await startJob(this.instance, pane, programOf(this.instance, pane));
    }
  }

  /** Tells the program of a pane that is about to close. */
  hangUpOn(wez: WezPaneId): void {
    const pane = this.#known.find((each) => each.wez === wez);
    if (pane) hangUp(this.instance, pane);
  }

  #markApplied(): void {
    const places = allPlaces(this.state);
    this.#known = places.map((place) => place.pane);
    this.#applied.clear();
    for (const place of places) {
      if (!this.#applied.has(place.window.id)) this.#applied.set(place.window.id, signature(place));
    }
  }

  async #carryOut(): Promise<void> {
    const { instance, wezterm } = this;
    // SIGKILL frees the lock while the `wezterm` process runs on, so the next call has to know its pid.
    wezterm.onStart = (pid) =>
      attempt(() => Deno.writeTextFileSync(`${instance.path}/child`, `${pid}`, { mode: 0o600 }));
    let isReachable = true;
    try {
      await converge(this);
    } catch (error) {
      isReachable = !(error instanceof Unreachable);
      throw error;
    } finally {
      wezterm.onStart = undefined;
      this.showing = undefined;
      this.#isFresh = false;
      // The goal stays for when WezTerm answers again. After any other failure, what exists is taken as it is.
      if (isReachable) await this.#settle();
    }
  }

  async #settle(): Promise<void> {
    for (const place of allPlaces(this.state)) {
      const { pane } = place;
      if (pane.wez === undefined) this.#abandon(place);
    }
    await this.startPrograms();
    delete this.state.pending;
    this.#markApplied();
    this.save();
  }

  #abandon(place: Place): void {
    detachPane(this.state, place);
    forgetPane(this.instance, place.pane);
  }

  async #recover(): Promise<void> {
    const child = Number(readText(`${this.instance.path}/child`));
    await poll(() => !child || !findProcess(child), { timeout: ORPHAN_TIMEOUT });
    await sleep(ORPHAN_GRACE);
    await this.list();
    for (const place of allPlaces(this.state)) {
      // A keeper knows its own pane. One that never opened can't be opened now: its creator's environment is gone.
      place.pane.wez ??= recordsOf(this.instance, place.pane)[0]?.wez;
      if (place.pane.wez !== undefined) continue;
      if (place.pane.replaces === undefined) this.#abandon(place);
      else this.#keepOriginal(place.pane);
    }
    await this.#carryOut().catch((error) => {
      if (error instanceof Unreachable) throw error;
    });
  }

  #keepOriginal(pane: Pane): void {
    this.state.closing = this.state.closing.filter((id) => id !== pane.replaces);
    forgetPane(this.instance, pane);
    Object.assign(pane, { wez: pane.replaces, ours: false, replaces: undefined, waiting: undefined });
  }

  /** A pane that is still parked has lost its way back. It gets a tab where the user can see it. */
  async #unpark(): Promise<void> {
    const parking = parkingOf(this.instance);
    for (const { pane_id } of this.rows.filter((row) => row.workspace === parking)) {
      const own = findPlace(this.state, (pane) => pane.wez === pane_id)?.session.wez;
      const visible = this.rows.filter((row) => !isParked(row));
      const home = visible.find((row) => row.window_id === own) ?? visible.at(0);
      await this.wezterm.moveToNewTab(pane_id, home ? { window: home.window_id } : { workspace: "default" });
      await this.list();
    }
  }
}
