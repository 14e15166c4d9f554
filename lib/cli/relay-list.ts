// `relay list`: the table of agents, printed once or at each change.
import { AgentList } from "../agents/list.ts";
import { type AgentRecord, listingOf } from "../agents/record.ts";
import { loadRegistry, type Registry } from "../agents/registry.ts";
import { harmlessLine } from "../agents/text.ts";
import { connect } from "../connection/connect.ts";
import { table, timeSince } from "../inbox/table.ts";
import type { Client } from "../os/client.ts";
import { err } from "../os/own-client.ts";
import { writeAll } from "../os/streams.ts";

export const NO_AGENTS = "No other pane is running an agent.";

export function notice(text: string): void {
  err(`claude-wez: ${text}\n`);
}

/** Loads the registry, and prints its warnings. */
export function registryFrom({ env }: Client, path?: string): Registry {
  const registry = loadRegistry(env, path);
  registry.warnings.forEach(notice);
  return registry;
}

export async function openList(client: Client, path: string | undefined): Promise<AgentList> {
  const registry = registryFrom(client, path);
  return new AgentList(await connect(client), registry, notice);
}

function remarkOn({ isOpened, isOrphan }: AgentRecord): string {
  if (isOrphan) return "orphan";
  return isOpened ? "opened" : "";
}

export function agentTable(agents: AgentRecord[], explain: boolean): string {
  const rows = agents.map((agent) => {
    const { pane, kind, directory, state, reason, stateSince, nickname = "-", rule } = agent;
    const stateCell = state === "busy" && reason !== "is busy" ? `busy (${reason})` : state;
    const cells = [pane, kind, directory, stateCell, timeSince(stateSince), nickname, ...explain ? [rule] : []];
    return [...cells, remarkOn(agent)].map(harmlessLine);
  });
  const remarks = agents.some(remarkOn) ? "NOTE" : "";
  return table([["PANE", "AGENT", "DIRECTORY", "STATE", "FOR", "NAME", ...explain ? ["RULE"] : [], remarks], ...rows]);
}

/** For a pipe or a file: a table whenever a state or a name has changed, until the reader has had enough. */
export async function printChanges(list: AgentList, explain: boolean): Promise<void> {
  let printed: string | undefined;
  for await (const agents of list.changes()) {
    const summary = JSON.stringify(agents.map((agent) => ({ ...listingOf(agent), seconds: 0 })));
    if (summary === printed) continue;
    printed = summary;
    try {
      writeAll(Deno.stdout, `${agents.length > 0 ? agentTable(agents, explain) : `${NO_AGENTS}\n`}\n`);
    } catch (error) {
      if (error instanceof Deno.errors.BrokenPipe) return;
      throw error;
    }
  }
}
