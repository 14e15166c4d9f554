// Closes agents that `relay start` opened, and teammates whose lead has died. Any other agent is the user's to close.
import type { Connection } from "../connection/connection.ts";
import { listPanes } from "../connection/panes.ts";
import { tryTurn } from "../connection/turns.ts";
import { Failure } from "../os/failure.ts";
import { absolute, dirname, readText, stat } from "../os/paths.ts";
import { isAlive } from "../os/processes.ts";
import { quote } from "../os/quote.ts";
import { poll } from "../os/wait.ts";
import type { Agent } from "../agents/kind.ts";
import { harmlessLine } from "./envelope.ts";
import { agentsNamed, findAgent, nearest } from "./names.ts";
import { wasOpenedByUs } from "../agents/notes.ts";
import { observe } from "./observe.ts";
import { Roster } from "../agents/tracker.ts";
import { describe, type Found, isOrphan, survey } from "./survey.ts";

/** Keys that arrive together are taken for a paste. */
const KEY_PAUSE = 200;
/** How long an agent gets to exit by itself. It may have a worktree to remove. */
const EXIT_TIMEOUT = 15_000;

export interface Stopped extends Found {
  /** A worktree that it has left locked. */
  locked?: string;
}

/** Presses the keys that end an idle agent, and waits until it has exited or asks something, which we never answer. */
async function letExit(connection: Connection, { agent, pane, process }: Found): Promise<void> {
  const keys = agent.entry.quit_keys ?? [];
  const look = async (): Promise<string | undefined> => {
    const now = await observe(connection, agent, pane.id);
    return now.pid === process.pid ? now.state : undefined;
  };
  using turn = tryTurn(connection, pane.id, "relay");
  if (!turn || keys.length === 0 || await look() !== "ready") return;
  // send-keys would also reach the panes that are synchronized with this one.
  await connection.run("set-option", "-p", "-t", pane.id, "synchronize-panes", "off");
  for (const key of keys) {
    await connection.run("send-keys", "-t", pane.id, "--", key);
    if (await poll(() => !isAlive(process.pid), { timeout: KEY_PAUSE })) return;
  }
  await poll(async () => !isAlive(process.pid) || await look() === "asking", { timeout: EXIT_TIMEOUT, interval: 200 });
}

async function close(connection: Connection, found: Found): Promise<void> {
  const { id } = found.pane;
  // Its pane may close at any step of that.
  await letExit(connection, found).catch((error) => {
    if (!(error instanceof Failure)) throw error;
  });
  try {
    await connection.run("kill-pane", "-t", id);
  } catch (error) {
    const hasClosed = !(await listPanes(connection)).some((pane) => pane.id === id);
    if (!hasClosed) throw error;
  }
}

/** The top of the worktree that holds a folder, if git has it locked. */
function lockedWorktree(directory: string): string | undefined {
  let top = directory;
  while (top.length > 1 && !stat(`${top}/.git`)) top = dirname(top);
  const records = readText(`${top}/.git`)?.match(/^gitdir: (.*)/)?.[1];
  return records && stat(`${absolute(records, top)}/locked`) ? top : undefined;
}

/** What to tell the user about an agent that has been closed. */
export function stopReport(stopped: Stopped): string {
  const closed = `Closed ${describe(stopped)}.`;
  if (stopped.locked === undefined) return closed;
  const unlock = quote("git", "worktree", "unlock", stopped.locked);
  return `${closed} Its worktree is left locked; to unlock it, run: ${harmlessLine(unlock)}`;
}

/** Gives those that it closed. If any name can't be closed, none is. */
export async function stopAgents(
  connection: Connection,
  agents: Agent[],
  names: string[],
  orphans: boolean,
): Promise<Stopped[]> {
  const seen = await survey(connection, agents);
  const isLeaderless = (found: Found): boolean => isOrphan(connection.client.env, found, seen.present);
  const mayClose = (found: Found): boolean => wasOpenedByUs(found.pane, found.process.pid) || isLeaderless(found);

  const chosen = orphans ? seen.present.filter((found) => found.pane.id !== seen.own && isLeaderless(found)) : [];
  for (const name of names) {
    const meant = name.startsWith("%")
      ? [await findAgent(connection, agents, seen, name)]
      : agentsNamed(agents, seen, name);
    const closable = meant.filter(mayClose);
    if (closable.length === 0) {
      throw new Failure(`${describe(meant[0])} was not opened by claude-wez relay start, so nothing was closed`);
    }
    const found = await nearest(seen, closable);
    if (!chosen.some(({ pane }) => pane.id === found.pane.id)) chosen.push(found);
  }

  const statuses = await new Roster(connection, agents).look(chosen.map(({ pane }) => pane));
  await Promise.all(chosen.map((found) => close(connection, found)));
  return chosen.map((found) => {
    const directory = statuses.find(({ pane }) => pane.id === found.pane.id)?.directory;
    return { ...found, locked: directory ? lockedWorktree(directory) : undefined };
  });
}
