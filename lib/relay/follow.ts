// Follows one agent in the list, for a caller that is waiting for it.
import { STATES } from "../agents/judge.ts";
import type { AgentList } from "../agents/list.ts";
import { type AgentRecord, describe } from "../agents/record.ts";
import { harmless } from "../agents/text.ts";
import type { Connection } from "../connection/connection.ts";
import { readLines } from "../connection/panes.ts";
import { Failure } from "../os/failure.ts";
import { isAlive } from "../os/processes.ts";
import { clock, poll } from "../os/wait.ts";
import { survey } from "./caller.ts";
import { findAgent } from "./names.ts";

/** An agent can look ready for a moment: just after a prompt, between two steps, or before its first dialog. */
const SETTLE = 1000;
/** How many rows of a screen a message shows. */
const SHOWN_ROWS = 15;

/** Seconds that `relay wait` waits. */
export const WAIT_TIMEOUT = 600;
export const GOALS = [...STATES, "gone"] as const;
export type Goal = typeof GOALS[number];

/** The agent has exited, or its pane has closed. */
export class AgentGone extends Failure {}

/** How a caller waits. */
export interface Waiting {
  /** In seconds. */
  timeout: number;
  signal?: AbortSignal;
  /** Tells the caller about something that is holding it up. */
  notice?: (text: string) => void;
}

/** The end of a pane's text, to follow a message. It is empty if the pane has closed. */
export async function screenNote(connection: Connection, pane: string): Promise<string> {
  const lines = (await readLines(connection, pane, SHOWN_ROWS).catch(() => "")).split("\n").filter((line) =>
    line.trim()
  );
  const end = lines.slice(-SHOWN_ROWS).map((line) => `  | ${harmless(line.trimEnd())}`);
  return end.length === 0 ? "" : `\nThe end of its screen:\n${end.join("\n")}`;
}

export class Follower implements Disposable {
  /** How messages name the agent. */
  readonly who: string;
  /** By `clock()`. */
  readonly deadline: number;
  readonly #stop = new AbortController();
  #agent: AgentRecord;
  #ending?: unknown;
  /** The end of its screen at its last change, for when its pane has closed. */
  #lastNote = "";

  constructor(readonly list: AgentList, agent: AgentRecord, readonly waiting: Waiting) {
    this.who = describe(agent);
    this.deadline = clock() + waiting.timeout * 1000;
    this.#agent = agent;
    if (agent.state === "asking") this.#tell(agent);
    this.#follow().catch((error) => this.#ending = error);
  }

  /** Its latest record. This throws `AgentGone` once that very process has ended, whatever runs in its pane now. */
  get agent(): AgentRecord {
    if (this.#ending) throw this.#ending;
    return this.#agent;
  }

  async screenNote(): Promise<string> {
    return this.#lastNote = await screenNote(this.list.connection, this.#agent.pane) || this.#lastNote;
  }

  #tell({ state, pane }: AgentRecord): void {
    const asks = `is asking its user something; to answer it, run: claude-wez relay jump ${pane}`;
    this.waiting.notice?.(`${this.who} ${state === "asking" ? asks : "is no longer asking"}`);
  }

  async #follow(): Promise<void> {
    for await (const agents of this.list.changes(this.#stop.signal)) {
      if (this.#stop.signal.aborted) return;
      const former = this.#agent;
      const now = agents.find(({ pid, pane }) => pid === former.pid && pane === former.pane);
      if (!now && !isAlive(former.pid)) throw new AgentGone(`${this.who} has gone: it has exited`);
      this.#agent = now ?? { ...former, state: "busy", reason: "is not in front", rule: "not-in-front" };
      if (this.#agent.state !== former.state) await this.screenNote();
      if ((this.#agent.state === "asking") !== (former.state === "asking")) this.#tell(this.#agent);
    }
  }

  /** The first truthy result of a check that asks the terminal nothing, or undefined at the deadline. */
  until<T>(check: () => T): Promise<Exclude<T, false | null | undefined> | undefined> {
    return poll(check, { timeout: this.deadline - clock(), interval: 100, signal: this.waiting.signal });
  }

  /** The first of the goals that the agent reaches, or undefined at the deadline. `isEnough` can end the wait sooner. */
  async reach(goals: readonly Goal[], isEnough?: (agent: AgentRecord) => boolean): Promise<Goal | undefined> {
    let readySince: number | undefined;
    try {
      return await this.until(() => {
        const { state } = this.agent;
        if (isEnough?.(this.agent)) return state;
        readySince = state === "ready" ? readySince ?? clock() : undefined;
        if (!goals.includes(state)) return undefined;
        return readySince !== undefined && clock() < Math.min(readySince + SETTLE, this.deadline) ? undefined : state;
      });
    } catch (error) {
      if (!(error instanceof AgentGone)) throw error;
      if (goals.includes("gone")) return "gone";
      throw new AgentGone(error.message + await this.screenNote());
    }
  }

  [Symbol.dispose](): void {
    this.#stop.abort();
  }
}

/** Fails at the time-out, and at once if the agent goes, unless that was waited for. */
export async function waitForAgent(
  list: AgentList,
  name: string,
  goals: readonly Goal[],
  waiting: Waiting,
): Promise<{ pane: string; state: Goal }> {
  const agent = await findAgent(list, await survey(list), name);
  using follower = new Follower(list, agent, goals.includes("asking") ? { ...waiting, notice: undefined } : waiting);
  const state = await follower.reach(goals);
  if (state) return { pane: agent.pane, state };
  const now = follower.agent.reason ?? "is ready";
  throw new Failure(`${follower.who} was not ${goals.join(" or ")} within ${waiting.timeout} seconds: it ${now}`);
}
