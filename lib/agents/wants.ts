// Reads from an agent's screen one line that says what it is asking, or why it failed.
import { CHOICE } from "./box.ts";
import type { WantsEntry } from "./entry.ts";
import type { Kind } from "./kind.ts";
import type { Screen } from "./screen.ts";
import { shown } from "./text.ts";

const LONGEST_WANTS = 200;
/** How many rows with text, from the end of the screen, a dialog's question may be among. */
const DIALOG_ROWS = 20;
/** A question that is wrapped takes at most this many rows. */
const QUESTION_ROWS = 4;

/** The rows without their indents, or the frames and scroll bars at their sides. */
function bareRows({ rows }: Screen): string[] {
  return rows.map(({ text }) => text.replace(/^[\s│┃]+/, "").replace(/(?<![\s│┃])[\s│┃]+$/, ""));
}

/** An API's error often comes as JSON, wrapped anywhere, of which only the message is worth showing. */
function withoutJson(error: string): string {
  const json = error.slice(Math.max(0, error.indexOf('{"')));
  const message = /"message": ?"((?:[^"\\]|\\.)+)"/s;
  return json.match(message)?.[1] ?? json.replaceAll("\n", "").match(message)?.[1] ?? error;
}

/** The last question above the choices, for a dialog that the agent's entry has no pattern for. */
function lastQuestion(rows: string[]): string | undefined {
  // A dialog that lies over the conversation has this line for its top edge.
  const top = rows.findLastIndex((row) => row.startsWith("▔▔"));
  const dialog = rows.slice(top + 1).filter((row) => row !== "").slice(-DIALOG_ROWS);
  const end = dialog.findLastIndex((row) => !CHOICE.test(row) && /\w\S*\?( (?!for )|$)|^[A-Z].*:$/.test(row));
  if (end < 0) return undefined;
  let start = end;
  while (start > 0 && end - start + 1 < QUESTION_ROWS && /^[^\p{Lu}]/u.test(dialog[start])) start--;
  const question = /^\p{Lu}/u.test(dialog[start]) ? dialog.slice(start, end + 1).join(" ") : dialog[end];
  return question.replace(/\? .*/, "?");
}

/** It is safe to show. Rows are joined with spaces, so a word that the agent has wrapped comes out as two. */
export function wantsOf(kind: Kind, state: WantsEntry["state"], screen: Screen): string | undefined {
  const rows = bareRows(screen);
  const text = rows.join("\n");
  let line: string | undefined;
  for (const { pattern, say } of kind.wants.filter((each) => each.state === state)) {
    const match = pattern.lastMatch(text);
    line = match && say.replace(/\$(\d)/g, (_, group) => match[group]?.trim() ?? "");
    if (line) break;
  }
  line = state === "failed" ? line && withoutJson(line) : line || lastQuestion(rows);
  return line ? shown(line.replace(/\s+/g, " "), LONGEST_WANTS) : undefined;
}

/** The name of the teammate whose dialog this is, if the dialog says. */
export function askerOn(kind: Kind, screen: Screen): string | undefined {
  return kind.asker?.lastMatch(bareRows(screen).join("\n"))?.[1];
}
