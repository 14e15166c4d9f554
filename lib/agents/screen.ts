// An agent's screen, as text with the one fact about colour that matters: whether the text is faint, as hints are.
import { parseRuns, type Pen, type Run } from "../tmux/style/sgr.ts";

export interface ScreenRow {
  text: string;
  /** The same, with a space for each faint character. */
  bright: string;
}

export interface Screen {
  rows: ScreenRow[];
  cursorX: number;
  cursorY: number;
}

function isGrey(colour: string): boolean {
  const [code, mode, ...values] = colour.split(";").map(Number);
  if (code !== 38) return code === 90;
  if (mode === 5) return values[0] === 8 || (values[0] >= 236 && values[0] <= 250);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return high - low <= 24 && high >= 72 && high <= 192;
}

function isFaint({ attributes, fg }: Pen): boolean {
  return attributes.includes("2") || isGrey(fg);
}

function rowOf(runs: Run[]): ScreenRow {
  const text = runs.map((run) => run.text).join("");
  const bright = runs.map((run) => isFaint(run.pen) ? " ".repeat(run.text.length) : run.text).join("");
  return { text: text.trimEnd(), bright: bright.trimEnd() };
}

/** `rows` are as `capture-pane -e` gives them. */
export function parseScreen(rows: readonly string[], cursorX: number, cursorY: number): Screen {
  return { rows: parseRuns(rows).map(rowOf), cursorX, cursorY };
}

/** A row with a space for each character that is not faint. */
export function faintText({ text, bright }: ScreenRow): string {
  return text.replace(/\S/g, (character, at) => bright[at] === character ? " " : character).trimEnd();
}

/** The rows below the cursor. */
export function footerOf({ rows, cursorY }: Screen): string {
  return rows.slice(cursorY + 1).map(({ text }) => text).join("\n");
}
