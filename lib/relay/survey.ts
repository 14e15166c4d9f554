// Which agents are in a terminal's panes, and who each one is. No screen is read.
import type { Connection } from "../connection/connection.ts";
import { ownPane } from "../connection/panes.ts";
import type { Environment } from "../os/client.ts";
import { isAlive, ProcessTable } from "../os/processes.ts";
import type { Agent } from "./agent.ts";
import { leadOf } from "./claude-code.ts";
import { detect, type Presence } from "./detect.ts";
import { harmlessLine } from "./envelope.ts";
import { listNotedPanes, notedNickname, type NotedPane } from "./notes.ts";

export type Found = Presence<NotedPane>;

export interface Survey {
  panes: NotedPane[];
  present: Found[];
  /** The id of the caller's pane. */
  own?: string;
}

export function findAgents(agents: Agent[], panes: NotedPane[], table: ProcessTable = new ProcessTable()): Found[] {
  return panes.flatMap((pane) => detect(agents, pane, table) ?? []);
}

export async function survey(connection: Connection, agents: Agent[]): Promise<Survey> {
  const panes = await listNotedPanes(connection);
  return { panes, present: findAgents(agents, panes), own: (await ownPane(connection, panes))?.id };
}

/** A teammate's own name, or the one that `relay name` or `relay start` gave. */
export function nicknameOf({ pane, process, teammate }: Found): string | undefined {
  return teammate?.name ?? notedNickname(pane, process.pid);
}

/** How a message names an agent, such as "reviewer in %3". */
export function describe(found: Found): string {
  return `${harmlessLine(nicknameOf(found) ?? found.agent.name)} in ${found.pane.id}`;
}

/** Whether it is a teammate whose lead has died. Where no lead is on record, any agent that could be one counts. */
export function isOrphan(env: Environment, { agent, teammate }: Found, present: Found[]): boolean {
  if (!teammate) return false;
  const lead = leadOf(env, teammate);
  if (lead !== undefined) return !isAlive(lead);
  return !present.some((other) => other.agent === agent && !other.teammate);
}
