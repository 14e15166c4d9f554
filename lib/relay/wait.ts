// Waits until an agent is in a given state.
import type { Connection } from "../connection/connection.ts";
import { Failure } from "../os/failure.ts";
import { clock } from "../os/wait.ts";
import type { Agent } from "../agents/kind.ts";
import { Follower, type Goal, type Notice } from "./follow.ts";
import { findAgent } from "./names.ts";
import { survey } from "./survey.ts";

export interface Wait {
  name: string;
  until: readonly Goal[];
  /** In seconds. */
  timeout: number;
  signal?: AbortSignal;
  notice?: Notice;
}

/** Fails at the time-out, and at once if the agent goes, unless that was waited for. */
export async function waitForAgent(
  connection: Connection,
  agents: Agent[],
  { name, until, timeout, signal, notice }: Wait,
): Promise<{ pane: string; state: Goal }> {
  const found = await findAgent(connection, agents, await survey(connection, agents), name);
  const follower = new Follower(connection, found, until.includes("asking") ? undefined : notice);
  const state = await follower.until(until, { deadline: clock() + timeout * 1000, signal });
  if (state) return { pane: found.pane.id, state };
  const now = follower.last?.reason ?? "is ready";
  throw new Failure(`${follower.who} was not ${until.join(" or ")} within ${timeout} seconds: it ${now}`);
}
