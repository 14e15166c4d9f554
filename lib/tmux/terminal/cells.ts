// A pane's rows as cells, from what `wezterm cli get-text --escapes` prints.
import { ESCAPE } from "../../mux/screen.ts";
import { textWidth } from "../../os/text.ts";
import { parseRuns, type Pen } from "../style/sgr.ts";

/** One column of one row. A wide character's second cell has no text. */
export interface Cell {
  text: string;
  /** The SGR codes that it is drawn with, such as "1;31". Empty for the terminal's own colours. */
  style: string;
}

export const BLANK: Cell = { text: " ", style: "" };

/** WezTerm writes this in place of the coloured spaces that end a row, however many they are. */
const ERASE = "\x1b[K";
/** Text in which each character is a cell of its own. Splitting any other into graphemes is much slower. */
const SIMPLE = /^[\x20-\x7e\u2500-\u259f]*$/;

function styleOf({ attributes, fg, bg }: Pen): string {
  // sgr.ts has tmux's own spelling of an overline.
  const codes = [...attributes.map((code) => code === "5:3" ? "53" : code), fg, bg];
  return codes.filter((code) => code !== "39" && code !== "49").join(";");
}

function cellsOf(text: string, style: string): Cell[] {
  if (SIMPLE.test(text)) return Array.from(text, (character) => ({ text: character, style }));
  // A control character would be a command to the terminal that shows it.
  const graphemes = [...new Intl.Segmenter().segment(text.replace(/\p{Cc}|\p{Cs}/gu, "\ufffd"))];
  return graphemes.flatMap(({ segment }) => {
    const width = textWidth(segment);
    const cell = { text: segment, style };
    return width === 0 ? [] : width === 1 ? [cell] : [cell, { text: "", style }];
  });
}

function isEmpty(row: string): boolean {
  return row.replace(ESCAPE, "") === "";
}

/**
 * WezTerm leaves out the spaces that end a row, and in a row of nothing else it leaves out their colours too. So where
 * a row is erased in colour, or is empty after a coloured one, only the plain text can tell what is there.
 */
export function needsPlainText(escaped: readonly string[]): boolean {
  const isInDoubt = (row: string, at: number): boolean =>
    row === "" && escaped.slice(at).some((later) => !isEmpty(later));
  const runs = parseRuns(escaped.map((row, at) => isInDoubt(row, at) ? " " : row));
  return escaped.some((row, at) => row.includes(ERASE) || (isInDoubt(row, at) && styleOf(runs[at][0].pen) !== ""));
}

/** `plain` is the same rows without escapes, if `needsPlainText`. */
export function parseCells(escaped: readonly string[], plain: readonly string[] = []): Cell[][] {
  const whole = escaped.map((row, at) => {
    const spaces = plain[at]?.slice(row.replace(ESCAPE, "").length).replace(/[^ ].*/s, "") ?? "";
    if (row.includes(ERASE)) return row.replace(ERASE, spaces);
    return row === "" && spaces !== "" ? "\x1b[0m" : row;
  });
  return parseRuns(whole).map((runs) => runs.flatMap(({ text, pen }) => cellsOf(text, styleOf(pen))));
}
