// Key names, and the bytes that a pane's program gets for them. Panes have TERM=xterm-256color.
import { once } from "../../os/once.ts";

const ESC = "\x1b";

/** What follows `ESC [` or `ESC O`: a letter, or a number that a tilde ends. */
const FUNCTION_KEYS: Record<string, string | number> = {
  ...{ Up: "A", Down: "B", Right: "C", Left: "D", Home: "H", End: "F", IC: 2, DC: 3, PPage: 5, NPage: 6 },
  ...{ F1: "P", F2: "Q", F3: "R", F4: "S", F5: 15, F6: 17, F7: 18, F8: 19, F9: 20, F10: 21, F11: 23, F12: 24 },
};
const CONTROL_NAMES =
  "NUL SOH STX ETX EOT ENQ ASC BEL BS - LF VT FF - SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB - FS GS RS US";
const characterKeys = once((): Record<string, string> => ({
  ...{ Space: " ", Tab: "\t", Enter: "\r", Escape: ESC, BSpace: "\x7f", BTab: `${ESC}[Z`, KPEnter: "\n" },
  ...Object.fromEntries([..."0123456789/*-+."].map((character) => [`KP${character}`, character])),
  ...Object.fromEntries(
    CONTROL_NAMES.split(" ").flatMap((name, code) => name === "-" ? [] : [[`[${name}]`, String.fromCharCode(code)]]),
  ),
}));
const ALIASES: Record<string, string> = {
  insert: "IC",
  delete: "DC",
  pagedown: "NPage",
  pgdn: "NPage",
  pageup: "PPage",
  pgup: "PPage",
};
/** What Ctrl makes of the characters that have no control code of their own. */
const WITH_CONTROL: [string, string][] = [
  ["1!", "1"],
  ["9(", "9"],
  ["0)", "0"],
  ["=+", "="],
  [";:", ";"],
  ["'\"", "'"],
  [",<", ","],
  [".>", "."],
  ["/-", "\x1f"],
  ["8?", "\x7f"],
  [" 2", "\0"],
];

export interface Key {
  /** One character, or a name as tmux spells it. */
  name: string;
  control: boolean;
  meta: boolean;
  shift: boolean;
}

export function parseKey(text: string): Key | undefined {
  const plain = { control: false, meta: false, shift: false };
  if (/^0x[0-9a-f]+$/i.test(text) && text[1] === "x") {
    return Number(text) <= 0x10ffff ? { ...plain, name: String.fromCodePoint(Number(text)) } : undefined;
  }
  if (/^\^[ -~]$/.test(text)) return { ...plain, control: true, name: text[1].toLowerCase() };
  const [, caret, modifiers, rest] = text.match(/^(\^(?=.))?((?:[cms]-)*)(.*)$/is)!;
  const lower = rest.toLowerCase();
  const name = /^[^\0-\x1f]$/u.test(rest)
    ? rest
    : Object.hasOwn(ALIASES, lower)
    ? ALIASES[lower]
    : Object.keys({ ...FUNCTION_KEYS, ...characterKeys() }).find((each) => each.toLowerCase() === lower);
  const has = (letter: string): boolean => modifiers.toLowerCase().includes(letter);
  return name === undefined ? undefined : { name, control: !!caret || has("c"), meta: has("m"), shift: has("s") };
}

export function formatKey({ name, control, meta, shift }: Key): string {
  return `${control ? "C-" : ""}${meta ? "M-" : ""}${shift ? "S-" : ""}${name === " " ? "Space" : name}`;
}

/** Undefined for a key that a terminal can't send, such as C-#. */
export function encodeKey({ name, control, meta, shift }: Key): string | undefined {
  const code = FUNCTION_KEYS[name];
  if (code !== undefined) {
    const modifier = 1 + Number(shift) + 2 * Number(meta) + 4 * Number(control);
    if (typeof code === "number") return `${ESC}[${code}${modifier > 1 ? `;${modifier}` : ""}~`;
    return modifier > 1 ? `${ESC}[1;${modifier}${code}` : `${ESC}O${code}`;
  }
  const character = characterKeys()[name] ?? name;
  const sent = control && !/^([\r\n\t]$|[^\0-\x7f]|\x1b\[)/.test(character) ? withControl(character) : character;
  return sent === undefined ? undefined : (meta ? ESC : "") + sent;
}

/** For an arrow, Home or End in either of its forms, the letter that names it. */
export function cursorKeyIn(sequence: string): string | undefined {
  return sequence.match(/^\x1b[[O]([A-DFH])$/)?.[1];
}

function withControl(character: string): string | undefined {
  const code = character.charCodeAt(0);
  if (/[3-7]/.test(character)) return String.fromCharCode(code - 0x18);
  if (/[@-~]/.test(character)) return String.fromCharCode(code & 0x1f);
  return WITH_CONTROL.find(([from]) => from.includes(character))?.[1];
}
