// Rewrites WezTerm's escape sequences as the ones that tmux's `capture-pane -e` gives for the same cells.
import { parseRuns, type Pen, PLAIN } from "./sgr.ts";

function change(from: Pen, to: Pen): string {
  const resets = from.attributes.some((each) => !to.attributes.includes(each));
  const base = resets ? PLAIN : from;
  const added = [...resets ? ["0"] : [], ...to.attributes.filter((each) => !base.attributes.includes(each))];
  const codes = [added.join(";"), to.fg === base.fg ? "" : to.fg, to.bg === base.bg ? "" : to.bg];
  const link = from.link === to.link ? "" : `\x1b]8;${to.link || ";"}\x1b\\`;
  return codes.filter(Boolean).map((code) => `\x1b[${code}m`).join("") + link;
}

/** Attributes carry on from row to row. `quote` is applied to the text between the sequences. */
export function restyle(rows: string[], width: (row: number) => number, quote: (text: string) => string): string[] {
  let written = PLAIN;
  return parseRuns(rows).map((runs, i) => {
    let result = "";
    const write = (text: string, next: Pen): void => {
      result += change(written, next) + quote(text);
      written = next;
    };
    for (const { text, pen } of runs) write(text, pen);
    // tmux goes on into the blank cells of a row that isn't full, which ends its attributes.
    if (rows[i] !== "" && width(i) > 0) write("", PLAIN);
    else if (written.link) write("", { ...written, link: "" });
    return result;
  });
}
