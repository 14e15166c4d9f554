// The agents in a terminal's panes, and the state that each is in.
import type { Connection } from "../connection/connection.ts";
import { listPanes, NoSuchPane, ownPane, type PaneInfo, readScreen } from "../connection/panes.ts";
import { directoryOf, ProcessTable } from "../os/processes.ts";
import type { Agent } from "./agent.ts";
import { detect, type Presence, programIn } from "./detect.ts";
import { judge, type Readiness } from "./readiness.ts";
import { parseScreen, type Screen } from "./screen.ts";

export interface Observation extends Readiness {
  screen: Screen;
  pane: PaneInfo;
  /** Missing unless the agent is in front. */
  pid?: number;
}

export interface AgentListing extends Readiness {
  pane: string;
  name: string;
  label: string;
  directory: string;
}

export async function observe(connection: Connection, agent: Agent, id: string): Promise<Observation> {
  const { pane, rows } = await readScreen(connection, id);
  const screen = parseScreen(rows, pane.cursorX, pane.cursorY);
  // An agent changes its title as it works, so the one that it was found by may be gone.
  const known = agent.match_process
    ? { ...agent, match_current_command: undefined, match_pane_title: undefined }
    : agent;
  const process = detect([known], pane)?.process;
  const reason = !process
    ? `is not in front, where there is ${programIn(pane)}`
    : !process.active
    ? "is stopped"
    : pane.inMode
    ? "is in copy mode"
    : pane.inputOff
    ? "has its input turned off"
    : undefined;
  return { ...reason ? { state: "busy", reason } : judge(agent, screen), screen, pane, pid: process?.pid };
}

export interface Survey {
  panes: PaneInfo[];
  present: Presence[];
  /** The caller's pane. */
  own?: PaneInfo;
}

export async function survey(connection: Connection, agents: Agent[]): Promise<Survey> {
  const panes = await listPanes(connection);
  const table = new ProcessTable();
  return {
    panes,
    present: panes.flatMap((pane) => detect(agents, pane, table) ?? []),
    own: await ownPane(connection, panes),
  };
}

/** The caller's own pane is never among them. */
export async function listAgents(connection: Connection, agents: Agent[]): Promise<AgentListing[]> {
  const { present, own } = await survey(connection, agents);
  const listings: AgentListing[] = [];
  for (const { agent, pane, process } of present.filter(({ pane }) => pane !== own)) {
    try {
      const { state, reason } = await observe(connection, agent, pane.id);
      const directory = directoryOf(process.pid) ?? "";
      listings.push({
        pane: pane.id,
        name: agent.name,
        label: agent.label,
        directory,
        state,
        reason,
      });
    } catch (error) {
      if (!(error instanceof NoSuchPane)) throw error;
    }
  }
  return listings;
}
