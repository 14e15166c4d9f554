// The operations of formats that need only text.
import { concat, decode, encode } from "../../os/bytes.ts";
import { cString } from "../../os/libc.ts";
import { characterWidth, matchesGlob, strftime, textWidth, withRegex } from "../../os/text.ts";

export function isTrue(value: string | undefined): boolean {
  return value !== undefined && value !== "" && value !== "0";
}

/** Where the first of `ends` is, outside any nested format and not escaped by `#`. -1 if it is nowhere. */
export function skipTo(text: string, ends: string, from: number = 0): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    if (text[at] === "#" && ",#{}:".includes(text[at + 1] ?? " ")) {
      if (text[++at] === "{") depth++;
      continue;
    }
    if (text[at] === "}") depth--;
    if (depth === 0 && ends.includes(text[at])) return at;
  }
  return -1;
}

/** Splits at the commas that are outside nested formats, into at most `most` parts. */
export function splitAtCommas(text: string, most: number = Infinity): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let at; parts.length < most - 1 && (at = skipTo(text, ",", start)) >= 0; start = at + 1) {
    parts.push(text.slice(start, at));
  }
  return [...parts, text.slice(start)];
}

/** Removes the `#` that escapes a character, except inside nested formats. */
export function unescape(text: string): string {
  let depth = 0;
  let result = "";
  for (let at = 0; at < text.length; at++) {
    if (text.startsWith("#{", at)) depth++;
    if (depth === 0 && text[at] === "#" && ",#{}:".includes(text[at + 1] ?? " ")) at++;
    else if (text[at] === "}") depth--;
    result += text[at];
  }
  return result;
}

export function matches(pattern: string, text: string, flags: string): boolean {
  const ignoreCase = flags.includes("i");
  if (!flags.includes("r")) return matchesGlob(pattern, text, ignoreCase);
  return withRegex(pattern, ignoreCase, (match) => match(cString(text)) !== undefined) ?? false;
}

/** Replaces every match. In the replacement, `\1` is a group. */
export function substitute(text: string, pattern: string, replacement: string, ignoreCase: boolean): string {
  if (text === "") return "";
  const bytes = cString(text);
  const end = bytes.length - 1;
  return withRegex(pattern, ignoreCase, (match) => {
    const parts: Uint8Array[] = [];
    let copied = 0;
    for (let start = 0, afterEmpty = false; start <= end;) {
      const rest = bytes.subarray(start);
      const found = match(rest);
      if (!found) {
        parts.push(bytes.subarray(start, end));
        break;
      }
      parts.push(bytes.subarray(copied, start + found[0]));
      // An empty match where the last one ended is passed over.
      afterEmpty = !afterEmpty && start + found[0] === copied && found[0] === found[1];
      const group = (n: number): string => decode(rest.subarray(found[2 * n], found[2 * n + 1]));
      if (!afterEmpty) {
        parts.push(
          encode(replacement.replace(/\\(.?)/gs, (_, next) => /\d/.test(next) && group(Number(next)) || next)),
        );
      }
      copied = start + found[1];
      start = copied + Number(afterEmpty);
      if (pattern.startsWith("^")) {
        parts.push(bytes.subarray(start, end));
        break;
      }
    }
    return decode(concat(parts));
  }) ?? text;
}

interface Piece {
  text: string;
  width: number;
  isStyle?: boolean;
}

/** Characters, where `##` is one, and styles such as `#[bold]`, which take no room. */
function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  for (let at = 0; at < text.length;) {
    const isStyle = text.startsWith("#[", at);
    const end = isStyle ? skipTo(text, "]", at + 2) + 1 : 0;
    if (isStyle && end === 0) break;
    const piece = isStyle
      ? text.slice(at, end)
      : text.startsWith("##", at)
      ? "##"
      : String.fromCodePoint(text.codePointAt(at)!);
    at += piece.length;
    if (isStyle) pieces.push({ text: piece, width: 0, isStyle });
    else if (piece === "#" && pieces.at(-1)?.text === "##") pieces.push({ text: "##", width: 1 });
    else if (piece >= " " && piece !== "\x7f") pieces.push({ text: piece, width: characterWidth(piece) });
  }
  return pieces;
}

export function displayWidth(text: string): number {
  return piecesOf(text).reduce((sum, piece) => sum + piece.width, 0);
}

export function withoutStyles(text: string): string {
  return piecesOf(text).map((piece) => piece.isStyle ? "" : piece.text === "##" ? "#" : piece.text).join("");
}

/** The first `limit` cells, or the last if it is negative. */
export function trim(text: string, limit: number): string {
  const skip = limit < 0 ? displayWidth(text) + limit : 0;
  if (limit < 0 && skip <= 0) return text;
  let width = 0;
  let result = "";
  for (const piece of piecesOf(text)) {
    if (limit > 0 && width >= limit) break;
    if (piece.isStyle || (limit > 0 ? width + piece.width <= limit : width >= skip)) result += piece.text;
    width += piece.width;
  }
  return result;
}

/** Pads on the right, or on the left if the width is negative. */
export function pad(text: string, width: number): string {
  const spaces = " ".repeat(Math.max(0, Math.abs(width) - textWidth(text)));
  return width > 0 ? text + spaces : spaces + text;
}

/** A time as briefly as its age allows. */
export function prettyTime(seconds: number): string {
  const [then, now] = [new Date(seconds * 1000), new Date()];
  const days = (now.getTime() - then.getTime()) / 86_400_000;
  const months = 12 * (now.getFullYear() - then.getFullYear()) + now.getMonth() - then.getMonth();
  return strftime(days < 1 ? "%H:%M" : months === 0 || days < 28 ? "%a%d" : months < 12 ? "%d%b" : "%h%y", seconds);
}

export interface Modifier {
  name: string;
  /** Still to be expanded. */
  args: string[];
}

const WITHOUT_ARGUMENTS = /(\|\||&&|!!|[!=<>]=|[labcdnwETSWPL!<>mCNst=pReq])(?=[;:])/y;

/** Splits the inside of `#{MODIFIERS:BODY}`. A text that doesn't start with modifiers is all body. */
export function splitModifiers(text: string): { modifiers: Modifier[]; body: string } {
  const modifiers: Modifier[] = [];
  let at = 0;
  while (at < text.length && text[at] !== ":") {
    if (text[at] === ";") at++;
    WITHOUT_ARGUMENTS.lastIndex = at;
    const bare = WITHOUT_ARGUMENTS.exec(text)?.[0];
    if (bare) {
      modifiers.push({ name: bare, args: [] });
      at += bare.length;
      continue;
    }
    if (!"mCLNPSst=pReqW".includes(text[at] ?? " ")) break;
    const modifier: Modifier = { name: text[at++], args: [] };
    modifiers.push(modifier);
    // Punctuation after the letter divides several arguments. Anything else starts the only one.
    const divider = /[!-,./:-@[-`{-~]/.test(text[at] ?? "") ? text[at] : "";
    do {
      if (divider && text[at] === divider && /[;:]/.test(text[at + 1] ?? "")) {
        at++;
        break;
      }
      const start = at + divider.length;
      const end = skipTo(text, `${divider};:`, start);
      if (end < 0) return { modifiers: [], body: text };
      modifier.args.push(text.slice(start, end));
      at = end;
    } while (text[at] !== ";" && text[at] !== ":");
  }
  return text[at] === ":" ? { modifiers, body: text.slice(at + 1) } : { modifiers: [], body: text };
}
