// Each agent's status, from its states so far and from where the user has looked, and who is to announce a change.
import type { WezPane } from "../wezterm/listing.ts";
import { notedStatus, type StatusNote } from "./notes.ts";
import { type AgentRecord, needsUser, recordOf, type Status } from "./record.ts";
import type { AgentStatus } from "./tracker.ts";

/**
 * Who has yet to tell the user of an event. WezTerm doesn't say when another application is in front, so an event that
 * seems to be in sight goes to the Lua module, which knows.
 */
export type Announcer = "server" | "lua";

/** The longest that a change can have gone unseen. A state may be older than its status, as when a draft is sent. */
const LOOK_DELAY = 3000;

export interface Mark {
  record: AgentRecord;
  row: WezPane;
  /** It has failed, and the user has looked since. */
  isSeen: boolean;
  /** What is to be kept in its pane, for other processes and for the next server. */
  note: StatusNote;
  /** Whoever passes the news on clears it. */
  news: { due?: { event: Status; announcer: Announcer } };
}

interface History extends StatusNote {
  news: Mark["news"];
  isSeen: boolean;
  /** It has been at work, and has not been seen to rest since. */
  isInTurn: boolean;
  /** At the last look it seemed to rest. A screen that is half drawn seems so too, so it takes two looks. */
  mayHaveStopped: boolean;
  /** What its dialog asked at the last two looks, and when the user was last told. */
  question: { last?: string; told?: string };
}

/** `focused` are the panes that have the keyboard. */
function isInSight(row: WezPane, focused: WezPane[]): boolean {
  return focused.some((each) => each.pane_id === row.pane_id || (each.tab_id === row.tab_id && !each.is_zoomed));
}

/** An agent that an earlier server watched goes on from that server's note. */
function firstHistory({ pane, process, since }: AgentStatus): History {
  const noted = notedStatus(pane, process.pid) ?? { status: "idle", since, hadFocus: false };
  const isInTurn = noted.status === "working";
  return { ...noted, news: {}, isSeen: false, isInTurn, mayHaveStopped: false, question: {} };
}

/** The status, were the user not looking. */
function advance(history: History, seen: AgentStatus): Status {
  const hadStopped = history.mayHaveStopped;
  history.mayHaveStopped = seen.state !== "asking" && !seen.working;
  if (seen.state === "asking") return "asking";
  history.isInTurn ||= seen.working;
  if (seen.working || (history.isInTurn && !hadStopped)) return "working";
  const hasFinished = history.isInTurn || history.status === "finished";
  history.isInTurn = false;
  // A view or a draft can hide the error for a while.
  if (seen.failed || (history.status === "failed" && seen.state !== "ready")) return "failed";
  return hasFinished ? "finished" : "idle";
}

/**
 * Whether one dialog has given way to another between two looks. The new words must last for two looks, and differ by more
 * than their wrapping.
 */
function hasNewQuestion({ question }: History, { status, asker, wants }: AgentRecord): boolean {
  const now = status === "asking" && wants ? `${asker} ${wants}`.replace(/\s/g, "") : undefined;
  const isSteady = now === question.last;
  question.last = now;
  if (status !== "asking") question.told = undefined;
  question.told ??= now;
  if (now === undefined || !isSteady || now === question.told) return false;
  question.told = now;
  return true;
}

function announcerOf(
  event: Status,
  seen: AgentStatus,
  history: History,
  row: WezPane,
  focused: WezPane[],
): Announcer | undefined {
  // An agent that notifies does so only after its pane has had the focus, and never of an error.
  if (!needsUser(event) || (seen.agent.notifies && history.hadFocus && event !== "failed")) return undefined;
  // A pane beside the user's is easily overlooked, which matters only if it can't go on.
  const isNoticed = event === "finished"
    ? isInSight(row, focused)
    : focused.some((each) => each.pane_id === row.pane_id);
  return isNoticed ? "lua" : "server";
}

export class AttentionTracker {
  /** By pid. */
  #histories = new Map<number, History>();

  /** `rows` has the pane of every agent. `focus` gives the panes that have the keyboard, and costs a call to WezTerm. */
  async update(all: AgentStatus[], rows: Map<string, WezPane>, focus: () => Promise<WezPane[]>): Promise<Mark[]> {
    const histories = new Map<number, History>();
    const marks: Mark[] = [];
    for (const seen of all) {
      const row = rows.get(seen.pane.id)!;
      const history = this.#histories.get(seen.process.pid) ?? firstHistory(seen);
      const isFirst = !this.#histories.has(seen.process.pid);
      histories.set(seen.process.pid, history);

      const event = advance(history, seen);
      const awaitsFocus = seen.agent.notifies && !history.hadFocus && row.is_active;
      const focused = needsUser(event) || awaitsFocus ? await focus() : [];
      history.hadFocus ||= focused.some(({ pane_id }) => pane_id === row.pane_id);
      history.isSeen = event === "failed" && (history.isSeen || isInSight(row, focused));
      const status = event === "finished" && isInSight(row, focused) ? "idle" : event;

      const record = recordOf(seen, all, status, history.since);
      const isEvent = hasNewQuestion(history, record) || event !== history.status;
      // Being looked at changes nothing about the agent, so it has been idle since it finished.
      const wasOnlySeen = history.status === "finished" && status === "idle";
      if (isEvent && !wasOnlySeen) {
        history.since = record.since = isFirst ? seen.since : Math.max(seen.since, Date.now() - LOOK_DELAY);
      }
      if (isEvent) {
        const announcer = announcerOf(event, seen, history, row, focused);
        history.news.due = announcer && { event, announcer };
      } else if (wasOnlySeen) history.news.due = undefined;
      history.status = status;

      const { since, hadFocus, isSeen, news } = history;
      marks.push({ record, row, isSeen, note: { status, since, hadFocus }, news });
    }
    this.#histories = histories;
    return marks;
  }
}
