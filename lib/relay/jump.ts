// Shows the user an agent's pane, and gives it the keyboard.
import type { Connection } from "../connection/connection.ts";
import type { PaneInfo } from "../connection/panes.ts";
import { query, type Shape } from "../connection/records.ts";
import { Failure } from "../os/failure.ts";
import type { Agent } from "./agent.ts";
import { findAgent } from "./names.ts";
import { type AgentStatus, Roster } from "./roster.ts";
import { type Found, survey } from "./survey.ts";

interface TmuxClient {
  name: string;
  session: string;
  activity: number;
}

const CLIENT: Shape<TmuxClient> = {
  name: ["client_name", String],
  session: ["session_id", String],
  activity: ["client_activity", Number],
};

/** An agent that is asking comes before any that is merely ready for its next prompt. */
export function longestWaiting(all: AgentStatus[]): AgentStatus | undefined {
  const oldestFirst = all.toSorted((a, b) => a.since - b.since);
  return oldestFirst.find(({ state }) => state === "asking") ?? oldestFirst.find(({ state }) => state === "ready");
}

async function show(connection: Connection, { id, session }: PaneInfo): Promise<void> {
  const commands = [["select-window", "-t", id], ["select-pane", "-t", id]];
  // The user is at the client that had a key pressed last.
  const [client] = (await query(connection, CLIENT, "list-clients")).toSorted((a, b) => b.activity - a.activity);
  if (client && client.session !== session) commands.push(["switch-client", "-c", client.name, "-t", id]);
  await connection.runAll(commands);
}

async function choose(connection: Connection, agents: Agent[], name: string | undefined): Promise<Found> {
  // A key binding runs in no pane, whatever pane its environment was inherited from. So no agent is left out as its own.
  const seen = { ...await survey(connection, agents), own: undefined };
  if (name !== undefined) return await findAgent(connection, agents, seen, name);
  const waiting = longestWaiting(await new Roster(connection, agents).look(seen.panes));
  if (!waiting) throw new Failure(seen.present.length > 0 ? "no agent is waiting" : "no pane is running an agent");
  return waiting;
}

/** Goes to the agent with a name, or else to the one that has waited longest. */
export async function jump(connection: Connection, agents: Agent[], name?: string): Promise<Found> {
  const found = await choose(connection, agents, name);
  await show(connection, found.pane);
  return found;
}
