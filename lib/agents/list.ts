// The list of agents, for any process but the server. Every view and every wait takes it from here, and judges nothing.
import type { Connection } from "../connection/connection.ts";
import { NoSuchPane, readScreen } from "../connection/panes.ts";
import { Failure } from "../os/failure.ts";
import { clock, sleep } from "../os/wait.ts";
import { listNotedPanes } from "./notes.ts";
import type { AgentRecord } from "./record.ts";
import type { Registry } from "./registry.ts";
import { parseScreen, type Screen } from "./screen.ts";
import { Tracker, type Update } from "./tracker.ts";

/** How often a caller's own tracker looks. */
const INTERVAL = 400;
/** A server that is killed or replaced ends the request, and the next request starts another. */
const TRIES = 3;

/** The argument of `--agents`, as JSON. */
export interface ListRequest {
  /** The caller's agents.toml. A server that has another one gives no answer. */
  registry?: string;
  /** The number of a list that the caller has. The answer then waits for the next change. */
  after?: string;
  /** The most milliseconds to wait for that. */
  timeout?: number;
  /** Only a list that is made after this request will do, however slow WezTerm is. */
  isExact?: boolean;
  /** The id of an agent to dismiss first, or to mute or unmute. */
  dismiss?: string;
  mute?: [id: string, isMuted: boolean];
}

export type ListAnswer = Omit<Update, "events"> & { number: string };

export class AgentList {
  /** Where there is no server to consume the updates, a caller may. */
  onOwnUpdate?: (update: Update) => void | Promise<void>;
  #tracker?: Tracker;
  /** A tracker makes one look at a time. */
  #looking: Promise<unknown> = Promise.resolve();
  #number?: string;
  readonly #reported = new Set<string>();

  /** `report` is told once of each pattern that is too slow. */
  constructor(
    readonly connection: Connection,
    readonly registry: Registry,
    readonly report?: (fault: string) => void,
  ) {}

  /** The agents as they are now, or as they last were if WezTerm is slow. */
  now(change: Pick<ListRequest, "dismiss" | "mute"> = {}): Promise<AgentRecord[]> {
    return this.#fetch(change);
  }

  /** The agents as they are now, for a choice that a missing one would make wrong. */
  exact(): Promise<AgentRecord[]> {
    return this.#fetch({ isExact: true });
  }

  /** The agents now, and then after each change, until the signal is aborted. It may also give a list that is the same. */
  async *changes(signal?: AbortSignal): AsyncGenerator<AgentRecord[], undefined> {
    yield await this.now();
    while (!signal?.aborted) yield await this.#fetch({ after: this.#number ?? "" });
  }

  /** The first truthy result of a check of the agents, or undefined after some milliseconds. */
  async until<T>(check: (agents: AgentRecord[]) => T, timeout: number, signal?: AbortSignal): Promise<T | undefined> {
    const deadline = clock() + timeout;
    let result = check(await this.now());
    while (!result && clock() < deadline) {
      signal?.throwIfAborted();
      result = check(await this.#fetch({ after: this.#number ?? "", timeout: Math.min(deadline - clock(), INTERVAL) }));
    }
    return result || undefined;
  }

  async #fetch(request: ListRequest): Promise<AgentRecord[]> {
    const answer = await this.#askServer({ ...request, registry: this.registry.path });
    this.#number = answer?.number;
    const { agents, faults } = answer ?? await this.#track(request);
    for (const fault of faults.filter((each) => !this.#reported.has(each))) {
      this.#reported.add(fault);
      this.report?.(fault);
    }
    return agents;
  }

  async #askServer(request: ListRequest): Promise<ListAnswer | undefined> {
    if (this.connection.address.backend !== "wezterm") return undefined;
    for (let tries = 1;; tries++) {
      try {
        const text = await this.connection.run("--agents", JSON.stringify(request));
        return text === "" ? undefined : JSON.parse(text);
      } catch (error) {
        if (!(error instanceof Failure) || tries === TRIES) throw error;
      }
    }
  }

  async #track({ after, dismiss, mute }: ListRequest): Promise<Update> {
    const { connection } = this;
    // Nothing on real tmux watches where the user looks, so no finish goes unseen there.
    const isTmux = connection.address.backend === "tmux";
    const tracker = this.#tracker ??= new Tracker(connection, isTmux);
    if (after !== undefined) await sleep(INTERVAL);
    const look = async (): Promise<Update> => {
      if (dismiss) tracker.dismiss(dismiss);
      if (mute) tracker.mute(...mute);
      const panes = await listNotedPanes(connection);
      const update = await tracker.look({
        panes,
        screens: (ids) => screensOf(connection, ids),
        inSight: () => Promise.resolve(isTmux ? ["", ...panes.map(({ id }) => id)] : []),
        isThorough: after === undefined,
      }, this.registry.kinds);
      if (isTmux) await this.onOwnUpdate?.(update);
      return update;
    };
    return await (this.#looking = this.#looking.then(look, look));
  }
}

async function screensOf(connection: Connection, ids: string[]): Promise<Map<string, Screen>> {
  const screens = new Map<string, Screen>();
  for (const id of ids) {
    try {
      const { pane, rows } = await readScreen(connection, id);
      screens.set(id, parseScreen(rows, pane.cursorX, pane.cursorY));
    } catch (error) {
      if (!(error instanceof NoSuchPane)) throw error;
    }
  }
  return screens;
}
