// Keeps one WezTerm's saved workspace, as a view of the server's list of agents.
//
// As WezTerm quits or the machine shuts down, agents and panes end in any order, and each looks like one that the user has
// quit. So a tab that loses something stays saved as it was, until WezTerm has outlived that loss by some seconds.
import type { Consumer, Scene } from "../agents/consumer.ts";
import { mapPanes, panesOf } from "../layout/cell.ts";
import { formatLayout } from "../layout/notation.ts";
import type { Instance } from "../mux/instance.ts";
import type { Session, Window } from "../mux/model/state.ts";
import type { Environment } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { dirname, withoutDeletedMark } from "../os/paths.ts";
import { isAlive, isOnTty, ProcessTable } from "../os/processes.ts";
import { clock } from "../os/wait.ts";
import { Damaged } from "../store/document.ts";
import type { Look } from "../tmux/watcher/watcher.ts";
import { pathOfUrl } from "../wezterm/listing.ts";
import { Describer } from "./describe.ts";
import { runOf, WorkspaceFolder } from "./folder.ts";
import {
  panesIn,
  type SavedAgent,
  type SavedPane,
  type SavedTab,
  type SavedWindow,
  WORKSPACE_VERSION,
} from "./workspace.ts";

/** With a look on either side of it, an agent that the user quits is dropped within ten seconds. */
export const GRACE = 7000;
/** The names that WezTerm's own windows get. */
const STOCK_SESSION_NAME = /^wezterm(-\d+)*$/;

interface SavedProcess {
  pid: number;
  pane: number;
  directory: string;
  saved: SavedAgent;
}

/** A tab that has an agent, at one look. */
interface Snapshot {
  id: number;
  index: number;
  session: number;
  window: Omit<SavedWindow, "tabs">;
  tab: SavedTab;
  paneIds: number[];
  agents: SavedProcess[];
}

/** The folder of the program that is in front on a tty. */
async function directoryOn(tty: string | null, table: ProcessTable): Promise<string | undefined> {
  const [leader] = tty ? (await table.load()).foreground(tty) : [];
  const path = leader && (await table.load(leader.pid)).directory(leader.pid);
  return path && withoutDeletedMark(path);
}

export class Saver implements Consumer {
  readonly #folder: WorkspaceFolder;
  readonly #run: string;
  /** These two are by pid. */
  #describers = new Map<number, Describer>();
  #agents = new Map<number, SavedProcess>();
  /** By pane: its folder, and what WezTerm said of that when it was read. */
  #directories = new Map<number, { url: string; path: string }>();
  #tabs: Snapshot[] = [];
  /** Tabs as they were before each recent loss, oldest first. */
  #held: { snapshot: Snapshot; until: number }[] = [];
  #written?: string;

  constructor(
    instance: Pick<Instance, "path">,
    readonly env: Environment,
    readonly now: () => number = clock,
  ) {
    this.#folder = new WorkspaceFolder(dirname(instance.path));
    this.#run = runOf(instance.path);
  }

  get hasWorkLeft(): boolean {
    return this.#tabs.length > 0 || this.#held.length > 0;
  }

  async update(scene: Scene): Promise<void> {
    const { look, config } = scene;
    if (!config.restore.enabled) {
      this.#tabs = [];
      this.#held = [];
      return;
    }
    const table = new ProcessTable();
    if (this.#written === undefined) this.#takeOver(look, await table.load());
    await this.#followDirectories(look, table);
    await this.#followAgents(scene, table);
    const hasLost = ({ paneIds, agents }: Snapshot): boolean =>
      paneIds.some((id) => !look.rows.has(id)) || agents.some(({ pid }) => !this.#agents.has(pid));
    const now = this.now();
    const expired = this.#held.filter(({ until }) => until <= now);
    const added = this.#tabs.filter(hasLost).map((snapshot) => ({ snapshot, until: now + GRACE }));
    this.#held = [...this.#held.slice(expired.length), ...added];
    this.#tabs = look.state.sessions.flatMap((session) =>
      session.windows.flatMap((window) => this.#snapshotOf(session, window) ?? [])
    );

    const all = [...this.#held.map(({ snapshot }) => snapshot), ...this.#tabs];
    await this.#write(all.filter((snapshot) => all.find(({ id }) => id === snapshot.id) === snapshot));
    const isStillSaved = ({ pid }: SavedProcess): boolean =>
      all.some(({ agents }) => agents.some((a) => a.pid === pid));
    const ended = expired.flatMap(({ snapshot }) => snapshot.agents).filter((agent) => !isStillSaved(agent));
    for (const agent of ended.filter(({ saved }) => !saved.teammate)) await this.#noteEnded(agent);
  }

  /** Goes on from what an earlier server saved. An agent that Ctrl-Z has stopped is known in no other way. */
  #takeOver({ rows }: Look, table: ProcessTable): void {
    const former = this.#folder.read(this.#run);
    for (const { agent: saved, directory } of former && !(former instanceof Failure) ? panesIn(former) : []) {
      const process = table.find(saved?.pid ?? 0);
      const [pane] = [...rows].find(([, row]) => process && isOnTty(process, row.tty_name ?? "")) ?? [];
      if (pane !== undefined) this.#agents.set(process!.pid, { pid: process!.pid, pane, directory, saved: saved! });
    }
  }

  /** WezTerm's URL says when a folder has changed, but garbles a name with % or \ in it. The process has it exactly. */
  async #followDirectories({ rows }: Look, table: ProcessTable): Promise<void> {
    const former = this.#directories;
    this.#directories = new Map();
    for (const [id, { cwd: url, tty_name: tty }] of rows) {
      const known = former.get(id);
      // WezTerm gives no folder for a pane whose program is ending.
      const isSame = known && (!url || url === known.url);
      this.#directories.set(id, isSame ? known : { url, path: await directoryOn(tty, table) ?? pathOfUrl(url) ?? "" });
    }
  }

  async #followAgents({ agents: records, kinds, look: { rows } }: Scene, table: ProcessTable): Promise<void> {
    // One that Ctrl-Z has stopped has no record, since it is not in front.
    const isThere = (pid: number): boolean => records.some((record) => record.pid === pid) || isAlive(pid);
    this.#agents = new Map([...this.#agents].filter(([pid, { pane }]) => rows.has(pane) && isThere(pid)));
    for (const pid of this.#describers.keys()) if (!isThere(pid)) this.#describers.delete(pid);
    // An agent behind ssh could come back only by running another program again.
    for (const record of records.filter(({ pane, isHinted }) => pane && !isHinted)) {
      const { pid } = record;
      const former = this.#agents.get(pid);
      let describer = this.#describers.get(pid);
      if (describer?.argv !== record.argv) {
        if (!isAlive(pid)) continue;
        describer = new Describer(
          record,
          kinds.find(({ name }) => name === record.kind)!,
          this.env,
          await table.load(pid),
          describer ? undefined : former?.saved,
        );
        this.#describers.set(pid, describer);
      }
      if (!describer.isConversation) continue;
      const pane = Number(record.pane.slice(1));
      const directory = record.directory || former?.directory || this.#directories.get(pane)!.path;
      const saved = await describer.describe(record);
      // The agent in front goes last, where it wins over a stopped one in the same pane.
      this.#agents.delete(pid);
      this.#agents.set(pid, { pid, pane, directory, saved });
    }
  }

  #snapshotOf(session: Session, window: Window): Snapshot | undefined {
    const paneIds = panesOf(window.layout);
    const agents = [...this.#agents.values()].filter(({ pane }) => paneIds.includes(pane));
    if (agents.length === 0) return undefined;
    const panes = paneIds.map((id) => {
      const agent = agents.findLast(({ pane }) => pane === id);
      return { directory: agent?.directory ?? this.#directories.get(id)?.path ?? "", agent: agent?.saved };
    });
    const layout = formatLayout(mapPanes(window.layout, (id) => paneIds.indexOf(id)));
    const sessionName = STOCK_SESSION_NAME.test(session.name) ? undefined : session.name;
    return {
      id: window.id,
      index: window.index,
      session: session.id,
      window: { workspace: session.workspace || "default", sessionName },
      tab: { title: window.tabTitle, layout, panes, active: paneIds.indexOf(window.active), isZoomed: window.zoomed },
      paneIds,
      agents,
    };
  }

  async #write(snapshots: Snapshot[]): Promise<void> {
    const inOrder = snapshots.toSorted((a, b) => a.session - b.session || a.index - b.index);
    const windows = [...Map.groupBy(inOrder, ({ session }) => session).values()]
      .map((tabs) => ({ ...tabs[0].window, tabs: tabs.map(({ tab }) => tab) }));
    const text = JSON.stringify(windows);
    if (text === this.#written) return this.#folder.touch(this.#run);
    const former = this.#folder.read(this.#run);
    // A newer release has served this WezTerm before.
    if (former instanceof Failure && !(former instanceof Damaged)) throw former;
    this.#folder.write(this.#run, { version: WORKSPACE_VERSION, saved: Date.now(), windows });
    this.#written = text;
    if (!former) await this.#folder.prune();
  }

  /**
   * Keeps an agent for `restore TITLE`, and marks it in the workspace that it came from. Without that, quitting every agent
   * that came back would leave that workspace to be offered again.
   */
  async #noteEnded({ pid, directory, saved }: SavedProcess): Promise<void> {
    await this.#folder.keepEnded({ directory, agent: saved }, Date.now() - GRACE);
    const isIt = ({ agent, restored }: SavedPane): boolean =>
      (restored?.run === this.#run && restored.pid === pid) ||
      (saved.sessionId !== undefined && saved.sessionId === agent?.sessionId);
    for (const { name, isRunning, contents } of await this.#folder.runs()) {
      if (isRunning || name === this.#run || contents instanceof Failure || !panesIn(contents).some(isIt)) continue;
      this.#folder.edit(name, (workspace) => {
        for (const { agent } of panesIn(workspace).filter(isIt)) agent!.isQuit = true;
      });
    }
  }
}
