// A pane's text. Row 0 is the top of the screen, and the scrollback's rows are negative.
import { isShell } from "../os/argv.ts";
import { characterWidth, textWidth } from "../os/text.ts";
import { isLineBuffered } from "../os/tty.ts";
import type { WezTerm } from "../wezterm/cli.ts";
import type { Pane } from "./model/state.ts";

/** Further than any scrollback or screen reaches. WezTerm stops at the ends. */
const FARTHEST = 2 ** 30;
/** Output that arrives between two readings of a pane makes them disagree. */
const READINGS = 3;

/** The escape sequences that `get-text --escapes` writes. */
export const ESCAPE = /\x1b(?:\[[\d;:]*[A-Za-z]|\([B0]|\][^\x07\x1b]*(?:\x07|\x1b\\))/g;

/** Rows `first` to `last` of a pane that is `width` cells wide. */
export interface Area {
  pane: Pick<Pane, "wez">;
  first: number;
  last: number;
  width: number;
}

export interface Row {
  text: string;
  /** Its line goes on in the next row. */
  wrapped: boolean;
}

/** `first` must not be below the screen: WezTerm would give the whole screen. */
export async function readRows(
  wezterm: WezTerm,
  pane: Pick<Pane, "wez">,
  first: number,
  last: number,
  escapes: boolean = false,
): Promise<string[]> {
  const text = await wezterm.text(pane.wez!, Math.max(first, -FARTHEST), Math.min(last, FARTHEST), escapes);
  return text.split(escapes ? "\r\n" : "\n").slice(0, -1);
}

/** Rows with their escapes. WezTerm writes the coloured spaces that end a row as an erasure, so the plain text counts them. */
export async function readStyled(wezterm: WezTerm, { pane, first, last, width }: Area): Promise<string[]> {
  const rows = await readRows(wezterm, pane, first, last, true);
  const plain = rows.some((row) => row.includes("\x1b[K")) ? await readRows(wezterm, pane, first, last) : [];
  return rows.map((row, i) => {
    const [text, whole = ""] = [row.replace(ESCAPE, ""), plain[i]];
    const wereWritten = whole.trimEnd() === text.trimEnd() && textWidth(whole) < width;
    return row.replace("\x1b[K", wereWritten ? whole.slice(text.length) : "");
  });
}

/** WezTerm marks a wrapped row in the attributes of its last cell, so `--escapes` resets them just before that cell. */
function hasWrapMark(escaped: string, width: number): boolean {
  const at = escaped.lastIndexOf("\x1b(B\x1b[0");
  if (at < 0) return false;
  const tail = escaped.slice(at).replace(ESCAPE, "");
  return tail !== "" && textWidth(tail) <= 2 && textWidth(escaped.replace(ESCAPE, "")) >= width &&
    [...new Intl.Segmenter().segment(tail)].length === 1;
}

/**
 * Whether the row at an index goes on in the next. WezTerm loses the mark after a wide character, so a full row that ends
 * in one is taken to go on, unless the next row is empty.
 */
export function isWrapped(escaped: string[], at: number, width: number): boolean {
  const [text, next] = [escaped[at], escaped[at + 1]].map((row) => row?.replace(ESCAPE, ""));
  const endsWide = characterWidth([...text].at(-1) ?? " ") === 2 && textWidth(text) >= width;
  return endsWide ? Boolean(next?.trim()) : hasWrapMark(escaped[at], width);
}

/** Rows with their trailing spaces, which only the plain text has, and their wrapping, which only the escapes show. */
export async function readWrapped(wezterm: WezTerm, { pane, first, last, width }: Area): Promise<Row[]> {
  const isFull = (text: string): boolean => 2 * text.length >= width && textWidth(text) >= width;
  // WezTerm erases by filling a row with spaces, which nobody wrote.
  const rowOf = (text: string, wrapped: boolean): Row => ({
    text: isFull(text) && !wrapped ? text.replace(/(?<! ) +$/, "") : text,
    wrapped,
  });
  for (let reading = 1;; reading++) {
    const plain = await readRows(wezterm, pane, first, last);
    if (reading > READINGS || !plain.some(isFull)) {
      return plain.map((text) => rowOf(text, isFull(text) && !text.endsWith("  ")));
    }
    const escaped = await readRows(wezterm, pane, first, last, true);
    if (plain.every((text, i) => !isFull(text) || escaped[i]?.replace(ESCAPE, "").trimEnd() === text.trimEnd())) {
      return plain.map((text, i) => rowOf(text, isFull(text) && isWrapped(escaped, i, width)));
    }
  }
}

/**
 * WezTerm doesn't say which screen a pane is on. But the alternate screen has no scrollback, and neither a shell nor a
 * program that reads whole lines uses it. `program` is the name of the one in front.
 */
export async function isOnMainScreen(
  wezterm: WezTerm,
  pane: Pick<Pane, "wez" | "tty">,
  program: string,
): Promise<boolean> {
  if (pane.tty && (isShell(program) || isLineBuffered(pane.tty))) return true;
  return (await wezterm.measure(pane.wez!)).history > 0;
}
