// An agent's status, from its verdicts so far and from where the user has looked.
import type { Verdict } from "./judge.ts";
import type { Status } from "./record.ts";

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
  /** Its last turn has ended, and the user has yet to look. */
  isUnread?: boolean;
  /** The user is looking at that, or has looked at its failure. */
  isSeen?: boolean;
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

/** Whether a turn has just come to its end. */
function hasEnded(history: History, { time, verdict }: Sighting): boolean {
  history.isInTurn ||= verdict.working;
  history.resting = history.isInTurn && !verdict.working && verdict.state !== "asking"
    ? history.resting ?? time
    : undefined;
  if (time - (history.resting ?? time) < STEADY) return false;
  history.isInTurn = false;
  return true;
}

function statusOf(history: History, { verdict }: Sighting): Status {
  if (verdict.state === "asking") return "asking";
  if (history.isInTurn) return "working";
  // A view or a draft can hide the error for a while.
  if (verdict.failed || (history.status === "failed" && verdict.state !== "ready")) return "failed";
  return history.isUnread ? "finished" : "idle";
}

/** Brings a history up to date. Gives the status that the user is to be told of, if there is news. */
export function advance(history: History, sighting: Sighting): Status | undefined {
  const former = history.status;
  const isEnd = hasEnded(history, sighting);
  history.isUnread = isEnd || (history.isUnread && !history.isInTurn);
  const status = statusOf(history, sighting);
  if (status !== "asking") history.question = undefined;
  const isNews = status === "asking"
    ? hasNewQuestion(history, sighting) || former !== status
    : isEnd || (status === "failed" && former !== status);

  const isSeenNow = sighting.isInSight && (status === "finished" || status === "failed");
  history.isSeen = isSeenNow || (history.isSeen && status === former && (status === "failed" || sighting.isInSight));
  if (isSeenNow || status === "failed") history.isUnread = false;
  history.status = status === "finished" && isSeenNow ? "idle" : status;
  // Being looked at changes nothing about the agent, so it has been idle since it finished.
  if (isNews || status !== former) history.since = Math.max(history.since + 1, sighting.since);
  return isNews ? status : undefined;
}
