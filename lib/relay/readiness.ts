// Whether it is safe to type to an agent, judged from its screen by the signs in its registry entry.
import type { Agent } from "./agent.ts";
import { CLOSING } from "./envelope.ts";
import type { Screen, ScreenRow } from "./screen.ts";

export interface Readiness {
  state: "ready" | "busy" | "asking";
  /** Why it isn't ready, to follow the agent's name. */
  reason?: string;
}

const ASKING: Readiness = { state: "asking", reason: "is asking its user something" };
const CHOICE = /^[\s│]*(?:[❯›●>]\s*)?\d+\.\s/;
const CHOSEN = /^[\s│]*[❯›●>]\s*\d+\.\s/;
const RULE = /^\s*[╭┌]?[─▄▀]{8}/;

export function hasSigns(agent: Agent): boolean {
  return [agent.dialog, agent.busy, agent.prompt, agent.emptyColumn].some((sign) => sign !== undefined);
}

/** Whether a row has text of the user's from a column on. A hint is faint, or is the entry's placeholder. */
function isWritten(agent: Agent, row: ScreenRow, column: number): boolean {
  const rest = (text: string): string => text.slice(column).replace(/[\s│]+$/, "");
  if (agent.placeholder?.test(rest(row.text).trim())) return false;
  // An agent that draws its own cursor draws it on the hint's first character.
  return rest(row.bright).slice(rest(row.text).length > 1 && rest(row.bright).length === 1 ? 1 : 0) !== "";
}

function inputBox(agent: Agent, { rows, cursorX, cursorY }: Screen): "empty" | "draft" | "absent" {
  const { prompt, emptyColumn } = agent;
  const [row = { text: "", bright: "" }, below] = rows.slice(cursorY);
  if (prompt && !prompt.test(row.text)) return "absent";
  if (emptyColumn === undefined && !prompt) return "empty";
  if (cursorX !== (emptyColumn ?? cursorX) || isWritten(agent, row, cursorX)) return "draft";
  // The cursor may be at the start of a draft whose first line is empty.
  const goesOn = prompt && below && /^[\s│]*$/.test(below.text.slice(0, cursorX)) &&
    /\S/.test(below.text[cursorX] ?? "");
  return goesOn && isWritten(agent, below, cursorX) ? "draft" : "empty";
}

export function judge(agent: Agent, screen: Screen): Readiness {
  const box = inputBox(agent, screen);
  const lines = screen.rows.map((row) => row.text);
  const isLive = box !== "absent" && agent.prompt !== undefined;
  // Above a live input box, a sign's words can be history: a relayed message that quotes them, or the agent's prose.
  const start = isLive ? lines.slice(0, screen.cursorY).findLastIndex((line) => line.includes(CLOSING)) + 1 : 0;
  const isProse = (at: number): boolean => {
    const between = lines.slice(at, screen.cursorY);
    return isLive && between.some((line) => RULE.test(line)) && !between.some((line) => CHOICE.test(line));
  };
  if (lines.some((line, at) => at >= start && agent.dialog?.test(line) && !isProse(at))) return ASKING;
  if (lines.slice(start).some((line) => agent.busy?.test(line))) return { state: "busy", reason: "is busy" };
  if (box === "empty") return { state: "ready" };
  if (lines.some((line) => CHOSEN.test(line))) return ASKING;
  return { state: "busy", reason: box === "draft" ? "has a draft in its input box" : "shows no empty input box" };
}

/** Whether a dialog has opened since `before`, when `pasted` went into the input box. */
export function hasNewDialog(agent: Agent, before: Screen, now: Screen, pasted: string): boolean {
  const isSign = (line: string): boolean => agent.dialog?.test(line) || (hasSigns(agent) && CHOSEN.test(line));
  const signs = (rows: ScreenRow[]): string[] => rows.map((row) => row.text).filter(isSign);
  // The box shows the message itself, which may quote a dialog. While it does, the cursor is at the message's end.
  const squeeze = (text: string): string => text.replace(/[\s│]/g, "");
  const upToCursor = squeeze(now.rows.slice(0, now.cursorY + 1).map((row) => row.text).join(""));
  const showsMessage = upToCursor.endsWith(squeeze(pasted.slice(pasted.lastIndexOf(CLOSING))));
  const old = signs(before.rows);
  return signs(now.rows).some((line) => {
    if (old.includes(line)) return !old.splice(old.indexOf(line), 1);
    return !(showsMessage && squeeze(pasted).includes(squeeze(line)));
  });
}
