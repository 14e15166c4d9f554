// One line that says what an agent is asking, or why it failed. Its transcript has that exactly, and its screen roughly.
import { CHOICE, CHOSEN } from "./box.ts";
import type { WantsEntry } from "./entry.ts";
import type { Kind } from "./kind.ts";
import type { Screen } from "./screen.ts";
import { shown } from "./text.ts";
import type { ToolCall } from "./turns.ts";

const LONGEST_WANTS = 2000;
/** A call is known by this many characters from the end of its text, since the start may have scrolled away. */
const SIGN_LENGTH = 40;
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

/** The rows of a dialog, without the conversation above it, where it has a top edge. */
function dialogRows(rows: string[]): string[] {
  const lastChoice = rows.findLastIndex((row) => CHOSEN.test(row));
  const top = rows.findLastIndex((row, at) => row.startsWith("▔▔") || (at < lastChoice && /^─{8,}$/.test(row)));
  return rows.slice(top + 1).filter((row) => row !== "");
}

/** The last question above the choices, for a dialog that the agent's entry has no pattern for. */
function lastQuestion(rows: string[]): string | undefined {
  const dialog = dialogRows(rows).slice(-DIALOG_ROWS);
  const end = dialog.findLastIndex((row) => !CHOICE.test(row) && /\w\S*\?( (?!for )|$)|^[A-Z].*:$/.test(row));
  if (end < 0) return undefined;
  let start = end;
  while (start > 0 && end - start + 1 < QUESTION_ROWS && /^[^\p{Lu}]/u.test(dialog[start])) start--;
  const question = /^\p{Lu}/u.test(dialog[start]) ? dialog.slice(start, end + 1).join(" ") : dialog[end];
  return question.replace(/\? .*/, "?");
}

/** An error in a transcript. */
export function failureIn(error: string): string {
  return shown(withoutJson(error).replace(/\s+/g, " "), LONGEST_WANTS);
}

/** What the call that a dialog is about wants. With no screen to go by, that is the first of them. */
export function wantsOfCalls(calls: ToolCall[], screen?: Screen): string | undefined {
  const squeezed = (text: string): string => text.replace(/[\s│┃]/g, "").toLowerCase();
  const shownText = screen && squeezed(dialogRows(bareRows(screen)).join(""));
  const fitting = calls.filter(({ sign }) => shownText?.includes(squeezed(sign).slice(-SIGN_LENGTH)) ?? true);
  // One command may be the start of another.
  const [call] = screen ? fitting.toSorted((a, b) => b.sign.length - a.sign.length) : fitting;
  return call && shown(call.wants.replaceAll("\n", " ⏎ "), LONGEST_WANTS);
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
