// How much of a pane's text has been passed on, and what a new reading adds to that. A position holds only hashes of the
// text, so it may be written to the disk.
import { shortHash } from "../../os/bytes.ts";
import type { Measures } from "../../wezterm/protocol.ts";
import type { Line, Reading } from "./reading.ts";

const ANCHOR_LINES = 5;
const NEWLINE = "\r\n";

export interface Position {
  /** The number of the row that starts the first line which was still on the screen. */
  top: number;
  /** If not, `top` may be too high. */
  isExact: boolean;
  width: number;
  /** The last lines before `top`. They have left the screen, so they can't change, and they mark the place. */
  anchor: string[];
  /** The finished lines from `top` on, as they were passed on. */
  sent: string[];
  /** The unfinished line, as far as it was passed on. `index` counts from `top`. */
  open?: { index: number; length: number; hash: string };
  /** The position on the main screen, while a full-screen program may be covering that. */
  covered?: Position;
}

/** A position before everything from a row on. */
export function positionAt(top: number, width: number): Position {
  return { top, isExact: true, width, anchor: [], sent: [] };
}

/** The first row that the next reading must have. A change of width renumbers the rows. */
export function firstWanted(position: Position, { width }: Measures): number {
  const main = position.covered ?? position;
  return width === main.width ? main.top : -Infinity;
}

function hashOf({ text }: Line): string {
  return shortHash(text.trimEnd());
}

/** WezTerm doesn't say which screen is showing. The alternate one never scrolls, and has another first line. */
function onScreenOf(position: Position, { lines, measures, first }: Reading): Position {
  const { covered } = position;
  const hasScrolled = measures.top > 0;
  const beginsAs = ({ sent }: Position): boolean =>
    first.most === 0 && lines.length > 0 && sent[0] === hashOf(lines[0]);
  if (covered) {
    if (covered.top > 0 ? hasScrolled : beginsAs(covered)) return covered;
    return hasScrolled ? { ...position, covered: undefined } : position;
  }
  const isOther = position.top > 0 || (position.sent.length > 0 && lines.length > 0 && !beginsAs(position));
  return !hasScrolled && isOther ? { ...positionAt(0, measures.width), covered: position } : position;
}

/** Of several starts, those that are followed by the most lines that were already passed on. */
function bestFits({ sent }: Position, lines: Line[], starts: number[]): number[] {
  if (starts.length < 2) return starts;
  const hashes = lines.map(hashOf);
  const fits = starts.map((start) => sent.filter((hash, i) => hashes[start + i] === hash).length);
  const best = Math.max(...fits);
  return starts.filter((_, i) => fits[i] === best);
}

/** The lines of a reading that may be the position's first, and the position as it then stands. */
function locate(position: Position, { lines, first, measures }: Reading): { starts: number[]; located: Position } {
  const { top, anchor } = position;
  const { width } = measures;
  const isCertain = first.least === first.most;
  const indexes = [...lines.keys()];
  const isAnchored = (index: number): boolean =>
    index >= anchor.length && anchor.length > 0 &&
    anchor.every((hash, i) => hashOf(lines[index - anchor.length + i]) === hash);
  if (width === position.width) {
    const numbered = indexes.filter((i) => first.least + lines[i].offset <= top && top <= first.most + lines[i].offset);
    const starts = isCertain && position.isExact ? numbered : bestFits(position, lines, numbered.filter(isAnchored));
    if (starts.length > 0) return { starts, located: { ...position, isExact: position.isExact || isCertain } };
  }

  // The numbers have failed: the pane was resized, or its output has outrun the scrollback.
  const distance = (index: number): number => Math.abs(first.least + lines[index].offset - top);
  const found = indexes.filter(isAnchored).sort((a, b) => distance(a) - distance(b)).at(0);
  const isAtOldest = width !== position.width && anchor.length === 0;
  const start = found ?? (isAtOldest ? indexes.at(0) : indexes.find((i) => first.least + lines[i].offset >= top));
  if (start === undefined) return { starts: [], located: position };
  const isOverrun = found === undefined && !isAtOldest && top < first.least;
  const open = position.open && isOverrun ? { ...position.open, index: -1 } : position.open;
  const kept = isOverrun ? { anchor: [], sent: [], open } : {};
  const located = { ...position, ...kept, width, top: first.most + lines[start].offset, isExact: isCertain };
  return { starts: [start], located };
}

/** Where lines repeat, several starts may fit. These are the lines that follow whichever is right. */
function agreedLines(lines: Line[], starts: number[]): Line[] {
  const latest = lines.slice(starts.at(-1));
  const end = latest.findIndex((line, i) => starts.some((start) => lines[start + i].text !== line.text));
  return end < 0 ? latest : latest.slice(0, end);
}

/** Gives the text of a line that is new or has changed, and notes it in the position. */
function passOn(position: Position, index: number, line: Line, isFinished: boolean): string {
  const { open, sent } = position;
  let text = line.text;
  let added: string;
  if (open?.index === index) {
    const padded = text.padEnd(open.length);
    const goesOn = shortHash(padded.slice(0, open.length)) === open.hash;
    added = goesOn ? padded.slice(open.length) : `\r${text}`;
    if (goesOn) text = padded;
  } else if (sent[index] === hashOf(line) || (text === "" && (index < sent.length || !isFinished))) {
    if (index < sent.length) sent[index] = hashOf(line);
    return "";
  } else added = open ? NEWLINE + text : text;

  if (isFinished) sent[index] = hashOf(line);
  position.open = isFinished ? undefined : { index, length: text.length, hash: shortHash(text) };
  return isFinished ? added + NEWLINE : added;
}

/** Moves `top` past the finished lines that have left the screen. */
function dropScrolled(position: Position, lines: Line[], screenTop: number): void {
  let count = 0;
  while (count < lines.length && position.top + lines[count].rows <= screenTop) position.top += lines[count++].rows;
  position.anchor = [...position.anchor, ...lines.slice(0, count).slice(-ANCHOR_LINES).map(hashOf)].slice(
    -ANCHOR_LINES,
  );
  position.sent = position.sent.slice(count);
  if (position.open) position.open = { ...position.open, index: position.open.index - count };
}

/** What a reading adds. An unfinished line is held back until the pane `isSettled`. */
export function advance(from: Position, reading: Reading, isSettled: boolean): { text: string; position: Position } {
  const { starts, located } = locate(onScreenOf(from, reading), reading);
  if (starts.length === 0) return { text: "", position: from };
  const position = { ...located, sent: [...located.sent] };
  const lines = agreedLines(reading.lines, starts);
  const finished = reading.endsOpen ? lines.slice(0, -1) : lines;
  let text = finished.map((line, index) => passOn(position, index, line, true)).join("");
  if (isSettled && reading.isStill) {
    if (reading.endsOpen) text += passOn(position, finished.length, lines.at(-1)!, false);
    // What was below these lines has been erased.
    position.sent = position.sent.slice(0, finished.length);
  }
  dropScrolled(position, finished, reading.measures.top);
  return { text, position };
}
