// Keeps one WezTerm's saved workspace, as a view of the server's list of agents.
//
// As WezTerm quits or the machine shuts down, agents and panes end in any order, and each looks like one that the user has
// quit. So a tab that loses something stays saved as it was, until WezTerm has outlived that loss by some seconds.
import { mapPanes, panesOf } from "../layout/cell.ts";
import { formatLayout } from "../layout/notation.ts";
import type { Instance } from "../mux/instance.ts";
import { allPlaces, type Session, type Window } from "../mux/model/state.ts";
import type { Environment } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { dirname } from "../os/paths.ts";
import { isAlive } from "../os/processes.ts";
import { clock } from "../os/wait.ts";
import type { AgentConsumer } from "../relay/marks/marker.ts";
import { notesIn, wasOpenedByUs } from "../relay/notes.ts";
import type { AgentRecord } from "../relay/record.ts";
import { Damaged } from "../store/document.ts";
import type { Look } from "../tmux/watcher/watcher.ts";
import { pathOfUrl } from "../wezterm/listing.ts";
import { Describer } from "./describe.ts";
import { runOf, WorkspaceFolder } from "./folder.ts";
import { panesIn, type SavedAgent, type SavedTab, type SavedWindow, WORKSPACE_VERSION } from "./workspace.ts";

/** With a look on either side of it, an agent that the user quits is dropped within ten seconds. */
export const GRACE = 7000;
/** The names that WezTerm's own windows get. */
const STOCK_SESSION_NAME = /^wezterm(-\d+)*$/;

interface Followed {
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
  agents: Followed[];
}

export class Saver implements AgentConsumer {
  readonly #folder: WorkspaceFolder;
  readonly #run: string;
  /** These two are by pid. */
  #describers = new Map<number, Describer>();
  #agents = new Map<number, Followed>();
  /** By pane. */
  #directories = new Map<number, string>();
  #tabs: Snapshot[] = [];
  /** Tabs as they were before each recent loss, oldest first. */
  #held: { snapshot: Snapshot; until: number }[] = [];
  #written?: string;

  constructor(
    instance: Pick<Instance, "path">,
    readonly env: Environment,
    readonly isOn: () => boolean,
    readonly now: () => number = clock,
  ) {
    this.#folder = new WorkspaceFolder(dirname(instance.path));
    this.#run = runOf(instance.path);
  }

  needsLooks(): boolean {
    return this.#tabs.length > 0 || this.#held.length > 0;
  }

  async update(records: AgentRecord[], look: Look): Promise<void> {
    this.#followDirectories(look);
    this.#followAgents(records, look);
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
    const isStillSaved = ({ pid }: Followed): boolean => all.some(({ agents }) => agents.some((a) => a.pid === pid));
    this.#noteQuit(expired.flatMap(({ snapshot }) => snapshot.agents).filter((agent) => !isStillSaved(agent)));
  }

  /** WezTerm gives no folder for a pane whose program is ending. */
  #followDirectories({ rows }: Look): void {
    const former = this.#directories;
    this.#directories = new Map([...rows].map(([id, row]) => [id, pathOfUrl(row.cwd ?? "") ?? former.get(id) ?? ""]));
  }

  #followAgents(records: AgentRecord[], { state, rows }: Look): void {
    // One that Ctrl-Z has stopped has no record, since it is not in front.
    this.#agents = new Map([...this.#agents].filter(([pid, { pane }]) => rows.has(pane) && isAlive(pid)));
    const describers = new Map<number, Describer>();
    // An agent behind ssh could come back only by running another program again.
    for (const record of records.filter(({ pid, isHinted }) => !isHinted && isAlive(pid))) {
      const { pid } = record;
      const describer = this.#describers.get(pid) ?? new Describer(record, this.env);
      describers.set(pid, describer);
      const pane = allPlaces(state).find((place) => `%${place.pane.id}` === record.pane)?.pane;
      if (!pane || !describer.isConversation) continue;
      const directory = record.directory || this.#agents.get(pid)?.directory || this.#directories.get(pane.id) || "";
      const saved = describer.describe(record, wasOpenedByUs(notesIn(pane.options), pid));
      // The agent in front goes last, where it wins over a stopped one in the same pane.
      this.#agents.delete(pid);
      this.#agents.set(pid, { pid, pane: pane.id, directory, saved });
    }
    this.#describers = describers;
  }

  #snapshotOf(session: Session, window: Window): Snapshot | undefined {
    const paneIds = panesOf(window.layout);
    const agents = [...this.#agents.values()].filter(({ pane }) => paneIds.includes(pane));
    if (agents.length === 0) return undefined;
    const panes = paneIds.map((id) => {
      const agent = agents.findLast(({ pane }) => pane === id);
      return { directory: agent?.directory ?? this.#directories.get(id) ?? "", agent: agent?.saved };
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
    if (text === this.#written) return;
    const former = this.#folder.read(this.#run);
    // A newer release has served this WezTerm before.
    if (former instanceof Failure && !(former instanceof Damaged)) throw former;
    this.#folder.write(this.#run, { version: WORKSPACE_VERSION, saved: Date.now(), windows });
    this.#written = text;
    if (!former) await this.#folder.prune();
  }

  /** Without this, quitting every agent that came back would leave the workspace that they came from as the newest. */
  #noteQuit(agents: Followed[]): void {
    if (agents.length === 0) return;
    for (const run of this.#folder.runs().filter((each) => each !== this.#run)) {
      this.#folder.edit(run, (workspace) => {
        for (const { agent, restored } of panesIn(workspace)) {
          const isIt = ({ pane, saved }: Followed): boolean =>
            (restored?.run === this.#run && restored.pane === `%${pane}` && restored.hasAgent) ||
            (saved.sessionId !== undefined && saved.sessionId === agent?.sessionId);
          if (agent && agents.some(isIt)) agent.isQuit = true;
        }
      });
    }
  }
}
