// The one record that describes an agent, and the one order that the records are shown in.
import type { Teammate } from "./claude-code.ts";
import type { State } from "./judge.ts";
import { branchOf } from "./project.ts";
import { firstWords, harmlessLine, masked } from "./text.ts";
import type { Turn } from "./turns.ts";

/** What an agent means for the user. The most urgent comes first. */
export const STATUSES = ["asking", "failed", "finished", "working", "idle"] as const;
export type Status = typeof STATUSES[number];

/** It is plain data, which the server sends to callers as JSON. Its times are by `Date.now()`. */
export interface AgentRecord {
  /** It lasts as long as the agent does. */
  id: string;
  /** Such as "%3", with that pane's window, session and tty. All are empty for a session that runs in the background. */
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
  /** It is safe to show, as `topic`, `wants`, `said` and `asker` are. */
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
  /** The folder of its sessions, its own session's id, and that one's transcript. */
  home?: string;
  sessionId?: string;
  transcript?: string;
  /** Whether its turns can be read from a transcript, once there is one. */
  hasTurns: boolean;
  /** It has had a turn, and its files told nothing of that. */
  hasUnreadableFiles: boolean;
  /** The session's own title, or else its last prompt. */
  topic?: string;
  /** The start of its last answer. */
  said?: string;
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
  /** It gets no mark, notification or jump. */
  isMuted: boolean;
  /** One line that says what it is asking, or why it failed. */
  wants?: string;
  /** The title of the teammate whose dialog it shows. */
  asker?: string;
}

/** A question, a failure or a finish, with the agent's record at that moment. */
export interface AgentEvent extends AgentRecord {
  /** The user is not to be told. */
  isQuiet: boolean;
  /** The turn that has ended, if a transcript told of it. */
  turn?: Turn;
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
  return [...Map.groupBy(mostUrgentFirst(records), ({ lead, pane, id }) => lead ?? (pane || id)).values()].flat();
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

/** The start of what a finished agent said. */
export function saidLine({ status, said }: AgentRecord): string | undefined {
  return status === "finished" && said ? firstWords(said) : undefined;
}

/** A record for outside the terminal, where others may see it. The agent's words are masked, or are left out. */
export function discreet(record: AgentRecord, withWords: boolean): AgentRecord {
  const [wants, said, topic] = [record.wants, record.said, record.topic].map((text) =>
    withWords && text ? masked(text) : undefined
  );
  return { ...record, wants, said, topic };
}

/** An agent as `inbox --json` and the user's command give it. */
export function rowOf(record: AgentRecord, home: string): Record<string, string | boolean | null> {
  const { pane, title, kind, status, directory, said = null, topic = null, isMuted: muted } = record;
  const [wants = null, branch = null] = [wantsLine(record), branchOf(directory, home)];
  const since = new Date(record.since).toISOString();
  return { pane: pane || null, title, kind, status, wants, said, topic, directory, branch, since, muted };
}

/** An agent as `relay list --json` and the MCP server give it. */
export function listingOf(record: AgentRecord): Record<string, string | number | boolean | null | undefined> {
  const { pane, kind: name, label, directory, state, reason, nickname = null, title, rule, stateSince } = record;
  const times = { since: new Date(stateSince).toISOString(), seconds: Math.floor((Date.now() - stateSince) / 1000) };
  const notes = { opened: record.isOpened, orphan: record.isOrphan };
  return { pane, name, label, directory, state, reason, nickname, title, rule, ...times, ...notes };
}
