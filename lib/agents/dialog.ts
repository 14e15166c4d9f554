// Where on a screen a dialog is, and how to know it again.
import { textWidth } from "../os/text.ts";
import { CHOSEN } from "./box.ts";
import type { Screen } from "./screen.ts";

const FIRST_CHOICE = /^[\s│┃]*([❯›●>] )?1\. /;
/** A prompt or an answer starts with such a mark, at the screen's left edge. */
const CONVERSATION = /^[•●⏺✦›❯>] /;
const TOP_EDGE = /^ ?(─{8}|▔|╭)/;
/** The row that heads each page of a dialog with several questions. */
const TABS = /^\s*(Ask |←).* Submit\b/;
const FRAME_AT_END = /[\s\u2500-\u259f]+$/;

export interface Dialog {
  /** Its first row. If that can't be found, the dialog is the whole screen. */
  top: number;
  /** How many rows and columns its text takes. A gap counts as one row. */
  height: number;
  width: number;
  /** What it asks. Neither this nor `tabs` changes as the user chooses or types. */
  question: string;
  tabs?: string;
}

/** Without the marks that blink, or that tick a question off. */
function squeezed(rows: string[]): string {
  return rows.join("").replace(/[\s•◦●⏺☐☒✔←→\u2500-\u259f]/g, "");
}

export function dialogOn({ rows, cursorX, cursorY }: Screen): Dialog {
  const texts = rows.map(({ text }) => text);
  const end = texts.findLastIndex((text) => text !== "") + 1;
  const lastChosen = texts.findLastIndex((text) => CHOSEN.test(text));
  const firstChoice = texts.slice(0, lastChosen + 1).findLastIndex((text) => FIRST_CHOICE.test(text));
  // A dialog with no numbered choices takes its answer at the cursor.
  const answer = firstChoice >= 0 ? firstChoice : cursorY;
  const after = texts.slice(0, answer).findLastIndex((text) => CONVERSATION.test(text)) + 1;
  const edge = after > 0 ? texts.slice(0, answer).findIndex((text, at) => at >= after && TOP_EDGE.test(text)) : -1;
  const top = edge >= 0 ? edge : Math.max(0, texts.findIndex((text, at) => at >= after && text !== ""));
  const prompt = firstChoice >= 0 ? "" : texts[cursorY]?.slice(0, cursorX).match(/^.*[?:]/)?.[0] ?? "";
  const tabs = texts.slice(top, answer).find((text) => TABS.test(text));
  return {
    top,
    height: texts.slice(top, end).filter((text, at, all) => text !== "" || all[at - 1] !== "").length,
    width: Math.max(0, ...texts.slice(top).map((text) => textWidth(text.replace(FRAME_AT_END, "")))),
    question: squeezed([...texts.slice(top, answer), prompt]),
    tabs: tabs && squeezed([tabs]),
  };
}
