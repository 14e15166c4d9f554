// Shows the user which of one WezTerm's agents need attention, from each of the watcher's listings.
import { WezTermConnection } from "../connection/on-wezterm.ts";
import { allPlaces, type Place } from "../mux/model/state.ts";
import { readRows } from "../mux/screen.ts";
import { Failure } from "../os/failure.ts";
import { remove } from "../os/paths.ts";
import { clock } from "../os/wait.ts";
import { lock } from "../store/lock.ts";
import { settingsStamp } from "../config/paths.ts";
import type { Look, Watcher } from "../tmux/watcher/watcher.ts";
import { WezTerm } from "../wezterm/cli.ts";
import { unlessRefused } from "../wezterm/errors.ts";
import type { WezClient, WezPane } from "../wezterm/listing.ts";
import { isGuiSocket } from "../wezterm/sockets.ts";
import type { Agent } from "../agents/kind.ts";
import { mayBeAgent } from "../agents/detect.ts";
import { type NotedPane, notesIn, noteStatuses } from "../agents/notes.ts";
import { limitPatternsTo, SlowPattern } from "../agents/pattern.ts";
import { type AgentRecord, mostUrgentFirst } from "../agents/record.ts";
import { builtInAgents, loadRegistry } from "../agents/registry.ts";
import { type AgentStatus, Roster } from "../agents/tracker.ts";
import { parseScreen, type Screen } from "../agents/screen.ts";
import type { Program } from "./foreground.ts";
import { PaneMarks, recordPath } from "../marks/panes.ts";
import { type MarkSettings, showsAnything } from "../relay/marks/settings.ts";
import { AttentionTracker, type Mark } from "../agents/status.ts";
import { TabMarks } from "../marks/tabs.ts";

/** It stops once it has found no agent for this long. */
const LINGER = 3000;
/** Calls wait while a pattern is matched. A busy machine can make any pattern slow once, so one gets several tries. */
const PATTERN_TIME_LIMIT = 50;
const SLOW_TRIES = 3;

function notedPane({ session, window, pane }: Place, row: WezPane): NotedPane {
  return {
    id: `%${pane.id}`,
    window: `@${window.id}`,
    session: `$${session.id}`,
    tty: row.tty_name ?? "",
    title: row.title,
    width: row.size.cols,
    height: row.size.rows,
    cursorX: row.cursor_x,
    cursorY: row.cursor_y,
    dead: pane.dead !== undefined,
    inputOff: pane.inputOff === true,
    inMode: false,
    ...notesIn(pane.options),
  };
}

/** Undefined if the pane has closed. */
async function viewOf(wezterm: WezTerm, row: WezPane): Promise<Screen | undefined> {
  const rows = await readRows(wezterm, { wez: row.pane_id }, 0, row.size.rows - 1, true).catch(unlessRefused);
  // The cursor may have moved since the listing.
  const now = await wezterm.measure(row.pane_id).catch(unlessRefused);
  const [x, y] = now ? [now.cursorColumn, now.cursorRow - now.top] : [row.cursor_x, row.cursor_y];
  return rows && parseScreen(rows, x, y);
}

/** Another user of the list of agents. */
export interface AgentConsumer {
  /** Whether it needs the list. If so, the agents are watched even while marks are off. */
  isOn(): boolean;
  /** Whether it is to be updated even though there are no agents. */
  needsLooks(): boolean;
  /** Called about once a second while there are agents, and with an empty list for three seconds after the last. */
  update(agents: AgentRecord[], look: Look): void | Promise<void>;
}

export class Marker {
  readonly #connection: WezTermConnection;
  readonly #wezterm: WezTerm;
  readonly #tabs: TabMarks;
  readonly #attention = new AttentionTracker();
  #stamp?: string;
  #settings!: MarkSettings;
  #roster!: Roster;
  #slowTries = 0;
  /** Present while it is active. */
  #active?: { panes: PaneMarks; turn: Disposable; lastAgent: number };
  #listing?: Look["rows"];
  /** By the panes' ids. */
  #rows = new Map<string, WezPane>();
  #statuses: AgentStatus[] = [];
  #judged = 0;
  /** The connections of the GUIs that were attached at the last look. */
  #guis: string[] = [];

  constructor(
    readonly watcher: Watcher,
    readonly readSettings: () => MarkSettings,
    readonly consumers: AgentConsumer[] = [],
  ) {
    const { instance, client } = watcher;
    this.#connection = new WezTermConnection(client, instance, false);
    this.#wezterm = new WezTerm(instance.socket, client, instance.shortcuts);
    this.#tabs = new TabMarks(instance, this.#wezterm);
    limitPatternsTo(PATTERN_TIME_LIMIT);
    this.isOn();
  }

  get isActive(): boolean {
    return this.#active !== undefined;
  }

  /** Whether the settings, as they are now, ask for the agents to be watched. */
  isOn(): boolean {
    const { env } = this.watcher.client;
    const stamp = settingsStamp(env);
    if (stamp !== this.#stamp) {
      this.#stamp = stamp;
      this.#settings = this.readSettings();
      try {
        this.#useAgents(loadRegistry(env).agents);
      } catch (error) {
        // The relay's commands report a fault in agents.toml.
        if (!(error instanceof Failure)) throw error;
        this.#useAgents(builtInAgents());
      }
    }
    return showsAnything(this.#settings) || this.consumers.some((consumer) => consumer.isOn());
  }

  #useAgents(agents: Agent[]): void {
    this.#slowTries = 0;
    this.#roster = new Roster(this.#connection, agents, {
      view: ({ pane }) => viewOf(this.#wezterm, this.#rows.get(pane.id)!),
    });
  }

  #recoverFrom(error: unknown): never {
    if (error instanceof SlowPattern && ++this.#slowTries >= SLOW_TRIES) this.#useAgents(builtInAgents());
    throw error;
  }

  /** `programs` are those that are in front in the panes. */
  mayFindAgent(programs: Program[]): boolean {
    try {
      return this.isOn() &&
        programs.some(({ names, hint }) => hint !== undefined || mayBeAgent(this.#roster.agents, names));
    } catch (error) {
      this.#recoverFrom(error);
    }
  }

  async start(): Promise<void> {
    const { instance } = this.watcher;
    // Release 87237a7 marked the tabs from a process of its own, which may still be clearing up.
    const turn = await lock(`${recordPath(instance)}.lock`);
    this.#active = { panes: new PaneMarks(instance), turn, lastAgent: clock() };
  }

  async update(look: Look): Promise<void> {
    const { state, rows } = look;
    const active = this.#active;
    if (!active || rows === this.#listing) return;
    this.#listing = rows;

    const places = allPlaces(state).filter(({ pane }) => rows.has(pane.id));
    const panes = places.map((place) => notedPane(place, rows.get(place.pane.id)!));
    this.#rows = new Map(places.map(({ pane }) => [`%${pane.id}`, rows.get(pane.id)!]));
    if (!this.isOn()) {
      await this.#note(panes, []);
      return await this.stop();
    }
    const hasClosed = this.#statuses.some(({ pane }) => !this.#rows.has(pane.id));
    if (hasClosed || !this.#roster.isUpToDate({ time: this.#judged, panes })) {
      this.#statuses = await this.#roster.look(panes).catch((error) => this.#recoverFrom(error));
      this.#judged = Date.now();
      this.#slowTries = 0;
    }
    const isNeeded = this.#statuses.length > 0 || this.consumers.some((each) => each.isOn() && each.needsLooks());
    if (isNeeded) active.lastAgent = clock();
    else if (clock() - active.lastAgent >= LINGER) return await this.stop();

    const all = [...rows.values()];
    let clients: Promise<WezClient[]> | undefined;
    const guis = async (): Promise<WezClient[]> =>
      (await (clients ??= this.#wezterm.clients())).filter(({ focused_pane_id }) => focused_pane_id !== null);
    const focus = async (): Promise<WezPane[]> =>
      (await guis()).flatMap((gui) => all.find((row) => row.pane_id === gui.focused_pane_id) ?? []);
    const marks = await this.#attention.update(this.#statuses, this.#rows, focus);
    if (!isGuiSocket(this.#wezterm.socket) && this.#hasNewGui(await guis())) active.panes.repeat();
    const visible = this.#settings.enabled ? marks : [];
    await active.panes.show(all, visible, this.#settings);
    await this.#tabs.show(all, visible, this.#settings);
    await this.#note(panes, marks);
    const records = mostUrgentFirst(marks.map(({ record }) => record));
    for (const consumer of this.consumers) if (consumer.isOn()) await consumer.update(records, look);
  }

  /** A mux server doesn't give a GUI that attaches the user variables that its panes already have. */
  #hasNewGui(guis: WezClient[]): boolean {
    const former = this.#guis;
    this.#guis = guis.map(({ hostname, pid }) => `${hostname} ${pid}`);
    return this.#guis.some((gui) => !former.includes(gui));
  }

  #note(panes: NotedPane[], marks: Mark[]): Promise<void> {
    const agents = this.#statuses.flatMap(({ pane: { id }, process: { pid } }) => {
      const pane = panes.find((each) => each.id === id);
      return pane ? [{ pane, pid, note: marks.find(({ record }) => record.pane === id)?.note }] : [];
    });
    return noteStatuses(this.#connection, agents);
  }

  /** Takes every mark off. It needs none of the instance's files, which an uninstall may have removed. */
  async stop(): Promise<void> {
    if (!this.#active) return;
    const { panes, turn } = this.#active;
    using _turn = turn;
    this.#active = undefined;
    await this.#tabs.clear();
    await panes.show(await this.#wezterm.list(), [], this.#settings);
    if (panes.isClear) remove(recordPath(this.watcher.instance));
  }
}
