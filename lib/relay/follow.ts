// Follows one agent over time, for a caller that is waiting for it.
import type { Connection } from "../connection/connection.ts";
import { NoSuchPane } from "../connection/panes.ts";
import { Failure } from "../os/failure.ts";
import { isAlive } from "../os/processes.ts";
import { clock, poll } from "../os/wait.ts";
import type { Patience } from "./deliver.ts";
import { harmless } from "./envelope.ts";
import { busy, type State, STATES } from "../agents/judge.ts";
import { type Observation, observe } from "./observe.ts";
import { endOf, type Screen } from "../agents/screen.ts";
import { describe, type Found } from "./survey.ts";

/** An agent can look ready for a moment: just after a prompt, between two steps, or before its first dialog. */
const SETTLE = 1000;
export const LOOK_INTERVAL = 400;

/** Seconds that `relay wait` waits. */
export const WAIT_TIMEOUT = 600;
export const GOALS = [...STATES, "gone"] as const;
export type Goal = State | "gone";

/** The agent has exited, or its pane has closed. */
export class AgentGone extends Failure {}

/** Tells the caller about something that is holding it up. */
export type Notice = (text: string) => void;

/** The end of a screen, to follow a message. */
export function screenNote(screen: Screen | undefined): string {
  const end = screen ? harmless(endOf(screen)) : "";
  return end === "" ? "" : `\nThe end of its screen:\n${end.replace(/^/gm, "  | ")}`;
}

export class Follower {
  /** What the latest look found. */
  last?: Observation;
  #lastScreen?: Screen;

  /** `who` is how messages name the agent. */
  constructor(
    readonly connection: Connection,
    readonly found: Found,
    readonly notice?: Notice,
    readonly who: string = describe(found),
  ) {}

  /** The end of the last screen that had any text, to follow a message. */
  get screenNote(): string {
    return screenNote(this.#lastScreen);
  }

  /** Throws `AgentGone` once this very process has ended, whatever runs in its pane now. */
  async look(): Promise<Observation> {
    const { agent, pane, process } = this.found;
    let now = await observe(this.connection, agent, pane.id).catch((error) => {
      throw error instanceof NoSuchPane ? new AgentGone(`${this.who} has gone: its pane has closed`) : error;
    });
    if (endOf(now.screen) !== "") this.#lastScreen = now.screen;
    if (now.pid !== process.pid) {
      if (!isAlive(process.pid)) throw new AgentGone(`${this.who} has gone: it has exited`);
      if (now.pid !== undefined) now = { ...now, ...busy("not-in-front", "is not in front") };
    }
    if (now.state === "asking" && this.last?.state !== "asking") {
      this.notice?.(`${this.who} is asking its user something; to answer it, run: claude-wez relay jump ${pane.id}`);
    } else if (now.state !== "asking" && this.last?.state === "asking") {
      this.notice?.(`${this.who} is no longer asking`);
    }
    this.last = now;
    return now;
  }

  /** The first of the goals that the agent reaches, or undefined at the deadline. */
  async until(goals: readonly Goal[], { deadline, signal }: Patience): Promise<Goal | undefined> {
    let readySince: number | undefined;
    const check = async (): Promise<Goal | undefined> => {
      const { state } = await this.look();
      readySince = state === "ready" ? readySince ?? clock() : undefined;
      const isUnsettled = readySince !== undefined && clock() < Math.min(readySince + SETTLE, deadline);
      return goals.includes(state) && !isUnsettled ? state : undefined;
    };
    try {
      return await poll(check, { timeout: deadline - clock(), interval: LOOK_INTERVAL, signal });
    } catch (error) {
      if (!(error instanceof AgentGone)) throw error;
      if (goals.includes("gone")) return "gone";
      throw new AgentGone(error.message + this.screenNote);
    }
  }
}
