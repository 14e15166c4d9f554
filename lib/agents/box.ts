// Finds an agent's input box on its screen, starting from the cursor.
import type { Kind } from "./kind.ts";
import type { Screen, ScreenRow } from "./screen.ts";

/** A row of a numbered menu, and the one of them that is selected. */
export const CHOICE = /^[\s│]*(?:[❯›●>]\s*)?\d+\.\s/;
export const CHOSEN = /^[\s│]*[❯›●>]\s*\d+\.\s/;
/** A line drawn across the screen, as the edge of a box is. */
export const EDGE = /^\s*[╭┌]?[─▄▀]{8}/;

const BLANK = /^[\s│┃]*$/;
/** Text beyond a gap this wide is in a side panel. */
const SIDE_PANEL = /\s{16}.*/;
const NO_ROW: ScreenRow = { text: "", bright: "" };

export interface Box {
  state: "empty" | "draft" | "absent";
  /** The row of its prompt. */
  top: number;
}

function textFrom(text: string, column: number): string {
  return text.slice(column).replace(SIDE_PANEL, "").replace(/[\s│]+$/, "");
}

function isPlaceholder(kind: Kind, row: ScreenRow, column: number): boolean {
  return kind.placeholder?.test(textFrom(row.text, column).trim()) ?? false;
}

/** Whether a row has text of the user's from a column on. A hint is faint, or is the entry's placeholder. */
function isWritten(kind: Kind, row: ScreenRow, column: number): boolean {
  if (isPlaceholder(kind, row, column)) return false;
  const text = textFrom(row.text, column);
  const bright = row.bright.slice(column, column + text.length).trimEnd();
  // An agent that draws its own cursor draws it on the hint's first character.
  const isOnlyCursor = text.length > 1 && bright.length === 1;
  return bright !== "" && !isOnlyCursor;
}

/** The cursor's row if it has the prompt, or else the row where the draft that holds the cursor starts. */
function promptRow({ prompt, emptyColumn }: Kind, { rows, cursorX, cursorY }: Screen): number | undefined {
  if (!prompt || prompt.test(rows[cursorY]?.text ?? "")) return cursorY;
  if (!emptyColumn || cursorX < emptyColumn) return undefined;
  const top = rows.slice(0, cursorY + 1).findLastIndex((row) => !BLANK.test(row.text.slice(0, emptyColumn)));
  // A menu that is indented as a draft is can come straight after a prompt in the conversation.
  const crossesMenu = rows.slice(top + 1, cursorY + 1).some((row) => CHOSEN.test(row.text));
  return top >= 0 && prompt.test(rows[top].text) && !crossesMenu ? top : undefined;
}

/** A menu marks its selected row as a prompt is marked. A draft that is a numbered list has the box's edge above it. */
function isMenu({ rows }: Screen, top: number): boolean {
  const hasOtherChoice = rows.some((row, at) => at !== top && Math.abs(at - top) <= 4 && CHOICE.test(row.text));
  return CHOSEN.test(rows[top]?.text ?? "") && hasOtherChoice && !EDGE.test(rows[top - 1]?.text ?? "");
}

/** Where each row of the box has the prompt, the cursor can be at the start of an empty row below some text. */
function isWrittenAbove(kind: Kind, { rows, cursorX, cursorY }: Screen): boolean {
  for (const row of rows.slice(0, cursorY).reverse()) {
    if (!kind.before_cursor?.test(row.text.padEnd(cursorX).slice(0, cursorX))) return false;
    if (isWritten(kind, row, cursorX)) return true;
  }
  return false;
}

function hasDraft(kind: Kind, screen: Screen): boolean {
  const { rows, cursorX, cursorY } = screen;
  const [row = NO_ROW, below = NO_ROW] = rows.slice(cursorY);
  if (kind.emptyColumn !== undefined && cursorX !== kind.emptyColumn) return true;
  if (kind.before_cursor && !kind.before_cursor.test(row.text.padEnd(cursorX).slice(0, cursorX))) return true;
  if (isWritten(kind, row, cursorX) || isWrittenAbove(kind, screen)) return true;
  // The cursor may be at the start of a draft whose first line is empty. A placeholder may go on below too.
  const goesOn = BLANK.test(below.text.slice(0, cursorX)) && /\S/.test(below.text[cursorX] ?? "");
  return kind.prompt !== undefined && goesOn && !isPlaceholder(kind, row, cursorX) &&
    isWritten(kind, below, cursorX);
}

/** Whether the entry says what the input box looks like. */
export function describesBox(kind: Kind): boolean {
  return [kind.prompt, kind.emptyColumn, kind.before_cursor].some((sign) => sign !== undefined);
}

/** The box of an agent whose entry doesn't describe one counts as empty. */
export function findBox(kind: Kind, screen: Screen): Box {
  if (!describesBox(kind)) return { state: "empty", top: screen.cursorY };
  const top = promptRow(kind, screen);
  if (top === undefined || isMenu(screen, top)) return { state: "absent", top: screen.cursorY };
  return { state: top < screen.cursorY || hasDraft(kind, screen) ? "draft" : "empty", top };
}
