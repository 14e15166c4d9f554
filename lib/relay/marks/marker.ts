// Watches the agents of one WezTerm, and shows the user which of them need attention, for as long as there are any.
import { WezTermConnection } from "../../connection/on-wezterm.ts";
import type { Instance } from "../../mux/instance.ts";
import type { Client } from "../../os/client.ts";
import { Failure } from "../../os/failure.ts";
import { remove, stat } from "../../os/paths.ts";
import { sleep } from "../../os/wait.ts";
import { lock } from "../../store/lock.ts";
import { settingsStamp } from "../../store/settings.ts";
import { WezTerm } from "../../wezterm/cli.ts";
import type { WezPane } from "../../wezterm/listing.ts";
import type { Agent } from "../agent.ts";
import { mayBeAgent } from "../detect.ts";
import { SlowPattern } from "../pattern.ts";
import { builtInAgents, loadRegistry } from "../registry.ts";
import { type AgentStatus, Roster } from "../roster.ts";
import { type Listing, takeListing, viewOf } from "./listing.ts";
import { PaneMarks } from "./panes.ts";
import { recordPath, type Report } from "./process.ts";
import { type MarkSettings, showsAnything } from "./settings.ts";
import { Signs } from "./signs.ts";
import { TabMarks } from "./tabs.ts";

const INTERVAL = 1000;
/** The least pause between two looks, however long they take. */
const REST = 250;
/** It ends once it has found no agent for this long. One that is starting may take a moment to set its title. */
const LINGER = 3000;

/** A fault in agents.toml is reported by the relay's commands. Here there is nobody to tell. */
function agentsOf({ env }: Client): Agent[] {
  try {
    return loadRegistry(env).agents;
  } catch (error) {
    if (error instanceof Failure) return builtInAgents();
    throw error;
  }
}

export class Marker {
  readonly #connection: WezTermConnection;
  readonly #wezterm: WezTerm;
  readonly #tabs: TabMarks;
  readonly #signs = new Signs();
  #stamp: string;
  #settings: MarkSettings;
  #roster: Roster;
  /** It is dropped when it is known to be out of date. */
  #listing?: Listing;
  #statuses: AgentStatus[] = [];
  #lastAgent?: number;

  /** The client's signal says that the server has ended. */
  constructor(readonly instance: Instance, readonly client: Client, readonly readSettings: () => MarkSettings) {
    this.#connection = new WezTermConnection(client, instance, false);
    this.#wezterm = new WezTerm(instance.socket, client, instance.shortcuts);
    this.#tabs = new TabMarks(instance, this.#wezterm);
    this.#stamp = settingsStamp(client.env);
    this.#settings = readSettings();
    this.#roster = this.#rosterOf(agentsOf(client));
  }

  /** `programs` are the names of each program that the server has noticed. If none can be an agent, WezTerm is not asked. */
  async run(programs: string[][]): Promise<Report> {
    const mayBeAgents = this.#judge(programs);
    const isWanted = showsAnything(this.#settings) && mayBeAgents.includes(true);
    if (isWanted || stat(recordPath(this.instance))) {
      // The marker of a server that has given way may still be clearing up.
      using _turn = await lock(`${recordPath(this.instance)}.lock`);
      const panes = new PaneMarks(this.instance);
      await this.#watch(panes);
      await this.#clear(panes);
    }
    return { isOn: showsAnything(this.#settings), mayBeAgents, hasSeenAgent: this.#lastAgent !== undefined };
  }

  #rosterOf(agents: Agent[]): Roster {
    return new Roster(this.#connection, agents, {
      view: ({ pane }) => viewOf(this.#wezterm, this.#listing!.rows.get(pane.id)!),
    });
  }

  #judge(programs: string[][]): boolean[] {
    try {
      return programs.map((names) => mayBeAgent(this.#roster.agents, names));
    } catch (error) {
      this.#recoverFrom(error);
      return this.#judge(programs);
    }
  }

  /** Any other failure is WezTerm's, or a pane's that has just closed, and the next look tries again. */
  #recoverFrom(error: unknown): void {
    if (!(error instanceof Failure)) throw error;
    if (error instanceof SlowPattern) this.#roster = this.#rosterOf(builtInAgents());
    this.#listing = undefined;
  }

  async #watch(panes: PaneMarks): Promise<void> {
    const { signal } = this.client;
    const started = Date.now();
    while (!signal.aborted && showsAnything(this.#settings)) {
      const time = Date.now();
      await this.#look(panes).catch((error) => this.#recoverFrom(error));
      if (this.#statuses.length === 0 && time - (this.#lastAgent ?? started) >= LINGER) return;
      await sleep(Math.max(REST, time + INTERVAL - Date.now()), signal).catch(() => {});
      this.#followSettings();
    }
  }

  #followSettings(): void {
    const stamp = settingsStamp(this.client.env);
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    this.#settings = this.readSettings();
    this.#roster = this.#rosterOf(agentsOf(this.client));
  }

  async #look(panes: PaneMarks): Promise<void> {
    if (!this.#listing || !this.#roster.isUpToDate(this.#listing)) {
      this.#listing = await takeListing({ instance: this.instance, client: this.client, caller: {} });
      this.#statuses = await this.#roster.look(this.#listing.panes);
    }
    const { rows } = this.#listing;
    if (this.#statuses.length > 0) this.#lastAgent = Date.now();
    const all = [...rows.values()];
    let focused: Promise<WezPane[]> | undefined;
    const signs = await this.#signs.update(this.#statuses, rows, () => focused ??= this.#focusedAmong(all));
    await panes.show(all, signs, this.#settings);
    if (await this.#tabs.show(all, signs, this.#settings)) this.#listing = undefined;
  }

  async #focusedAmong(rows: WezPane[]): Promise<WezPane[]> {
    const clients = await this.#wezterm.clients();
    return rows.filter((row) => clients.some((client) => client.focused_pane_id === row.pane_id));
  }

  /** This uses no transaction, since one would start a server in place of one that has just ended. */
  async #clear(panes: PaneMarks): Promise<void> {
    await this.#tabs.clear();
    await panes.show(await this.#wezterm.list(), [], this.#settings);
    if (panes.isClear) remove(recordPath(this.instance));
  }
}
