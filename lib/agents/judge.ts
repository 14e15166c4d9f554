// An agent's state, as a pure function of its entry in the registry and of what can be seen of it.
// Any sign of a dialog outweighs any sign of work, which outweighs an empty box. So nothing is typed if signs conflict.
import type { PaneInfo } from "../connection/panes.ts";
import { type Box, CHOICE, CHOSEN, describesBox, EDGE, findBox } from "./box.ts";
import type { Published } from "./claude-code.ts";
import type { Detected } from "./detect.ts";
import type { Kind, Place, Rule } from "./kind.ts";
import { faintText, footerOf, type Screen } from "./screen.ts";

export const STATES = ["ready", "busy", "asking"] as const;
export type State = typeof STATES[number];

export interface Evidence {
  screen: Screen;
  title: string;
  /** The status that the agent itself publishes, if it does. */
  published?: string;
  /** What it says that it is waiting for. */
  waitingFor?: string;
}

export interface Verdict {
  state: State;
  /** Whether it is busy with a turn, and not with something else, such as the user's draft. */
  working: boolean;
  /** Its last turn ended in an error. It may be ready all the same. */
  failed?: boolean;
  /** Why it isn't ready, to follow the agent's name. */
  reason?: string;
  /** The name of the rule that decided. */
  rule: string;
}

/** Every relayed message ends in a line that starts so. Text that ended in `\`, `@word` or `$word` would swallow the Enter. */
export const CLOSING = "[END OF AI MESSAGE";
/** How many rows with text the places `above` and `bottom` take in. */
const NEAR = 4;

function asking(rule: string): Verdict {
  return { state: "asking", working: false, reason: "is asking its user something", rule };
}

/** With no reason, the agent is at work. */
export function busy(rule: string, reason?: string): Verdict {
  return { state: "busy", working: reason === undefined, reason: reason ?? "is busy", rule };
}

/** Whether the entry gives any way to tell one state from another. */
export function hasSigns(kind: Kind): boolean {
  return describesBox(kind) || kind.rules.length > 0 || kind.dialog !== undefined || kind.busy !== undefined;
}

/** Whether the entry gives a way to tell that the agent is at work. */
export function showsWork(kind: Kind): boolean {
  return kind.busy !== undefined || kind.rules.some(({ state, reason }) => state === "busy" && !reason);
}

/** The texts that a rule's pattern is tried on, for each place. */
function placesOf({ screen, title, published, waitingFor }: Evidence, box: Box): Record<Place, string[]> {
  const lines = screen.rows.map((row) => row.text);
  const hasText = (line: string): boolean => line !== "" && !EDGE.test(line);
  const hasBox = box.state !== "absent";
  const above = hasBox ? lines.slice(0, box.top).filter(hasText) : [];
  const cursorRow = lines[screen.cursorY] ?? "";
  const rowBefore = lines[screen.cursorY - 1] ?? "";
  return {
    title: [title],
    published: published === undefined ? [] : [published],
    waiting_for: [waitingFor ?? ""],
    status: above.filter((line) => !line.startsWith(" ")).slice(-1),
    above: above.slice(-NEAR),
    // A narrow pane breaks a long prompt in the middle of a word.
    cursor: [cursorRow, rowBefore + cursorRow],
    faint: hasBox ? screen.rows.slice(box.top, box.top + 1).map(faintText) : [],
    footer: hasBox ? lines.slice(screen.cursorY + 1).filter(hasText) : [],
    bottom: [lines.filter(hasText).slice(-NEAR).map((line) => line.trim()).join(" ")],
    screen: lines,
    text: [lines.join("\n")],
  };
}

function holds(rule: Rule, box: Box, places: Record<Place, string[]>): boolean {
  if (rule.box && !rule.box.includes(box.state)) return false;
  if (!rule.conditions.every(({ place, pattern }) => pattern.test(...places[place]))) return false;
  return !rule.unlessFooter?.test(...places.footer) && !rule.unlessText?.test(...places.text);
}

/** Whether the entry's `dialog` or `busy` matches a row, leaving out the rows that are plainly conversation. */
function showsSign(kind: Kind, sign: "dialog" | "busy", screen: Screen, box: Box): boolean {
  const lines = screen.rows.map((row) => row.text);
  const matches = kind[sign]?.matchEach(lines) ?? [];
  if (box.state === "absent" || !kind.prompt) return matches.includes(true);
  // Above a live input box, a sign's words can be in a relayed message, or in the agent's prose.
  const start = lines.slice(0, screen.cursorY).findLastIndex((line) => line.includes(CLOSING)) + 1;
  const isProse = (at: number): boolean => {
    const between = lines.slice(at, screen.cursorY);
    return sign === "dialog" && between.some((line) => EDGE.test(line)) && !between.some((line) => CHOICE.test(line));
  };
  return matches.some((isMatch, at) => isMatch && at >= start && !isProse(at));
}

export function judge(kind: Kind, evidence: Evidence): Verdict {
  const { screen } = evidence;
  const box = findBox(kind, screen);
  const places = placesOf(evidence, box);
  const firstRule = (state: Rule["state"]): Rule | undefined =>
    kind.rules.find((rule) => rule.state === state && holds(rule, box, places));

  // A view that the user has opened, such as the help, has the keys and the cursor of a dialog, and asks nothing.
  const view = firstRule("view");
  if (view?.reason) return busy(view.name, view.reason);
  const dialog = view ? undefined : firstRule("asking");
  if (dialog) return asking(dialog.name);
  if (!view && showsSign(kind, "dialog", screen, box)) return asking("dialog");
  const work = firstRule("busy");
  if (work) return busy(work.name, work.reason);
  if (showsSign(kind, "busy", screen, box)) return busy("busy");
  if (view) return busy(view.name, "shows a view that its user opened");

  const failed = firstRule("failed") !== undefined;
  if (box.state === "empty") {
    return { state: "ready", working: false, failed, rule: describesBox(kind) ? "empty-box" : "in-front" };
  }
  // An entry with no prompt can't tell a draft from a menu.
  const mayBeMenu = box.state === "absent" || !kind.prompt;
  if (mayBeMenu && places.screen.some((line) => CHOSEN.test(line))) return asking("menu");
  return box.state === "draft"
    ? { ...busy("draft", "has a draft in its input box"), failed }
    : busy("no-box", "shows no empty input box");
}

/** The screen's verdict, unless something else keeps input from reaching the agent. */
export function verdictOn(agent: Detected, pane: PaneInfo, screen: Screen, published?: Published): Verdict {
  if (!agent.process.active) return busy("stopped", "is stopped");
  if (pane.inMode) return busy("copy-mode", "is in copy mode");
  if (pane.inputOff) return busy("input-off", "has its input turned off");
  const { status, waitingFor } = published ?? {};
  const verdict = judge(agent.kind, { screen, title: pane.title, published: status, waitingFor });
  // Behind ssh the agent may have exited to a shell with a prompt like its own, where a message would run as commands.
  const mayBeShell = agent.isHinted && verdict.state === "ready" && footerOf(screen).trim() === "";
  return mayBeShell ? busy("no-footer", "shows nothing below its prompt, so that may be a shell's") : verdict;
}

/** Whether a dialog has opened since `before`, when `pasted` went into the input box. */
export function hasNewDialog(kind: Kind, before: Screen, now: Evidence, pasted: string): boolean {
  const { rows, cursorY } = now.screen;
  // The box shows the message itself, which may quote a dialog. While it does, the cursor is at the message's end.
  const squeeze = (text: string): string => text.replace(/[\s│┃]/g, "");
  const upToCursor = squeeze(rows.slice(0, cursorY + 1).map((row) => row.text).join(""));
  const showsMessage = upToCursor.endsWith(squeeze(pasted.slice(pasted.lastIndexOf("\n") + 1)));
  const blank = { rows: [], cursorX: 0, cursorY: 0 };
  // Enter is as unwelcome in a view as in a dialog.
  const withoutViews = { ...kind, rules: kind.rules.filter(({ state }) => state !== "view") };
  if (judge(withoutViews, showsMessage ? { ...now, screen: blank } : now).state === "asking") return true;

  const signsOn = (screen: Screen): string[] => {
    const lines = screen.rows.map((row) => row.text);
    const matches = kind.dialog?.matchEach(lines) ?? [];
    return lines.filter((line, at) => matches[at] || (hasSigns(kind) && CHOSEN.test(line)));
  };
  const added = signsOn(now.screen);
  for (const line of signsOn(before)) {
    if (added.includes(line)) added.splice(added.indexOf(line), 1);
  }
  return added.some((line) => !showsMessage || !squeeze(pasted).includes(squeeze(line)));
}
