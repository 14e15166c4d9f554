// One reading of the end of a pane's text. WezTerm numbers every row that a pane has ever had, but gives text only by its
// distance from the screen. So a pane that scrolls while it is read leaves some doubt about which rows were given.
import { textWidth } from "../../os/text.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import type { WezPaneId } from "../../wezterm/listing.ts";
import type { Measures } from "../../wezterm/protocol.ts";
import { ESCAPE, isWrapped, readRows } from "../screen.ts";

/** How many rows are read before those that are wanted. Half are for scrolling, and half to know the place by. */
const MARGIN = 120;

export interface PaneLine {
  /** Its wrapped rows are joined. */
  text: string;
  /** Its first row, counted from the reading's. */
  offset: number;
  rows: number;
}

export interface PaneReading {
  /** The lines end with the cursor's line, or with the last text below that. */
  lines: PaneLine[];
  /** The last line has the cursor, so more may be added to it. */
  endsOpen: boolean;
  /** The cursor didn't move meanwhile. If it did, the lines end above it. */
  isStill: boolean;
  /** The number of the first row is at least the one and at most the other. */
  first: { least: number; most: number };
  /** As they were just before. */
  measures: Measures;
}

function joinRows(rows: string[], width: number): PaneLine[] {
  const lines: PaneLine[] = [];
  let goesOn = false;
  for (const [offset, row] of rows.entries()) {
    if (!goesOn) lines.push({ text: "", offset, rows: 0 });
    const line = lines.at(-1)!;
    const text = row.replace(ESCAPE, "");
    goesOn = isWrapped(rows, offset, width);
    // Erasing fills a row with spaces, which nobody wrote.
    line.text += goesOn ? text : text.replace(/(?<! ) +$/, "");
    line.rows++;
  }
  return lines;
}

function oldestRow({ top, history }: Measures): number {
  return top - history;
}

function interpret(rows: string[], before: Measures, after: Measures, isFromOldest: boolean): PaneReading {
  const above = rows.length - before.height;
  const isPinned = isFromOldest && oldestRow(before) === oldestRow(after);
  const first = isPinned
    ? { least: oldestRow(before), most: oldestRow(before) }
    : { least: before.top - above, most: after.top - above };
  const all = joinRows(rows, before.width);
  const cursorOffset = above + Math.min(before.cursorRow - before.top, after.cursorRow - after.top);
  const cursor = all.findLastIndex((line) => line.offset <= cursorOffset);
  const isStill = before.cursorRow === after.cursorRow && before.top === after.top;
  const lastText = all.findLastIndex((line) => line.text !== "");
  const lines = all.slice(0, isStill ? Math.max(cursor, lastText) + 1 : Math.max(0, cursor));
  const endsOpen = isStill && cursor >= lastText && cursor >= 0;
  // A prompt ends with a space, which only the cursor's place shows.
  if (endsOpen && all[cursor].rows === 1) {
    all[cursor].text += " ".repeat(Math.max(0, before.cursorColumn - textWidth(all[cursor].text)));
  }
  return { lines, endsOpen, isStill, first, measures: before };
}

/**
 * Reads from a little before the row that `start` names, which is told the pane's measures. Undefined if the pane changed
 * its size or its screen meanwhile.
 */
export async function readPane(
  wezterm: WezTerm,
  wez: WezPaneId,
  start: (measures: Measures) => number,
  margin: number = MARGIN,
): Promise<PaneReading | undefined> {
  const before = await wezterm.measure(wez);
  const wanted = start(before) - margin;
  const isFromOldest = wanted <= oldestRow(before);
  const first = isFromOldest ? -Infinity : Math.min(0, wanted - before.top);
  // Asked for rows below the screen, WezTerm would give the whole scrollback.
  const rows = await readRows(wezterm, { wez }, first, before.height - 1, true);
  const after = await wezterm.measure(wez);
  const scrolled = after.top - before.top;
  // The alternate screen's first row is always row 0.
  const mayHaveSwitched = scrolled < 0 || (before.top === 0 && scrolled > 0);
  if (mayHaveSwitched || after.width !== before.width || after.height !== before.height) return undefined;
  if (scrolled > margin / 2 && !isFromOldest) return await readPane(wezterm, wez, start, Infinity);
  return interpret(rows, before, after, isFromOldest);
}
