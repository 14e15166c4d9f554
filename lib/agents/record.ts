// The one record that describes an agent to the user, and the one order that the records are shown in.
import type { Agent } from "./kind.ts";
import { modeIn, type Teammate } from "./claude-code.ts";
import { notedStatus } from "./notes.ts";
import type { AgentStatus } from "./tracker.ts";
import { footerOf } from "./screen.ts";
import { askerOn, wantsOf } from "./wants.ts";

/** The most urgent first. */
export const STATUSES = ["asking", "failed", "finished", "working", "idle"] as const;
export type Status = typeof STATUSES[number];

export interface AgentRecord {
  /** Such as "%3". */
  pane: string;
  pid: number;
  /** The process is a program such as ssh, and the agent is behind it. */
  isHinted?: boolean;
  /** Its entry in the registry, whose name is `kind`. */
  agent: Agent;
  kind: string;
  /** It is safe to show, as `wants` and `asker` are. */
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
  job?: string;
  /** Claude Code's permission mode, while its screen shows that. */
  mode?: string;
  status: Status;
  /** One line that says what it is asking, or why it failed. */
  wants?: string;
  /** The title of the teammate whose dialog it shows. */
  asker?: string;
  /** When its status began, by `Date.now()`. */
  since: number;
}

/** Whether an agent with this status is waiting for the user. */
export function needsUser(status: Status): boolean {
  return STATUSES.indexOf(status) <= STATUSES.indexOf("finished");
}

/** `all` has the agent's teammates. */
export function recordOf(seen: AgentStatus, all: AgentStatus[], status: Status, since: number): AgentRecord {
  const { pane, process, isHinted, agent, title, nickname, teammate, lead, project, directory, sessionId } = seen;
  const identity = { pane: pane.id, pid: process.pid, isHinted, agent, kind: agent.name, title, nickname };
  const wants = status === "asking" || status === "failed" ? wantsOf(agent, status, seen.screen) : undefined;
  const askerName = status === "asking" ? askerOn(agent, seen.screen) : undefined;
  const asker = all.find((other) => other.lead === pane.id && other.nickname === askerName)?.title;
  const mode = agent.entry.publishes === "claude-code" ? modeIn(footerOf(seen.screen)) : undefined;
  return {
    ...identity,
    teammate,
    lead,
    project,
    directory,
    sessionId,
    job: seen.job,
    mode,
    status,
    wants,
    asker,
    since,
  };
}

/**
 * The records, for a process other than the server. Only the server knows that a turn has ended unseen, so that is read
 * from its note.
 */
export function recordsOf(all: AgentStatus[]): AgentRecord[] {
  return mostUrgentFirst(all.map((seen) => {
    const noted = notedStatus(seen.pane, seen.process.pid);
    const atRest = seen.failed
      ? "failed"
      : noted?.status === "working" || noted?.status === "finished"
      ? "finished"
      : "idle";
    const status = seen.state === "asking" ? "asking" : seen.working ? "working" : atRest;
    return recordOf(seen, all, status, noted?.status === status ? noted.since : seen.since);
  }));
}

/** By status, and then longest wait first. */
export function mostUrgentFirst(records: AgentRecord[]): AgentRecord[] {
  return records.toSorted((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || a.since - b.since);
}

/** Moves each team's members up to the first of them. */
export function teamsTogether(records: AgentRecord[]): AgentRecord[] {
  return [...Map.groupBy(records, ({ lead, pane }) => lead ?? pane).values()].flat();
}

/** Such as "shop/tester wants to run `rm -f old.txt`", for an agent that needs the user. */
export function sentenceOf({ title, asker, status, wants }: AgentRecord): string {
  const who = asker ?? title;
  if (status === "finished") return `${who} has finished`;
  if (status === "failed") return wants ? `${who} failed: ${wants}` : `${who} has failed`;
  if (!wants) return `${who} needs you`;
  return wants.startsWith("to ") ? `${who} wants ${wants}` : `${who} asks: ${wants}`;
}

/** What it wants, in its own row of a list. A teammate's wish has to say whose it is. */
export function wantsLine(record: AgentRecord): string | undefined {
  return record.asker ? sentenceOf(record) : record.wants;
}
