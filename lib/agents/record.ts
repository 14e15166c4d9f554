// The one record that describes an agent, and the one order that the records are shown in.
import type { Teammate } from "./claude-code.ts";
import type { State } from "./judge.ts";
import { harmlessLine } from "./text.ts";

/** What an agent means for the user. The most urgent comes first. */
export const STATUSES = ["asking", "failed", "finished", "working", "idle"] as const;
export type Status = typeof STATUSES[number];

/** It is plain data, which the server sends to callers as JSON. Its times are by `Date.now()`. */
export interface AgentRecord {
  /** Such as "%3", with the ids of that pane's window and session, and its tty. */
  pane: string;
  window: string;
  session: string;
  tty: string;
  pid: number;
  /** A hash of its arguments. It changes when a wrapper that has the agent's name becomes the agent. */
  argv: string;
  /** The process is a program such as ssh, and the agent is behind it. */
  isHinted?: boolean;
  /** The name and the label of its entry in the registry. */
  kind: string;
  label: string;
  /** It is safe to show, as `wants` and `asker` are. */
  title: string;
  /** The one that the user gave it, or for a teammate its lead. */
  nickname?: string;
  /** Whether `relay start` opened it. */
  isOpened: boolean;
  teammate?: Teammate;
  /** The pane of a teammate's lead. */
  lead?: string;
  /** Whether it is a teammate whose lead has died. */
  isOrphan: boolean;
  /** Empty if it can't be seen. */
  directory: string;
  project?: string;
  sessionId?: string;
  /** The short id of a session that Claude Code's daemon holds. */
  job?: string;
  /** Claude Code's permission mode, while its screen shows that. */
  mode?: string;
  /** Whether it can take a message, why not, by which rule, and since when. */
  state: State;
  reason?: string;
  rule: string;
  stateSince: number;
  status: Status;
  since: number;
  /** It has finished or failed, and the user is looking at it or has looked. */
  isSeen: boolean;
  /** One line that says what it is asking, or why it failed. */
  wants?: string;
  /** The title of the teammate whose dialog it shows. */
  asker?: string;
}

/** Whether an agent with this status is waiting for the user. */
export function needsUser(status: Status): boolean {
  return STATUSES.indexOf(status) <= STATUSES.indexOf("finished");
}

/** By status, and then longest wait first. */
export function mostUrgentFirst(records: AgentRecord[]): AgentRecord[] {
  return records.toSorted((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || a.since - b.since);
}

/** The same, with each team's members moved up to the first of them. */
export function teamsTogether(records: AgentRecord[]): AgentRecord[] {
  return [...Map.groupBy(mostUrgentFirst(records), ({ lead, pane }) => lead ?? pane).values()].flat();
}

/** How a message names an agent, such as "reviewer in %3". */
export function describe({ nickname, kind, pane }: AgentRecord): string {
  return `${harmlessLine(nickname ?? kind)} in ${pane}`;
}

/** Such as "shop/tester wants to run `rm -f old.txt`", for an agent that needs the user. */
export function sentenceOf({ title, asker, status, wants }: AgentRecord): string {
  const who = asker ?? title;
  if (status === "finished") return `${who} has finished`;
  if (status === "failed") return wants ? `${who} failed: ${wants}` : `${who} has failed`;
  if (!wants) return `${who} needs you`;
  return wants.startsWith("to ") ? `${who} wants ${wants}` : `${who} asks: ${wants}`;
}

/** What it wants, in its own row of a list. A teammate's request has to say whose it is. */
export function wantsLine(record: AgentRecord): string | undefined {
  return record.asker ? sentenceOf(record) : record.wants;
}

/** An agent as `relay list --json` and the MCP server give it. */
export function listingOf(record: AgentRecord): Record<string, string | number | boolean | null | undefined> {
  const { pane, kind: name, label, directory, state, reason, nickname = null, title, rule, stateSince } = record;
  const times = { since: new Date(stateSince).toISOString(), seconds: Math.floor((Date.now() - stateSince) / 1000) };
  const notes = { opened: record.isOpened, orphan: record.isOrphan };
  return { pane, name, label, directory, state, reason, nickname, title, rule, ...times, ...notes };
}
