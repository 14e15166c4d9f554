// A mark in front of a tab's title. It starts with one of four symbols and ends with a space that no keyboard types, so
// the title itself can always be told from it, even by a program that has no record of the mark.

export const SYMBOLS = { asking: "🔔", failed: "❌", finished: "✅", working: "…" } as const;
export type MarkKind = keyof typeof SYMBOLS;

/** Unicode's three-per-em space. */
const END = "\u2004";
const MARK = new RegExp(`^(?:${Object.values(SYMBOLS).join("|")})[^${END}]*${END}`);

/** `words` follow the symbol, and are part of the mark. */
export function spellMark(kind: MarkKind, words: string): string {
  return `${SYMBOLS[kind]} ${words.replaceAll(END, " ")}`.trimEnd() + END;
}

/** Either part may be empty. */
export function splitMark(tabTitle: string): { mark: string; title: string } {
  const mark = tabTitle.match(MARK)?.[0] ?? "";
  return { mark, title: tabTitle.slice(mark.length) };
}
