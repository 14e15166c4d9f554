// The one record that describes an agent to the user, and the one order that the records are shown in.
import type { Agent } from "./agent.ts";
import type { Teammate } from "./claude-code.ts";
import type { AgentStatus } from "./roster.ts";

/** The most urgent first. */
export const STATUSES = ["asking", "failed", "finished", "working", "idle"] as const;
export type Status = typeof STATUSES[number];

export interface AgentRecord {
  /** Such as "%3". */
  pane: string;
  pid: number;
  /** Its entry in the registry, whose name is `kind`. */
  agent: Agent;
  kind: string;
  /** It is safe to show, as `wants` is. */
  title: string;
  /** The one that the user gave it, or for a teammate its lead. */
  nickname?: string;
  teammate?: Teammate;
  /** The pane of a teammate's lead. */
  lead?: string;
  project?: string;
  /** Empty if it can't be seen. */
  directory: string;
  sessionId?: string;
  status: Status;
  /** One line that says what it is asking, or why it failed. */
  wants?: string;
  /** When its status began, by `Date.now()`. */
  since: number;
}

export function recordOf(seen: AgentStatus, status: Status, since: number): AgentRecord {
  const { pane, process, agent, title, nickname, teammate, lead, project, directory, sessionId } = seen;
  const identity = { pane: pane.id, pid: process.pid, agent, kind: agent.name, title, nickname, teammate, lead };
  return { ...identity, project, directory, sessionId, status, since };
}

/** By status, and then longest wait first. */
export function mostUrgentFirst(records: AgentRecord[]): AgentRecord[] {
  return records.toSorted((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || a.since - b.since);
}
