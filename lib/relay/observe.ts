// One look at one agent: gathers the evidence, and has it judged.
import type { Connection } from "../connection/connection.ts";
import { type PaneInfo, readScreen } from "../connection/panes.ts";
import type { Environment } from "../os/client.ts";
import { ProcessTable } from "../os/processes.ts";
import type { Agent } from "../agents/kind.ts";
import { type Published, readPublished } from "../agents/claude-code.ts";
import { detect, type Presence, programIn } from "../agents/detect.ts";
import { busy, type Evidence, judge, type Verdict } from "../agents/judge.ts";
import { parseScreen, type Screen } from "../agents/screen.ts";

export interface Observation extends Verdict, Evidence {
  pane: PaneInfo;
  /** Missing unless the agent is in front. */
  pid?: number;
}

export function publishedBy(env: Environment, { agent, process }: Presence): Published | undefined {
  return agent.entry.publishes === "claude-code" ? readPublished(env, process.pid) : undefined;
}

export function evidenceOf({ title }: PaneInfo, screen: Screen, published: Published | undefined): Evidence {
  return { screen, title, published: published?.status, waitingFor: published?.waitingFor };
}

/** The screen's verdict, unless something else keeps input from reaching the agent. */
export function verdictOn({ agent, pane, process, isHinted }: Presence, evidence: Evidence): Verdict {
  if (!process.active) return busy("stopped", "is stopped");
  if (pane.inMode) return busy("copy-mode", "is in copy mode");
  if (pane.inputOff) return busy("input-off", "has its input turned off");
  const verdict = judge(agent, evidence);
  // Behind ssh the agent may have exited to a shell with a prompt like its own, where a message would run as commands.
  const { rows, cursorY } = evidence.screen;
  const mayBeShell = isHinted && verdict.state === "ready" && rows.slice(cursorY + 1).every(({ text }) => text === "");
  return mayBeShell ? busy("no-footer", "shows nothing below its prompt, so that may be a shell's") : verdict;
}

export async function observe(connection: Connection, agent: Agent, id: string): Promise<Observation> {
  const { pane, rows } = await readScreen(connection, id);
  // An agent changes its title as it works, so the one that it was found by may be gone.
  const known = agent.match_process
    ? { ...agent, match_current_command: undefined, match_pane_title: undefined }
    : agent;
  const table = new ProcessTable();
  const presence = detect([known], pane, table);
  const published = presence && publishedBy(connection.client.env, presence);
  const evidence = evidenceOf(pane, parseScreen(rows, pane.cursorX, pane.cursorY), published);
  const verdict = presence
    ? verdictOn(presence, evidence)
    : busy("not-in-front", `is not in front, where there is ${programIn(pane, table)}`);
  return { ...verdict, ...evidence, pane, pid: presence?.process.pid };
}
