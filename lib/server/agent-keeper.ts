// Makes the list of agents from each of the watcher's listings, answers callers' requests for it, and passes it on to its
// consumers. A consumer that is slow, or fails, holds up no other.
import type { Consumer, Scene } from "../agents/consumer.ts";
import { mayBeAgent } from "../agents/detect.ts";
import type { ListAnswer, ListRequest } from "../agents/list.ts";
import { type NotedPane, notesIn } from "../agents/notes.ts";
import { limitPatternsTo } from "../agents/pattern.ts";
import { lastGoodRegistry, type Registry } from "../agents/registry.ts";
import { Tracker } from "../agents/tracker.ts";
import { type Config, readConfig } from "../config/config.ts";
import { settingsStamp } from "../config/paths.ts";
import { WezTermConnection } from "../connection/on-wezterm.ts";
import { homeStateRoot } from "../connection/turns.ts";
import { UsersCommand } from "../marks/command.ts";
import { PaneMarks } from "../marks/panes.ts";
import { TabMarks } from "../marks/tabs.ts";
import { allPlaces, type Place } from "../mux/model/state.ts";
import { attempt } from "../os/failure.ts";
import { namesIn, remove, stat } from "../os/paths.ts";
import { isAlive } from "../os/processes.ts";
import { clock, within } from "../os/wait.ts";
import { outboxConsumers } from "../relay/outbox.ts";
import { Saver } from "../restore/saver.ts";
import { privateFolder } from "../store/files.ts";
import type { Look, Watcher } from "../tmux/watcher/watcher.ts";
import { WezTerm } from "../wezterm/cli.ts";
import type { WezClient, WezPane } from "../wezterm/listing.ts";
import { isGuiSocket } from "../wezterm/sockets.ts";
import type { Program } from "./pane-programs.ts";
import { readScreens } from "./screens.ts";

/** It goes on watching for this long after it last had a reason to. */
const LINGER = 3000;
/** How often a mux server that has no GUI is asked whether one has attached. */
const GUI_INTERVAL = 5000;
/** Calls wait while one of the user's patterns is matched. */
const PATTERN_TIME_LIMIT = 100;
/** How long a request waits for a fresh look from a WezTerm that is slow, for one that it must have, and for a change. */
const LOOK_TIMEOUT = 2000;
const EXACT_TIMEOUT = 20_000;
const CHANGE_TIMEOUT = 5000;

function notedPane({ session, window, pane }: Place, row: WezPane): NotedPane {
  return {
    ...{
      id: `%${pane.id}`,
      window: `@${window.id}`,
      session: `$${session.id}`,
      tty: row.tty_name ?? "",
      title: row.title,
    },
    ...{ width: row.size.cols, height: row.size.rows, cursorX: row.cursor_x, cursorY: row.cursor_y },
    ...{ dead: pane.dead !== undefined, inputOff: pane.inputOff === true, inMode: false, ...notesIn(pane.options) },
  };
}

/** Feeds a consumer one scene at a time. If it falls behind it gets the latest, with every event that it has missed. */
class Feed {
  #waiting?: Scene;
  #running?: Promise<void>;

  constructor(readonly consumer: Consumer, readonly report: (error: unknown) => void) {}

  give(scene: Scene): Promise<void> {
    this.#waiting = { ...scene, events: [...this.#waiting?.events ?? [], ...scene.events] };
    return this.#running ??= this.#run().finally(() => this.#running = undefined);
  }

  async #run(): Promise<void> {
    for (let scene; (scene = this.#waiting);) {
      this.#waiting = undefined;
      await this.consumer.update(scene).catch(this.report);
    }
  }
}

export class AgentKeeper {
  readonly #wezterm: WezTerm;
  readonly #tracker: Tracker;
  readonly #feeds: Feed[];
  /** The Lua module keeps a file here, named for its GUI's pid, while another application is in front. */
  readonly #awayFolder: string;
  #settings?: { stamp: string; config: Config; registry: Registry };
  #scene?: Scene;
  /** The list as a caller gets it, and when the listing that it was made from began. */
  #list?: { answer: ListAnswer; text: string; time: number };
  #changes = 0;
  #listed = Promise.withResolvers<void>();
  /** These three are times, by `clock`. */
  #guilessUntil = 0;
  #watchUntil = 0;
  #asked = 0;

  constructor(readonly watcher: Watcher, readonly signal: AbortSignal) {
    const { instance, client } = watcher;
    this.#awayFolder = `${homeStateRoot(client.env)}/away`;
    attempt(() => privateFolder(this.#awayFolder));
    for (const pid of namesIn(this.#awayFolder)) if (!isAlive(Number(pid))) remove(`${this.#awayFolder}/${pid}`);
    limitPatternsTo(PATTERN_TIME_LIMIT);
    this.#wezterm = new WezTerm(instance.socket, client, instance.shortcuts);
    const connection = new WezTermConnection(client, instance, false);
    this.#tracker = new Tracker(connection, true);
    const consumers = [
      new PaneMarks(this.#tracker.panes),
      new TabMarks(instance, this.#wezterm),
      new UsersCommand(instance.path, client.env),
      new Saver(instance, client.env),
      ...outboxConsumers(connection),
    ];
    this.#feeds = consumers.map((consumer) => new Feed(consumer, watcher.report));
  }

  /** The settings as they are now. A fault in either file leaves the last good ones. */
  get settings(): { stamp: string; config: Config; registry: Registry } {
    const { env } = this.watcher.client;
    const stamp = settingsStamp(env);
    if (stamp === this.#settings?.stamp) return this.#settings;
    return this.#settings = { stamp, config: readConfig(env).config, registry: lastGoodRegistry(env) };
  }

  /** Whether the settings ask for agents to be watched even while no caller does. */
  get #isWanted(): boolean {
    return this.settings.config.marks.enabled || this.settings.config.restore.enabled;
  }

  get isWatching(): boolean {
    return clock() < this.#watchUntil || this.#watchUntil > (this.#list?.time ?? 0) ||
      this.#feeds.some(({ consumer }) => consumer.hasWorkLeft);
  }

  /** `hasNewJob` says that Claude Code may have begun a session in the background. */
  mayFindAgent(programs: Program[], hasNewJob: boolean): boolean {
    const { kinds } = this.settings.registry;
    return this.#isWanted &&
      (hasNewJob || programs.some(({ names, hint }) => hint !== undefined || mayBeAgent(kinds, names)));
  }

  wake(): void {
    this.#watchUntil = clock() + LINGER;
  }

  /** Answers `--agents`. The text is empty if the caller is to make its own list. */
  async answer(json: string): Promise<string> {
    const { registry, after, isExact, timeout = CHANGE_TIMEOUT, dismiss, mute }: ListRequest = JSON.parse(json);
    const wasWatching = this.isWatching;
    this.wake();
    if (after === undefined || !wasWatching) this.watcher.listSoon();
    if (registry !== this.settings.registry.path) return "";
    if (dismiss) this.#tracker.dismiss(dismiss);
    if (mute) this.#tracker.mute(...mute);
    const start = clock();
    if (after === undefined) this.#asked = start;
    const isAnswer = (): boolean =>
      after === undefined ? (this.#list?.time ?? 0) >= start : this.#list?.answer.number !== after;
    const lookTimeout = isExact ? EXACT_TIMEOUT : LOOK_TIMEOUT;
    const deadline = start + (after === undefined ? lookTimeout : timeout);
    while (!isAnswer() && clock() < deadline && !this.signal.aborted) {
      await within(Math.min(deadline - clock(), LOOK_TIMEOUT), this.#listed.promise);
      this.wake();
    }
    const mayBeOld = wasWatching && !isExact;
    return this.#list && (mayBeOld || isAnswer()) ? JSON.stringify(this.#list.answer) : "";
  }

  async update(look: Look): Promise<void> {
    if (look.rows === this.#scene?.look.rows) return;
    const { config, registry: { kinds } } = this.settings;
    const places = allPlaces(look.state).filter(({ pane }) => look.rows.has(pane.id));
    // The state has been removed, as by an uninstall. The last scene is needed to take the marks off.
    if (places.length === 0) return;
    const rows = new Map(places.map(({ pane }) => [`%${pane.id}`, look.rows.get(pane.id)!]));
    let guis: WezClient[] = [];
    let focused: WezPane[] = [];
    const inSight = async (): Promise<string[]> => {
      if (clock() < this.#guilessUntil) return [];
      guis = (await this.#wezterm.clients()).filter(({ focused_pane_id }) => focused_pane_id !== null);
      if (guis.length === 0 && !isGuiSocket(this.#wezterm.socket)) this.#guilessUntil = clock() + GUI_INTERVAL;
      const inFront = guis.filter(({ pid }) => !stat(`${this.#awayFolder}/${pid}`));
      focused = [...rows.values()].filter((row) => inFront.some((gui) => gui.focused_pane_id === row.pane_id));
      const isBeside = (row: WezPane): boolean => focused.some((each) => each.tab_id === row.tab_id && !each.is_zoomed);
      return [...rows].flatMap(([id, row]) => focused.includes(row) || isBeside(row) ? [id] : []);
    };
    const update = await this.#tracker.look({
      panes: places.map((place) => notedPane(place, look.rows.get(place.pane.id)!)),
      screens: (ids, least) => readScreens(this.#wezterm, new Map(ids.map((id) => [id, rows.get(id)!.pane_id])), least),
      inSight,
      isThorough: this.#asked > (this.#list?.time ?? 0),
    }, kinds);

    if (update.agents.length > 0 && this.#isWanted) this.wake();
    this.#scene = { ...update, look, rows, guis, focused, config, kinds };
    for (const feed of this.#feeds) feed.give(this.#scene);
    const text = JSON.stringify([update.agents, update.faults]);
    if (text !== this.#list?.text) this.#changes++;
    const answer = {
      agents: update.agents,
      faults: update.faults,
      number: `${this.watcher.client.pid}.${this.#changes}`,
    };
    this.#list = { answer, text, time: look.listed };
    this.#listed.resolve();
    this.#listed = Promise.withResolvers();
  }

  /** Takes every mark off, and saves nothing more. */
  async stop(): Promise<void> {
    this.#listed.resolve();
    const scene = this.#scene;
    if (!scene || scene.agents.length === 0) return;
    const { marks, restore } = scene.config;
    const config = { ...scene.config, marks: { ...marks, enabled: false }, restore: { ...restore, enabled: false } };
    await Promise.all(this.#feeds.map((feed) => feed.give({ ...scene, events: [], config })));
  }
}
