// What is open already, so that `restore` opens nothing twice.
import type { Connection } from "../connection/connection.ts";
import { argumentsIn } from "../os/argv.ts";
import type { Environment } from "../os/client.ts";
import { invocationOf } from "../os/invocation.ts";
import { ProcessTable } from "../os/processes.ts";
import type { Agent } from "../agents/kind.ts";
import { readPublished } from "../agents/claude-code.ts";
import { mayBeAgent, namesOf } from "../agents/detect.ts";
import { listNotedPanes } from "../agents/notes.ts";
import { resumedId } from "../agents/arguments.ts";
import { Roster } from "../agents/tracker.ts";
import { runOf, type WorkspaceFolder } from "./folder.ts";

export interface Present {
  /** The run of WezTerm that the tabs would open in, its panes' ids, and those of them that have an agent. */
  run?: string;
  panes: string[];
  agentPanes: string[];
  /** Every run that has saved an agent, and is still there. */
  runs: string[];
  /** Where each conversation is open, by its id: a pane, or a process in some other terminal. */
  sessions: Map<string, string>;
}

function sessionOfProcess(env: Environment, { entry }: Agent, pid: number): string | undefined {
  const published = entry.publishes === "claude-code" ? readPublished(env, pid) : undefined;
  // The daemon's own process for a session shows it to nobody.
  if (published?.job !== undefined && published.pid === pid) return undefined;
  return published?.sessionId ?? resumedId(entry, argumentsIn(invocationOf(pid)?.argv ?? []));
}

export async function findPresent(
  env: Environment,
  agents: Agent[],
  folder: WorkspaceFolder,
  connection?: Connection,
): Promise<Present> {
  const panes = connection ? await listNotedPanes(connection) : [];
  const here = connection ? await new Roster(connection, agents).look(panes) : [];
  const sessions = new Map<string, string>();
  const table = new ProcessTable();
  for (const { pid, group } of table.all()) {
    if (here.some(({ process }) => process.group === group)) continue;
    const names = namesOf(table.arguments(pid));
    const agent = agents.find((each) => each.match_process && mayBeAgent([each], names));
    const id = agent && sessionOfProcess(env, agent, pid);
    if (id) sessions.set(id, `process ${pid}`);
  }
  for (const { sessionId, pane } of here) if (sessionId) sessions.set(sessionId, pane.id);
  const run = connection && runOf(connection.identity);
  const runs = (await folder.runs()).filter(({ isRunning }) => isRunning).map(({ name }) => name);
  return {
    run,
    panes: panes.map(({ id }) => id),
    agentPanes: here.map(({ pane }) => pane.id),
    runs: run === undefined ? runs : [run, ...runs],
    sessions,
  };
}
