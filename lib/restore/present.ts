// What is open already, so that `restore` opens nothing twice.
import { mayBeAgent, namesOf } from "../agents/detect.ts";
import type { Kind } from "../agents/kind.ts";
import type { AgentList } from "../agents/list.ts";
import { Session } from "../agents/session.ts";
import { listPanes } from "../connection/panes.ts";
import type { Environment } from "../os/client.ts";
import { type Process, ProcessTable } from "../os/processes.ts";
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

function sessionOfProcess(env: Environment, kind: Kind, process: Process): string | undefined {
  const session = new Session({ kind, process }, env);
  const published = session.readPublished();
  // The daemon's own process for a session shows it to nobody.
  if (published?.job !== undefined && published.pid === process.pid) return undefined;
  return published?.sessionId ?? session.id;
}

export async function findPresent(
  env: Environment,
  kinds: Kind[],
  folder: WorkspaceFolder,
  list?: AgentList,
): Promise<Present> {
  const panes = list ? await listPanes(list.connection) : [];
  const here = await list?.exact() ?? [];
  const sessions = new Map<string, string>();
  const table = new ProcessTable();
  for (const process of table.all()) {
    if (here.some(({ pid }) => table.find(pid)?.group === process.group)) continue;
    const names = namesOf(table.arguments(process.pid));
    const kind = kinds.find((each) => each.match_process && mayBeAgent([each], names));
    const id = kind && sessionOfProcess(env, kind, process);
    if (id) sessions.set(id, `process ${process.pid}`);
  }
  for (const { sessionId, pane } of here) if (sessionId) sessions.set(sessionId, pane);
  const run = list && runOf(list.connection.identity);
  const runs = (await folder.runs()).filter(({ isRunning }) => isRunning).map(({ name }) => name);
  return {
    run,
    panes: panes.map(({ id }) => id),
    agentPanes: here.map(({ pane }) => pane),
    runs: run === undefined ? runs : [run, ...runs],
    sessions,
  };
}
