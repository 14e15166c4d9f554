// What each agent is called: its nickname, else its session's name, else its project. A teammate is "LEAD/NAME". An agent
// whose title is taken gets ":KIND" after it, or else ":N", where N is the number of its pane.
import { shortHash } from "../os/bytes.ts";
import type { AgentRecord } from "./record.ts";
import { shown } from "./text.ts";

/** An agent keeps its title until what that was made from, the names that the user gave, has changed. */
export interface Titled {
  title?: string;
  madeFrom?: string;
}

interface Untitled {
  record: AgentRecord;
  /** The name that the user gave its session. */
  name?: string;
  memory: Titled;
}

/** The three titles that an agent may have, plainest first. */
export function possibleTitles(plain: string, { kind, pane, id }: AgentRecord): string[] {
  return [plain, `${plain}:${kind}`, `${plain}:${pane.slice(1) || id}`];
}

/** Sets the title of each record. No two are the same, even in another case. */
export function giveTitles(all: Untitled[]): void {
  // A teammate's title starts with its lead's.
  for (
    const { record, name, memory } of all.toSorted((a, b) => Number(!b.record.teammate) - Number(!a.record.teammate))
  ) {
    const lead = all.find((each) => each.record.pane === record.lead)?.record.title;
    const madeFrom = shortHash(`${lead} ${record.nickname} ${name}`);
    const hasLostLead = record.teammate && lead === undefined && memory.title !== undefined;
    if (memory.madeFrom !== madeFrom && !hasLostLead) {
      const own = shown(record.nickname ?? name ?? record.project ?? record.kind);
      const team = record.teammate && (lead ?? (record.project && shown(record.project)));
      const [plain, byKind, byPane] = possibleTitles(team ? `${team}/${own}` : own, record);
      const holderOf = (title: string): AgentRecord | undefined =>
        all.find((other) => other.record !== record && other.memory.title?.toLowerCase() === title.toLowerCase())
          ?.record;
      const rival = holderOf(plain);
      memory.title = !rival ? plain : rival.kind === record.kind || holderOf(byKind) ? byPane : byKind;
      // An agent that is still starting may yet move into a worktree.
      memory.madeFrom = record.rule === "no-box" ? undefined : madeFrom;
    }
    record.title = memory.title!;
  }
}
