// An agent's screen, as text with the one fact about colour that matters: whether the text is faint, as hints are.
import { ESCAPE } from "../mux/screen.ts";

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

function isGrey([mode, ...values]: number[]): boolean {
  if (mode === 5) return values[0] === 8 || (values[0] >= 236 && values[0] <= 250);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return high - low <= 24 && high >= 72 && high <= 192;
}

/** `rows` are as `capture-pane -e` gives them, where attributes carry on from row to row. */
export function parseScreen(rows: string[], cursorX: number, cursorY: number): Screen {
  let [dim, grey] = [false, false];
  const apply = (codes: number[]): void => {
    while (codes.length > 0) {
      const code = codes.shift()!;
      const colour = [38, 48, 58].includes(code) ? codes.splice(0, codes[0] === 5 ? 2 : 4) : [];
      if (code === 0 || code === 2 || code === 22) dim = code === 2;
      if (code === 0 || (code >= 30 && code <= 39) || (code >= 90 && code <= 97)) {
        grey = code === 90 || (code === 38 && isGrey(colour));
      }
    }
  };
  const parseRow = (escaped: string): ScreenRow => {
    const row = { text: "", bright: "" };
    for (const [i, part] of escaped.split(new RegExp(`(${ESCAPE.source})`)).entries()) {
      if (i % 2 === 0) {
        row.text += part;
        row.bright += dim || grey ? " ".repeat(part.length) : part;
      } else if (part.endsWith("m")) apply(part.slice(2, -1).split(";").map((code) => parseInt(code) || 0));
    }
    return { text: row.text.trimEnd(), bright: row.bright.trimEnd() };
  };
  return { rows: rows.map(parseRow), cursorX, cursorY };
}
