// Puts together an agent's record, from what the tracker has found and what it remembers.
import { shortHash } from "../os/bytes.ts";
import { isAlive } from "../os/processes.ts";
import { leadOf, modeIn } from "./claude-code.ts";
import type { State } from "./judge.ts";
import { noteOf } from "./notes.ts";
import { projectOf } from "./project.ts";
import type { WithAgent } from "./reading.ts";
import type { AgentEvent, AgentRecord } from "./record.ts";
import type { History, News } from "./status.ts";
import { shown, startOfText } from "./text.ts";
import type { Titled } from "./titles.ts";
import { failureIn, wantsOfCalls } from "./wants.ts";

const LONGEST_SAID = 2000;
const LONGEST_TOPIC = 200;

/** What outlasts a tracker, so that the next one goes on from there. It holds none of an agent's words. */
export interface Memory extends History, Titled {
  pane: string;
  pid: number;
  sessionId?: string;
  isMuted?: boolean;
  state?: State;
  stateSince: number;
}

/** Older versions don't record a team's lead. It is then any agent of the same kind, at best one in the same window. */
export function teamOf({ pane, agent }: WithAgent, present: WithAgent[]): Pick<AgentRecord, "lead" | "isOrphan"> {
  if (!agent.teammate) return { isOrphan: false };
  const leads = present.filter((other) => other.agent.kind === agent.kind && !other.agent.teammate);
  const pid = leadOf(agent.session.home, agent.teammate);
  const lead = leads.find((each) =>
    pid === undefined ? each.pane.window === pane.window : each.agent.process.pid === pid
  );
  return { lead: lead?.pane.id, isOrphan: pid === undefined ? leads.length === 0 : !isAlive(pid) };
}

type Words = Pick<AgentRecord, "topic" | "said" | "wants" | "asker">;

export function recordOf(
  { pane, agent }: WithAgent,
  memory: Memory,
  home: string,
): Omit<AgentRecord, keyof Words | "id" | "lead" | "isOrphan"> {
  const { kind, process: { pid }, argv, isHinted, teammate, session, reading } = agent;
  const { state, reason, rule } = reading!.verdict;
  const { status, since, stateSince, isSeen = false, isMuted = false } = memory;
  return {
    pane: pane.id,
    window: pane.window,
    session: pane.session,
    tty: pane.tty,
    pid,
    argv: shortHash(argv.join()),
    isHinted,
    kind: kind.name,
    label: kind.label,
    title: "",
    nickname: teammate?.name ?? noteOf(pane, "nickname", pid),
    isOpened: noteOf(pane, "opened", pid) === "yes",
    teammate,
    directory: session.directory,
    project: projectOf(session.directory, home),
    home: session.home,
    sessionId: session.id,
    transcript: session.path,
    hasTurns: session.hasTurns,
    hasUnreadableFiles: Boolean(kind.entry.publishes && !isHinted && memory.shown && !session.transcript?.isUnderstood),
    job: session.published?.job,
    mode: kind.entry.publishes === "claude-code" ? modeIn(reading!.footer) : undefined,
    ...{ state, reason, rule, stateSince, status, since, isSeen, isMuted },
  };
}

/** `team` are the others in its team. A teammate's dialog is shown in its lead's pane. */
export function wordsOf(
  { agent: { session, reading } }: WithAgent,
  { status, isFailed }: Memory,
  team: WithAgent[],
): Words {
  const { wants, asker, screen } = reading!;
  const { said, prompt, ended = [] } = session.transcript?.conversation ?? {};
  const askers = team.find(({ agent }) => asker && agent.teammate?.name === asker)?.agent.session ?? session;
  const calls = [...askers.transcript?.conversation.calls.values() ?? []];
  const error = isFailed ? ended.at(-1)?.error : undefined;
  // A relayed request starts with its header.
  const topic = session.title ?? prompt?.replace(/^\s*\[AI \w+ id=.*\]\s*/, "");
  return {
    topic: topic && shown(topic, LONGEST_TOPIC),
    said: said && startOfText(said, LONGEST_SAID),
    wants: status === "asking"
      ? wantsOfCalls(calls, screen) ?? wants
      : status === "failed"
      ? (error && failureIn(error)) ?? wants
      : undefined,
    asker,
  };
}

/** The record has the agent's last words, which may be later than those of the turn. */
export function eventOf(record: AgentRecord, { status, turn, isQuiet }: News): AgentEvent {
  const words = turn &&
    { said: turn.said && startOfText(turn.said, LONGEST_SAID), wants: turn.error && failureIn(turn.error) };
  // With no transcript, what it said is of some earlier turn.
  const onScreen = status === "finished" && !turn ? { said: undefined } : {};
  return { ...record, ...words, ...onScreen, status, turn, isQuiet: isQuiet || record.isMuted };
}
