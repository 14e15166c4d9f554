// Tells a pane's new lines from its old ones. Terminals don't number lines, so this goes by their text and their order.

/** Two readings that have this many lines in a row in common are taken to show the same stretch of the pane. */
const OVERLAP = 20;
const KEPT_PANES = 100;
const KEPT_CHARACTERS = 4000;

function linesOf(text: string): string[] {
  return text.trimEnd().split("\n").map((line) => line.trimEnd());
}

function commonLength(a: string[], aStart: number, b: string[], bStart: number): number {
  let length = 0;
  while (aStart + length < a.length && a[aStart + length] === b[bStart + length]) length++;
  return length;
}

/** Where the longest stretch that two readings share ends in each, or zeros if they share none. */
function endOfOverlap(before: string[], now: string[]): { inBefore: number; inNow: number } {
  // Output scrolls lines out at the top, and a pane that grows wider brings earlier ones back. The first line of either
  // reading may be only the end of a wrapped one, so it is not compared.
  const starts = [...before.map((_, at) => [at + 1, 1]), ...now.map((_, at) => [1, at + 1])];
  let best = { length: OVERLAP - 1, inBefore: 0, inNow: 0 };
  for (const [inBefore, inNow] of starts) {
    const length = commonLength(before, inBefore, now, inNow);
    if (length > best.length) best = { length, inBefore: inBefore + length, inNow: inNow + length };
  }
  return best;
}

export class NewLines {
  /** The lines of the first reading that have been in every reading since. */
  #old: string[];

  constructor(firstReading: string) {
    this.#old = linesOf(firstReading);
  }

  /** The lines of a later reading that were written or changed after the first. */
  in(reading: string): string[] {
    const now = linesOf(reading);
    const { inBefore, inNow } = endOfOverlap(this.#old, now);
    // Below the overlap a program may have redrawn its lines in other places, so each old line is looked for anywhere.
    const unmatched = this.#old.slice(inBefore);
    const fresh: string[] = [];
    this.#old = now.slice(0, inNow);
    for (const line of now.slice(inNow)) {
      const at = unmatched.indexOf(line);
      if (at < 0) fresh.push(line);
      else this.#old.push(...unmatched.splice(at, 1));
    }
    return fresh;
  }
}

/** What the server last typed into each pane, so that a wait for new output can pass over the pane's echo of it. */
export class Typed {
  /** By pane, with the most recent last. */
  readonly #texts = new Map<string, string>();

  note(pane: string, text: string): void {
    if (text.trim() === "") return;
    this.#texts.delete(pane);
    // A slice would keep the whole text that it came from in memory.
    this.#texts.set(pane, structuredClone(text.slice(0, KEPT_CHARACTERS)));
    const [oldest] = this.#texts.keys();
    if (this.#texts.size > KEPT_PANES) this.#texts.delete(oldest);
  }

  lastIn(pane: string): string {
    return this.#texts.get(pane) ?? "";
  }
}
