// Who is running a command: the user, or which agent.
//
// The environment can't be taken at its word. Codex runs every Codex's commands in one daemon, which is a child of the
// first Codex, keeps that one's pane in its environment, and outlives it.
import type { Connection } from "../connection/connection.ts";
import { NoSuchPane, type PaneInfo } from "../connection/panes.ts";
import { attempt } from "../os/failure.ts";
import { basename } from "../os/paths.ts";
import { isOnTty, type ProcessTable } from "../os/processes.ts";
import type { Agent } from "../agents/kind.ts";
import { UNKNOWN, USER } from "../agents/entry.ts";
import { observe } from "./observe.ts";
import type { Identified } from "./survey.ts";

export interface Caller {
  /** A kind of agent, `USER` or `UNKNOWN`. */
  name: string;
  /** Missing if it runs in no pane, or if there is no telling which. */
  pane?: string;
}

/** The nearest ancestor that is either on a pane's terminal or an agent's daemon. */
function traceAncestry(
  pid: number,
  agents: Agent[],
  panes: PaneInfo[],
  table: ProcessTable,
): { pane?: PaneInfo; daemonOf?: Agent } {
  for (const process of table.ancestry(pid)) {
    const pane = panes.find(({ tty }) => tty !== "" && isOnTty(process, tty));
    if (pane) return { pane };
    const [program = "", ...args] = table.arguments(process.pid);
    const daemonOf = agents.find(({ daemon }) => daemon?.test([basename(program), ...args].join(" ")));
    if (daemonOf) return { daemonOf };
  }
  return {};
}

/** The agents of one kind that work in a folder, or in one that holds it. */
function workingIn(folder: string, kind: Agent, present: Identified[]): Identified[] {
  const real = attempt(() => Deno.realPathSync(folder)) ?? folder;
  const all = present.filter(({ agent, directory }) =>
    agent === kind && directory && `${real}/`.startsWith(`${directory}/`)
  );
  const deepest = Math.max(...all.map(({ directory }) => directory.length));
  return all.filter(({ directory }) => directory.length === deepest);
}

async function isInTurn(connection: Connection, { agent, pane }: Identified): Promise<boolean> {
  try {
    const { working, state } = await observe(connection, agent, pane.id);
    return working || state === "asking";
  } catch (error) {
    if (error instanceof NoSuchPane) return false;
    throw error;
  }
}

/** Finds an agent by its session's id, or else as the only one that is at work in the caller's folder. */
async function findByEvidence(
  connection: Connection,
  kind: Agent,
  sessionIds: string[],
  present: Identified[],
): Promise<Identified | undefined> {
  const bySession = present.filter(({ agent, sessionId }) =>
    agent === kind && sessionId && sessionIds.includes(sessionId)
  );
  if (bySession.length === 1) return bySession[0];
  const possible = present.filter((found) => bySession.includes(found) || !found.sessionId || sessionIds.length === 0);
  const here = workingIn(connection.client.cwd, kind, possible);
  const turns = await Promise.all(here.map((found) => isInTurn(connection, found)));
  const atWork = here.filter((_, at) => turns[at]);
  return atWork.length === 1 ? atWork[0] : undefined;
}

/** For a caller with no mark of an agent, such as a script that was started from a pane and has left its terminal. */
async function callerByEnvironment(connection: Connection, present: Identified[]): Promise<Caller> {
  const { env, cwd } = connection.client;
  const pane = await connection.namedPane();
  if (pane === undefined) return { name: env.TMUX_PANE || env.WEZTERM_PANE ? UNKNOWN : USER };
  const named = present.find((found) => found.pane.id === pane);
  if (!named) return { name: USER, pane };
  const here = workingIn(cwd, named.agent, present);
  return here.length === 1 && here[0] === named ? { name: named.agent.name, pane } : { name: UNKNOWN };
}

export async function findCaller(
  connection: Connection,
  agents: Agent[],
  panes: PaneInfo[],
  present: Identified[],
  table: ProcessTable,
): Promise<Caller> {
  const { env, pid } = connection.client;
  const { pane, daemonOf } = traceAncestry(pid, agents, panes, table);
  if (pane) return { name: present.find((found) => found.pane.id === pane.id)?.agent.name ?? USER, pane: pane.id };

  const sessionIdsOf = ({ entry }: Agent): string[] =>
    (entry.session_variables ?? []).flatMap((name) => env[name] || []);
  // An agent inherits the variables of one that started it, so those of a kind with no daemon in sight may mislead.
  const kinds = daemonOf ? [daemonOf] : agents.filter((agent) => sessionIdsOf(agent).length > 0);
  if (kinds.length === 0) return await callerByEnvironment(connection, present);
  if (kinds.length > 1) return { name: UNKNOWN };
  const found = await findByEvidence(connection, kinds[0], sessionIdsOf(kinds[0]), present);
  return { name: kinds[0].name, pane: found?.pane.id };
}
