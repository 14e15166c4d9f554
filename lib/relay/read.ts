// What an agent said last, whole.
import type { AgentList } from "../agents/list.ts";
import { type AgentRecord, sentenceOf } from "../agents/record.ts";
import { MOST_AT_ONCE, Transcript } from "../agents/transcript.ts";
import { DIALECTS } from "../agents/turns.ts";
import { readLines } from "../connection/panes.ts";
import { Failure } from "../os/failure.ts";
import { findKind } from "./names.ts";

/** An agent that has no transcript has its screen read instead, and `notice` is told of that. */
export async function readAgent(
  list: AgentList,
  agent: AgentRecord,
  notice?: (text: string) => void,
): Promise<{ text: string; source: "transcript" | "screen" }> {
  const dialect = DIALECTS[findKind(list, agent.kind).entry.publishes ?? ""];
  const transcript = agent.transcript && dialect ? new Transcript(agent.transcript, dialect, MOST_AT_ONCE) : undefined;
  transcript?.update();
  if (transcript?.isUnderstood || agent.pane === "") {
    const text = transcript?.conversation.said;
    if (text === undefined) {
      throw new Failure(`${agent.title} has given no answer yet${agent.wants ? `: ${agent.wants}` : ""}`);
    }
    if (agent.status === "failed") notice?.(`this is an earlier answer, since ${sentenceOf(agent)}`);
    if (agent.status === "working" || agent.status === "asking") {
      notice?.(`this is an earlier answer, since ${agent.title} is ${agent.status}`);
    }
    return { text, source: "transcript" };
  }
  notice?.(`${agent.title} has no transcript that can be read, so this is its screen`);
  return { text: (await readLines(list.connection, agent.pane, 0)).replace(/ +$/gm, "").trimEnd(), source: "screen" };
}
