// Closes agents that `relay start` opened, and teammates whose lead has died. Any other agent is the user's to close.
import type { AgentList } from "../agents/list.ts";
import { lockedWorktree } from "../agents/project.ts";
import { type AgentRecord, describe } from "../agents/record.ts";
import { harmlessLine } from "../agents/text.ts";
import { listPanes } from "../connection/panes.ts";
import { tryTurn } from "../connection/turns.ts";
import { Failure } from "../os/failure.ts";
import { isAlive } from "../os/processes.ts";
import { quote } from "../os/quote.ts";
import { poll } from "../os/wait.ts";
import { othersIn, survey } from "./caller.ts";
import { observe } from "./deliver.ts";
import { agentsNamed, findAgent, findKind, nearest } from "./names.ts";

/** Keys that arrive together are taken for a paste. */
const KEY_PAUSE = 200;
/** How long an agent gets to exit by itself. It may have a worktree to remove. */
const EXIT_TIMEOUT = 15_000;

export interface Stopped extends AgentRecord {
  /** A worktree that it has left locked. */
  locked?: string;
}

/** Presses the keys that end an idle agent, and waits until it has exited or asks something, which we never answer. */
async function letExit(list: AgentList, { kind: name, pane, pid }: AgentRecord): Promise<void> {
  const { connection } = list;
  const kind = findKind(list, name);
  const keys = kind.entry.quit_keys ?? [];
  using turn = tryTurn(connection, pane, "relay");
  const now = turn && keys.length > 0 ? await observe(connection, kind, pane) : undefined;
  if (now?.pid !== pid || now.state !== "ready") return;
  // send-keys would also reach the panes that are synchronized with this one.
  await connection.run("set-option", "-p", "-t", pane, "synchronize-panes", "off");
  for (const key of keys) {
    await connection.run("send-keys", "-t", pane, "--", key);
    if (await poll(() => !isAlive(pid), { timeout: KEY_PAUSE })) return;
  }
  const isAsking = (agents: AgentRecord[]): boolean =>
    agents.some((each) => each.pid === pid && each.state === "asking");
  await list.until((agents) => !isAlive(pid) || isAsking(agents), EXIT_TIMEOUT);
}

async function close(list: AgentList, agent: AgentRecord): Promise<void> {
  const { connection } = list;
  const id = agent.pane;
  // Its pane may close at any step of that.
  await letExit(list, agent).catch((error) => {
    if (!(error instanceof Failure)) throw error;
  });
  try {
    await connection.run("kill-pane", "-t", id);
  } catch (error) {
    const hasClosed = !(await listPanes(connection)).some((pane) => pane.id === id);
    if (!hasClosed) throw error;
  }
}

/** What to tell the user about an agent that has been closed. */
export function stopReport(stopped: Stopped): string {
  const closed = `Closed ${describe(stopped)}.`;
  if (stopped.locked === undefined) return closed;
  const unlock = quote("git", "worktree", "unlock", stopped.locked);
  return `${closed} Its worktree is left locked; to unlock it, run: ${harmlessLine(unlock)}`;
}

/** Gives those that it closed. If any name can't be closed, none is. */
export async function stopAgents(list: AgentList, names: string[], orphans: boolean): Promise<Stopped[]> {
  const seen = await survey(list);
  const chosen = new Set(orphans ? othersIn(seen).filter(({ isOrphan }) => isOrphan) : []);
  for (const name of names) {
    const meant = name.startsWith("%") ? [await findAgent(list, seen, name)] : agentsNamed(list, seen, name);
    const closable = meant.filter(({ isOpened, isOrphan }) => isOpened || isOrphan);
    if (closable.length === 0) {
      throw new Failure(`${describe(meant[0])} was not opened by claude-wez relay start, so nothing was closed`);
    }
    chosen.add(await nearest(seen, closable));
  }
  await Promise.all([...chosen].map((agent) => close(list, agent)));
  return [...chosen].map((agent) => ({ ...agent, locked: lockedWorktree(agent.directory) }));
}
