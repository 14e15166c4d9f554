// The part of `#{MODIFIERS:BODY}` before the colon.
import { skipTo } from "./text.ts";

export interface Modifier {
  name: string;
  /** Still to be expanded. */
  args: string[];
}

const WITHOUT_ARGUMENTS = /(\|\||&&|!!|[!=<>]=|[labcdnwETSWPL!<>mCNst=pReq])(?=[;:])/y;

/** A text that doesn't start with modifiers is all body. */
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
