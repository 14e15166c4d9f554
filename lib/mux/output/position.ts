// How much of a pane's text has been passed on, and what a new reading adds to that. A position holds only hashes of the
// text, so it may be written to the disk.
import { shortHash } from "../../os/bytes.ts";
import type { Measures } from "../../wezterm/protocol.ts";
import type { PaneLine, PaneReading } from "./reading.ts";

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
  /** How many rows each of those lines has. */
  heights?: number[];
  /** After a loss whose count was estimated: how many more rows it may have had. That is also how far `top` may be too high. */
  doubt?: number;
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

function hashOf({ text }: PaneLine): string {
  return shortHash(text.trimEnd());
}

/** WezTerm doesn't say which screen is showing. The alternate one never scrolls, and has another first line. */
function onScreenOf(position: Position, { lines, measures, first }: PaneReading): Position {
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
function bestFits({ sent }: Position, lines: PaneLine[], starts: number[]): number[] {
  if (starts.length < 2) return starts;
  const hashes = lines.map(hashOf);
  const fits = starts.map((start) => sent.filter((hash, i) => hashes[start + i] === hash).length);
  const best = Math.max(...fits);
  return starts.filter((_, i) => fits[i] === best);
}

interface Location {
  /** The lines of the reading that may be the position's first. */
  starts: number[];
  /** The position as it then stands. */
  located: Position;
  /** How many rows have left the scrollback without being passed on. */
  lost: number;
  /** `lost` may be too low. */
  isEstimate?: boolean;
}

/** The position's first row has left the scrollback, so it moves to the reading's first. */
function overrun(position: Position, { first, measures }: PaneReading): Location {
  const { top, doubt = 0, heights = [], sent, open } = position;
  let lost = Math.max(0, first.least - (top - doubt));
  let gone = 0;
  while (lost > 0 && gone < heights.length) lost -= heights[gone++];
  const isExact = first.least === first.most;
  const located = {
    ...position,
    top: first.most,
    isExact,
    doubt: first.most - Math.max(first.least, top - doubt) || undefined,
    width: measures.width,
    anchor: [],
    sent: sent.slice(gone),
    open: open && { ...open, index: open.index - gone },
  };
  return { starts: [0], located, lost: Math.max(0, lost), isEstimate: !isExact };
}

function locate(position: Position, reading: PaneReading): Location {
  const { lines, first, measures: { width } } = reading;
  const { top, anchor, doubt } = position;
  const isCertain = first.least === first.most;
  const indexes = [...lines.keys()];
  const isAnchored = (index: number): boolean =>
    index >= anchor.length && anchor.length > 0 &&
    anchor.every((hash, i) => hashOf(lines[index - anchor.length + i]) === hash);
  /** What an estimate left out is known as soon as the true number of `top` is. */
  const movedTo = (starts: number[], number: number, isExact: boolean): Location => {
    const owed = doubt === undefined || width !== position.width ? 0 : Math.max(0, number - (top - doubt));
    const located = { ...position, width, top: number, isExact, doubt: isExact ? undefined : owed || undefined };
    return { starts, located, lost: isExact ? owed : 0 };
  };
  if (width === position.width) {
    const numbered = indexes.filter((i) => first.least + lines[i].offset <= top && top <= first.most + lines[i].offset);
    const starts = isCertain && position.isExact ? numbered : bestFits(position, lines, numbered.filter(isAnchored));
    if (starts.length > 0) return movedTo(starts, top, position.isExact || isCertain);
  }

  // The numbers have failed: the pane was resized, or its output has outrun the scrollback.
  const distance = (index: number): number => Math.abs(first.least + lines[index].offset - top);
  const found = indexes.filter(isAnchored).sort((a, b) => distance(a) - distance(b)).at(0);
  // Lines that repeat can match the anchor long after it has gone.
  const isAnchorGone = found === undefined || (width === position.width && (position.isExact || top < first.least));
  if (top < first.most && isAnchorGone && lines.length > 0) return overrun(position, reading);
  const isAtOldest = width !== position.width && anchor.length === 0;
  const start = found ?? (isAtOldest ? indexes.at(0) : indexes.find((i) => first.least + lines[i].offset >= top));
  if (start === undefined) return { starts: [], located: position, lost: 0 };
  return movedTo([start], first.most + lines[start].offset, isCertain);
}

/** Gives the line that stands for some lost rows. */
function reportLoss(position: Position, rows: number): string {
  const start = position.open ? NEWLINE : "";
  position.open = undefined;
  return `${start}[claude-wez: ${rows} rows lost; raise scrollback_lines]${NEWLINE}`;
}

/** Where lines repeat, several starts may fit. These are the lines that follow whichever is right. */
function agreedLines(lines: PaneLine[], starts: number[]): PaneLine[] {
  const latest = lines.slice(starts.at(-1));
  const end = latest.findIndex((line, i) => starts.some((start) => lines[start + i].text !== line.text));
  return end < 0 ? latest : latest.slice(0, end);
}

/** Gives the text of a line that is new or has changed, and notes it in the position. */
function passOn(position: Position, index: number, line: PaneLine, isFinished: boolean): string {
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
function dropScrolled(position: Position, lines: PaneLine[], screenTop: number): void {
  let count = 0;
  while (count < lines.length && position.top + lines[count].rows <= screenTop) position.top += lines[count++].rows;
  position.anchor = [...position.anchor, ...lines.slice(0, count).slice(-ANCHOR_LINES).map(hashOf)].slice(
    -ANCHOR_LINES,
  );
  position.sent = position.sent.slice(count);
  position.heights = lines.slice(count).map(({ rows }) => rows);
  if (position.open) position.open = { ...position.open, index: position.open.index - count };
}

/**
 * What a reading adds. An unfinished line is held back until the pane `isSettled`. Lost rows can be counted only by a
 * reading during which no more were lost, so any other `isDeferred`, unless the caller `mayEstimate`.
 */
export function advance(
  from: Position,
  reading: PaneReading,
  isSettled: boolean,
  mayEstimate: boolean,
): { text: string; position: Position; isDeferred?: boolean } {
  const { starts, located, lost, isEstimate } = locate(onScreenOf(from, reading), reading);
  if (starts.length === 0) return { text: "", position: from };
  if (isEstimate && !mayEstimate) return { text: "", position: from, isDeferred: true };
  const position = { ...located, sent: [...located.sent] };
  const lines = agreedLines(reading.lines, starts);
  const finished = reading.endsOpen ? lines.slice(0, -1) : lines;
  let text = lost > 0 ? reportLoss(position, lost) : "";
  text += finished.map((line, index) => passOn(position, index, line, true)).join("");
  if (isSettled && reading.isStill) {
    if (reading.endsOpen) text += passOn(position, finished.length, lines.at(-1)!, false);
    // What was below these lines has been erased.
    position.sent = position.sent.slice(0, finished.length);
  }
  dropScrolled(position, finished, reading.measures.top);
  return { text, position };
}
