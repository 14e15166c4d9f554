// Closes agents that `relay start` opened, and teammates whose lead has died. Any other agent is the user's to close.
import type { Connection } from "../connection/connection.ts";
import { listPanes } from "../connection/panes.ts";
import { Failure } from "../os/failure.ts";
import type { Agent } from "./agent.ts";
import { agentsNamed, findAgent, nearest } from "./names.ts";
import { wasOpenedByUs } from "./notes.ts";
import { describe, type Found, isOrphan, survey } from "./survey.ts";

async function close(connection: Connection, id: string): Promise<void> {
  try {
    await connection.run("kill-pane", "-t", id);
  } catch (error) {
    const hasClosed = !(await listPanes(connection)).some((pane) => pane.id === id);
    if (!hasClosed) throw error;
  }
}

/** Gives those that it closed. If any name can't be closed, none is. */
export async function stopAgents(
  connection: Connection,
  agents: Agent[],
  names: string[],
  orphans: boolean,
): Promise<Found[]> {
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
  for (const { pane } of chosen) await close(connection, pane.id);
  return chosen;
}
