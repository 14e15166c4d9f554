// Which agents are in a terminal's panes, and who each one is. No screen is read.
import type { Connection } from "../connection/connection.ts";
import type { Environment } from "../os/client.ts";
import { isAlive, ProcessTable } from "../os/processes.ts";
import { realHome } from "../os/users.ts";
import type { Agent } from "../agents/kind.ts";
import { type Caller, findCaller } from "./caller.ts";
import { leadOf } from "../agents/claude-code.ts";
import { detect, type Presence } from "../agents/detect.ts";
import { harmlessLine } from "./envelope.ts";
import { listNotedPanes, notedNickname, type NotedPane } from "../agents/notes.ts";
import { projectOf } from "../agents/project.ts";
import { type Session, sessionOf } from "../agents/session.ts";
import { possibleTitles, titleOf } from "../agents/titles.ts";

export type Found = Presence<NotedPane>;

export interface Identity extends Session {
  title: string;
  possibleTitles: string[];
  nickname?: string;
  project?: string;
  /** The pane of a teammate's lead. */
  lead?: string;
}

export type Identified = Found & Identity;

export interface Survey {
  panes: NotedPane[];
  present: Identified[];
  caller: Caller;
  /** The id of the caller's pane. */
  own?: string;
}

export function findAgents(agents: Agent[], panes: NotedPane[], table: ProcessTable = new ProcessTable()): Found[] {
  return panes.flatMap((pane) => detect(agents, pane, table) ?? []);
}

export async function survey(connection: Connection, agents: Agent[]): Promise<Survey> {
  const panes = await listNotedPanes(connection);
  const table = new ProcessTable();
  const found = findAgents(agents, panes, table);
  const present = identify(
    connection.client.env,
    found.map((each) => ({ ...each, directory: table.directory(each.process.pid) ?? "" })),
  );
  const caller = await findCaller(connection, agents, panes, present, table);
  return { panes, present, caller, own: caller.pane };
}

/** A teammate's own name, or the one that `relay name` or `relay start` gave. */
export function nicknameOf({ pane, process, teammate }: Found): string | undefined {
  return teammate?.name ?? notedNickname(pane, process.pid);
}

/** How a message names an agent, such as "reviewer in %3". */
export function describe(found: Found): string {
  return `${harmlessLine(nicknameOf(found) ?? found.agent.name)} in ${found.pane.id}`;
}

/** The pane of a teammate's lead. Where no lead is on record, it is the agent in its window that could be one. */
function leadPaneOf(env: Environment, { agent, pane, teammate }: Found, present: Found[]): string | undefined {
  if (!teammate) return undefined;
  const pid = leadOf(env, teammate);
  const leads = present.filter((other) => other.agent === agent && !other.teammate);
  const lead = leads.find((each) => pid === undefined ? each.pane.window === pane.window : each.process.pid === pid);
  return lead?.pane.id;
}

/** Says who each agent is. Each comes with the directory of its process. */
export function identify<T extends Found & { directory: string }>(env: Environment, present: T[]): (T & Identity)[] {
  const home = realHome(env);
  const all = present.map((found) => {
    const session = sessionOf(env, found, found.directory);
    const facts = {
      ...session,
      nickname: nicknameOf(found),
      project: projectOf(session.directory, home),
      lead: leadPaneOf(env, found, present),
    };
    const untitled = {
      ...facts,
      pane: found.pane.id,
      kind: found.agent.name,
      isTeammate: found.teammate !== undefined,
    };
    return { found, facts, untitled };
  });
  const everyone = all.map(({ untitled }) => untitled);
  return all.map(({ found, facts, untitled }) => ({
    ...found,
    ...facts,
    title: titleOf(untitled, everyone),
    possibleTitles: possibleTitles(untitled, everyone),
  }));
}

/** Whether it is a teammate whose lead has died. Where no lead is on record, any agent that could be one counts. */
export function isOrphan(env: Environment, { agent, teammate }: Found, present: Found[]): boolean {
  if (!teammate) return false;
  const lead = leadOf(env, teammate);
  if (lead !== undefined) return !isAlive(lead);
  return !present.some((other) => other.agent === agent && !other.teammate);
}
