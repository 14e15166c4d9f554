// What each agent has to tell the user, from its states so far and from where the user has looked.
import type { WezPane } from "../../wezterm/listing.ts";
import type { MarkKind } from "../../wezterm/tab-mark.ts";
import { type AgentRecord, recordOf } from "../record.ts";
import type { AgentStatus } from "../roster.ts";
import { shown } from "../titles.ts";

export interface Mark {
  record: AgentRecord;
  row: WezPane;
  state: MarkKind | "idle";
  /** The agent's nickname, or else its kind. It is safe to show. */
  name: string;
  kind: string;
  /** The user has yet to be told of this state. Whoever tells them clears this. */
  news: { isDue: boolean };
}

interface History {
  state: Mark["state"];
  since: number;
  news: Mark["news"];
  /** It has been at work, and has not been seen to rest since. */
  isInTurn: boolean;
  /** At the last look it seemed to rest. A screen that is half drawn seems so too, so it takes two looks. */
  mayHaveStopped: boolean;
}

/** Gives the panes that have the keyboard. It costs a call to WezTerm. */
export type Focus = () => Promise<WezPane[]>;

async function isInSight(row: WezPane, focus: Focus): Promise<boolean> {
  return (await focus()).some((focused) =>
    focused.pane_id === row.pane_id || (focused.tab_id === row.tab_id && !focused.is_zoomed)
  );
}

async function nextState(history: History, status: AgentStatus, row: WezPane, focus: Focus): Promise<Mark["state"]> {
  const hadStopped = history.mayHaveStopped;
  history.mayHaveStopped = status.state !== "asking" && !status.working;
  if (status.state === "asking") return "asking";
  if (status.working) {
    history.isInTurn = true;
    return "working";
  }
  if (history.isInTurn && !hadStopped) return "working";
  const hasFinished = history.isInTurn || history.state === "finished";
  history.isInTurn = false;
  return hasFinished && !await isInSight(row, focus) ? "finished" : "idle";
}

export class AttentionTracker {
  /** By pid. */
  #histories = new Map<number, History>();

  /** `rows` has the pane of every status. */
  async update(statuses: AgentStatus[], rows: Map<string, WezPane>, focus: Focus): Promise<Mark[]> {
    const histories = new Map<number, History>();
    const marks: Mark[] = [];
    for (const status of statuses) {
      const { agent, nickname, pane, process } = status;
      const row = rows.get(pane.id)!;
      const history = this.#histories.get(process.pid) ??
        { state: "idle", since: status.since, news: { isDue: false }, isInTurn: false, mayHaveStopped: false };
      const state = await nextState(history, status, row, focus);
      if (state !== history.state) {
        const needsTelling = (state === "asking" || state === "finished") && !agent.notifies;
        history.news.isDue = needsTelling && !(await focus()).some(({ pane_id }) => pane_id === row.pane_id);
        history.state = state;
        history.since = Date.now();
      }
      histories.set(process.pid, history);
      const record = recordOf(status, state, history.since);
      marks.push({ record, row, state, name: shown(nickname ?? agent.name), kind: agent.name, news: history.news });
    }
    this.#histories = histories;
    return marks;
  }
}
