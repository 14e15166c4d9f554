// An agent's status, from its verdicts so far, its transcript, and where the user has looked. The screen and the status
// file say whether it is at work. The transcript says which turns have ended, however short they were, and how.
import type { Verdict } from "./judge.ts";
import type { Status } from "./record.ts";
import type { Conversation, Turn } from "./turns.ts";

/** A screen that is half drawn seems to be at rest, or to ask something else. So either has to last this long. */
const STEADY = 700;

/** What is remembered of an agent from look to look, and from one server to the next. Times are by `Date.now()`. */
export interface History {
  status: Status;
  since: number;
  /** It has been at work, and its turn has not been seen to end. */
  isInTurn?: boolean;
  /** Since when it has seemed to rest, in such a turn. */
  resting?: number;
  /** The turns that ended up to the first time have been dealt with. Up to the second, the screen has told of them. */
  settled: number;
  shown?: number;
  /** Its last turn has ended, and the user has yet to look. */
  isUnread?: boolean;
  /** The user is looking at that, or has looked at its failure. */
  isSeen?: boolean;
  /** Its transcript ends in an error. */
  isFailed?: boolean;
  /** The user wants no more of this failure or finish. */
  isDismissed?: boolean;
  /** A hash of what its dialog asks, since when, and the one that the user was last told of. */
  question?: { hash?: string; since: number; told?: string };
}

/** One look at an agent. */
export interface Sighting {
  time: number;
  verdict: Verdict;
  /** When its state began. */
  since: number;
  /** A hash of what its dialog asks. */
  question?: string;
  isInSight: boolean;
  conversation?: Pick<Conversation, "current" | "ended" | "isInterrupted">;
  /** It is a teammate, which reports to its lead and not to the user. */
  hasLead?: boolean;
  /** Another member of its team is at work. */
  isTeamAtWork?: boolean;
}

/** A question, or the end of a turn. */
export interface News {
  status: Status;
  turn?: Turn;
  /** The user is not to be told. */
  isQuiet: boolean;
}

/** Whether one dialog has given way to another between two looks. */
function hasNewQuestion(history: History, { time, question: hash }: Sighting): boolean {
  const question = history.question ??= { since: time };
  if (question.hash !== hash) Object.assign(question, { hash, since: time });
  question.told ??= hash;
  if (hash === undefined || hash === question.told || time - question.since < STEADY) return false;
  question.told = hash;
  return true;
}

function isForUser({ cause, error }: Turn, { hasLead, isTeamAtWork }: Sighting): boolean {
  return cause === "prompt" || error !== undefined || (cause === "delegated" && !hasLead && !isTeamAtWork);
}

/**
 * The ends that the transcript has. A prompt's turn and the automatic ones after it are one piece of work, which is over
 * when the agent rests or is given the next prompt.
 */
function endsInTranscript(history: History, sighting: Sighting, isAtRest: boolean): News[] {
  const { ended = [], current } = sighting.conversation ?? {};
  const news: News[] = [];
  let work: Turn[] = [];
  const turns = ended.filter((turn) => turn.ended > history.settled);
  for (const [at, turn] of turns.entries()) {
    work.push(turn);
    const next = turns[at + 1] ?? current;
    if (next?.cause !== "prompt" && !(isAtRest && at === turns.length - 1)) continue;
    const last = turn.error ? turn : work.findLast(({ cause }) => cause !== "routine") ?? turn;
    const isTold = last.ended <= (history.shown ?? 0) ||
      (last.error !== undefined && last.cause === "routine" && history.isFailed);
    const isQuiet = isTold || next?.wasQueued || !work.some((each) => isForUser(each, sighting));
    news.push({ status: last.error ? "failed" : "finished", turn: last, isQuiet });
    Object.assign(history, { settled: turn.ended, isFailed: last.error !== undefined, isInTurn: !isAtRest });
    work = [];
  }
  return news;
}

/** The end of a turn that no transcript has told of. */
function endOnScreen(history: History, sighting: Sighting, isAtRest: boolean): News[] {
  const { time, verdict, conversation, hasLead, isTeamAtWork } = sighting;
  history.resting = history.isInTurn && isAtRest ? history.resting ?? time : undefined;
  if (time - (history.resting ?? time) < STEADY) return [];
  Object.assign(history, { isInTurn: false, shown: time });
  const { current, isInterrupted = false } = conversation ?? {};
  const isQuiet = isInterrupted ||
    (current ? !isForUser(current, sighting) : hasLead === true && isTeamAtWork === true);
  return [{ status: verdict.failed ? "failed" : "finished", isQuiet: isQuiet && !verdict.failed }];
}

function statusOf(history: History, { verdict }: Sighting): Status {
  if (verdict.state === "asking") return "asking";
  if (history.isInTurn) return "working";
  if (history.isDismissed) return "idle";
  // A view or a draft can hide the error for a while.
  if (history.isFailed || verdict.failed || (history.status === "failed" && verdict.state !== "ready")) return "failed";
  return history.isUnread ? "finished" : "idle";
}

/** Brings a history up to date, and gives what has happened since the last look. */
export function advance(history: History, sighting: Sighting): News[] {
  const { verdict, conversation, isInSight } = sighting;
  const former = history.status;
  const isAtRest = !verdict.working && verdict.state !== "asking";
  history.isInTurn ||= verdict.working;
  const news = endsInTranscript(history, sighting, isAtRest);
  news.push(...endOnScreen(history, sighting, isAtRest));
  const isEnd = news.some(({ isQuiet }) => !isQuiet);
  // A monitor's event leaves a finish that the user has yet to read as it is.
  if (verdict.working && (conversation?.current?.cause ?? "prompt") === "prompt") {
    Object.assign(history, { isUnread: false, isFailed: false });
  }
  if (isEnd) Object.assign(history, { isUnread: !history.isInTurn, isDismissed: false });

  const status = statusOf(history, sighting);
  if (status !== "asking") history.question = undefined;
  const isNewQuestion = status === "asking" && (hasNewQuestion(history, sighting) || former !== status);
  const isNewFailure = status === "failed" && former !== status && news.length === 0 && !history.isFailed;
  if (isNewQuestion || isNewFailure) news.push({ status, isQuiet: false });

  const isSeenNow = isInSight && (status === "finished" || status === "failed");
  history.isSeen = isSeenNow || (history.isSeen && !isEnd && status === former && (status === "failed" || isInSight));
  if (isSeenNow || status === "failed") history.isUnread = false;
  history.status = status === "finished" && isSeenNow ? "idle" : status;
  // Being looked at changes nothing about the agent, so it has been idle since it finished.
  if (isEnd || isNewQuestion || status !== former) {
    history.since = Math.max(history.since + 1, sighting.since, news.at(-1)?.turn?.ended ?? 0);
  }
  return news;
}
