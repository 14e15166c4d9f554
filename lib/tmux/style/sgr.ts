// Reads the escape sequences that style captured rows. It is the only parser of SGR codes.
import { ESCAPE } from "../../mux/screen.ts";

/** In the order that tmux writes them. */
const ATTRIBUTES = ["1", "2", "3", "4", "5", "7", "8", "9", "4:2", "4:3", "4:4", "4:5", "5:3"];
const SYNONYMS: Record<string, string> = { "6": "5", "21": "4:2", "53": "5:3" };
/** The codes that end attributes. */
const ENDS: Record<string, RegExp> = {
  22: /^[12]$/,
  23: /^3$/,
  24: /^4/,
  25: /^5$/,
  27: /^7$/,
  28: /^8$/,
  29: /^9$/,
  55: /^5:3$/,
};

/** How text is drawn. Attributes and colours are SGR codes, such as "2" and "38;5;244". */
export interface Pen {
  attributes: string[];
  fg: string;
  bg: string;
  link: string;
}

const PLAIN: Pen = { attributes: [], fg: "39", bg: "49", link: "" };

function afterCodes(before: Pen, parameters: string): Pen {
  const pen = { ...before };
  const codes = parameters.replace(/([345]8):2::?(\d+):(\d+):(\d+)/g, "$1;2;$2;$3;$4").replace(/([345]8):5:/g, "$1;5;")
    .split(";");
  while (codes.length > 0) {
    let code = codes.shift() || "0";
    if (/^[345]8$/.test(code)) code = [code, ...codes.splice(0, codes[0] === "5" ? 2 : 4)].join(";");
    code = SYNONYMS[code] ?? code;
    if (code === "0") Object.assign(pen, PLAIN, { link: pen.link });
    else if (/^(3\d|9[0-7])/.test(code)) pen.fg = code;
    else if (/^(4\d|10[0-7])/.test(code)) pen.bg = code;
    else if (code in ENDS) pen.attributes = pen.attributes.filter((each) => !ENDS[code].test(each));
    else pen.attributes = ATTRIBUTES.filter((each) => each === code || pen.attributes.includes(each));
  }
  return pen;
}

function afterSequence(pen: Pen, sequence: string): Pen {
  const link = sequence.match(/^\x1b\]8;([^;]*);([^\x07\x1b]*)/);
  if (link) return { ...pen, link: link[2] && `${link[1]};${link[2]}` };
  return sequence.endsWith("m") ? afterCodes(pen, sequence.slice(2, -1)) : pen;
}

/** Some text that is drawn with one pen. */
export interface Run {
  text: string;
  pen: Pen;
}

/** Splits each row into its runs. The pen carries on from row to row. */
export function parseRuns(rows: readonly string[]): Run[][] {
  let pen = PLAIN;
  return rows.map((row) => {
    const runs: Run[] = [];
    const sequences = row.match(ESCAPE) ?? [];
    for (const [at, text] of row.split(ESCAPE).entries()) {
      if (text !== "") runs.push({ text, pen });
      pen = afterSequence(pen, sequences[at] ?? "");
    }
    return runs;
  });
}

function change(from: Pen, to: Pen): string {
  const resets = from.attributes.some((each) => !to.attributes.includes(each));
  const base = resets ? PLAIN : from;
  const added = [...resets ? ["0"] : [], ...to.attributes.filter((each) => !base.attributes.includes(each))];
  const codes = [added.join(";"), to.fg === base.fg ? "" : to.fg, to.bg === base.bg ? "" : to.bg];
  const link = from.link === to.link ? "" : `\x1b]8;${to.link || ";"}\x1b\\`;
  return codes.filter(Boolean).map((code) => `\x1b[${code}m`).join("") + link;
}

/**
 * Rewrites WezTerm's escape sequences as the ones that tmux's `capture-pane -e` gives for the same cells. Attributes carry
 * on from row to row. `quote` is applied to the text between the sequences.
 */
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
