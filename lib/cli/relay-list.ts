// `relay list`: the table of agents, printed once or at each change.
import type { Connection } from "../connection/connection.ts";
import { ancestralPane, listPanes } from "../connection/panes.ts";
import type { Client } from "../os/client.ts";
import { err } from "../os/own-client.ts";
import { writeAll } from "../os/streams.ts";
import { sleep } from "../os/wait.ts";
import type { Agent } from "../agents/kind.ts";
import { harmlessLine } from "../relay/envelope.ts";
import { loadRegistry } from "../agents/registry.ts";
import { type AgentListing, listingOf, Roster } from "../agents/tracker.ts";
import { duration, table } from "../inbox/table.ts";

export const NO_AGENTS = "No other pane is running an agent.";

const INTERVAL = 1000;

/** Loads the registry, and prints its warnings. */
export function agentsFrom({ env }: Client, path: string | undefined): Agent[] {
  const { agents, warnings } = loadRegistry(env, path);
  for (const warning of warnings) err(`claude-wez: ${warning}\n`);
  return agents;
}

function remarkOn({ opened, orphan }: AgentListing): string {
  if (orphan) return "orphan";
  return opened ? "opened" : "";
}

export function agentTable(all: AgentListing[], explain: boolean): string {
  const rows = all.map((agent) => {
    const { pane, name, directory, state, reason, seconds, nickname, rule } = agent;
    return [
      pane,
      name,
      directory,
      state === "busy" && reason !== "is busy" ? `busy (${reason})` : state,
      duration(seconds),
      nickname ?? "-",
      ...explain ? [rule] : [],
      remarkOn(agent),
    ].map(harmlessLine);
  });
  const remarks = all.some(remarkOn) ? "NOTE" : "";
  return table([["PANE", "AGENT", "DIRECTORY", "STATE", "FOR", "NAME", ...explain ? ["RULE"] : [], remarks], ...rows]);
}

/** For a pipe or a file: a table whenever a state or a name has changed, until the reader has had enough. */
export async function printChanges(connection: Connection, agents: Agent[], explain: boolean): Promise<void> {
  const own = ancestralPane(connection, await listPanes(connection));
  const roster = new Roster(connection, agents, { ignored: own?.id });
  let printed: string | undefined;
  while (true) {
    const all = (await roster.look()).map(listingOf);
    const summary = JSON.stringify(all.map((agent) => ({ ...agent, seconds: 0 })));
    try {
      if (summary !== printed) {
        writeAll(Deno.stdout, `${all.length > 0 ? agentTable(all, explain) : `${NO_AGENTS}\n`}\n`);
      }
    } catch (error) {
      if (error instanceof Deno.errors.BrokenPipe) return;
      throw error;
    }
    printed = summary;
    await sleep(INTERVAL);
  }
}
