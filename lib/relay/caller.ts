// Who is running a command: the user, or which agent.
//
// The environment can't be taken at its word. Codex runs every Codex's commands in one daemon, which is a child of the
// first Codex, keeps that one's pane in its environment, and outlives it.
import { USER } from "../agents/entry.ts";
import type { Kind } from "../agents/kind.ts";
import type { AgentList } from "../agents/list.ts";
import type { AgentRecord } from "../agents/record.ts";
import type { Connection } from "../connection/connection.ts";
import { listPanes, type PaneInfo } from "../connection/panes.ts";
import { attempt } from "../os/failure.ts";
import { basename } from "../os/paths.ts";
import { isOnTty, ProcessTable } from "../os/processes.ts";

/** The name of a sender that may be an agent, and can't be traced to one. */
const UNKNOWN = "unknown";

/** The agents, and where the caller stands among them. */
export interface Survey {
  agents: AgentRecord[];
  /** The same, with the sessions that no pane shows. Nothing can be typed to those. */
  all: AgentRecord[];
  /** A kind of agent, `USER` or `UNKNOWN`. */
  caller: string;
  /** The caller's pane. It is missing if it runs in none, or if there is no telling which. */
  own?: PaneInfo;
}

type Caller = [name: string, pane?: string];

/** The nearest ancestor that is either on a pane's terminal or an agent's daemon. */
function traceAncestry(pid: number, kinds: Kind[], panes: PaneInfo[]): { pane?: PaneInfo; daemonOf?: Kind } {
  const table = new ProcessTable();
  for (const process of table.ancestry(pid)) {
    const pane = panes.find(({ tty }) => tty !== "" && isOnTty(process, tty));
    if (pane) return { pane };
    const [program = "", ...args] = table.arguments(process.pid);
    const daemonOf = kinds.find(({ daemon }) => daemon?.test([basename(program), ...args].join(" ")));
    if (daemonOf) return { daemonOf };
  }
  return {};
}

/** The agents that work in a folder, or in one that holds it. */
function workingIn(folder: string, agents: AgentRecord[]): AgentRecord[] {
  const real = attempt(() => Deno.realPathSync(folder)) ?? folder;
  const all = agents.filter(({ directory }) => directory && `${real}/`.startsWith(`${directory}/`));
  const deepest = Math.max(...all.map(({ directory }) => directory.length));
  return all.filter(({ directory }) => directory.length === deepest);
}

/** Finds an agent by its session's id, or else as the only one that is at work in the caller's folder. */
function findByEvidence(cwd: string, sessionIds: string[], agents: AgentRecord[]): AgentRecord | undefined {
  const bySession = agents.filter(({ sessionId }) => sessionId && sessionIds.includes(sessionId));
  if (bySession.length === 1) return bySession[0];
  const possible = agents.filter((each) => bySession.includes(each) || !each.sessionId || sessionIds.length === 0);
  const atWork = workingIn(cwd, possible).filter(({ status }) => status === "working" || status === "asking");
  return atWork.length === 1 ? atWork[0] : undefined;
}

/** For a caller with no sign of an agent, such as a script that was started from a pane and has left its terminal. */
async function callerByEnvironment(connection: Connection, agents: AgentRecord[]): Promise<Caller> {
  const { env, cwd } = connection.client;
  const pane = await connection.namedPane();
  if (pane === undefined) return [env.TMUX_PANE || env.WEZTERM_PANE ? UNKNOWN : USER];
  const named = agents.find((each) => each.pane === pane);
  if (!named) return [USER, pane];
  const here = workingIn(cwd, agents.filter(({ kind }) => kind === named.kind));
  return here.length === 1 && here[0] === named ? [named.kind, pane] : [UNKNOWN];
}

async function findCaller(
  { connection, registry }: AgentList,
  panes: PaneInfo[],
  agents: AgentRecord[],
): Promise<Caller> {
  const { env, pid, cwd } = connection.client;
  const { pane, daemonOf } = traceAncestry(pid, registry.kinds, panes);
  if (pane) return [agents.find((each) => each.pane === pane.id)?.kind ?? USER, pane.id];

  const sessionIdsOf = ({ entry }: Kind): string[] =>
    (entry.session_variables ?? []).flatMap((name) => env[name] || []);
  // An agent inherits the variables of one that started it, so those of a kind with no daemon in sight may mislead.
  const kinds = daemonOf ? [daemonOf] : registry.kinds.filter((kind) => sessionIdsOf(kind).length > 0);
  if (kinds.length === 0) return await callerByEnvironment(connection, agents);
  if (kinds.length > 1) return [UNKNOWN];
  const [{ name }] = kinds;
  return [name, findByEvidence(cwd, sessionIdsOf(kinds[0]), agents.filter(({ kind }) => kind === name))?.pane];
}

export async function survey(list: AgentList): Promise<Survey> {
  const [all, panes] = [await list.exact(), await listPanes(list.connection)];
  const agents = all.filter(({ pane }) => pane !== "");
  const [caller, pane] = await findCaller(list, panes, agents);
  return { agents, all, caller, own: panes.find(({ id }) => id === pane) };
}

/** Every agent but the caller's own. */
export function othersIn({ agents, own }: Survey): AgentRecord[] {
  return agents.filter(({ pane }) => pane !== own?.id);
}
