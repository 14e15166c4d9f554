// What a key that is a character sends, alone or with Ctrl.
import { CTRL } from "../support/frames.ts";

/** The keys that have a control character with Ctrl, other than the letters. */
const CONTROLS = { "@` 2": 0x00, "[3{": 0x1b, "\\4|": 0x1c, "]5}": 0x1d, "^6~": 0x1e, "_7/": 0x1f, "8?": 0x7f };

function controlFor(key) {
  if (/^[a-z]$/i.test(key)) return String.fromCharCode(key.charCodeAt(0) & 0x1f);
  const found = Object.entries(CONTROLS).find(([keys]) => keys.includes(key));
  return found && String.fromCharCode(found[1]);
}

/** `otherKeys` is the level of xterm's modifyOtherKeys that the program has asked for. */
export function encodeKey(key, modifiers, otherKeys) {
  if (modifiers !== 0 && modifiers !== CTRL) throw new Error("the stand-in has no modifier but Ctrl");
  // These two characters are taken for the Delete and Backspace keys.
  if (key === "\x7f") return modifiers ? "\x1b[3;5~" : "\x1b[3~";
  if (!modifiers) return key === "\x08" ? "\x7f" : key;
  const isPlain = !otherKeys || (otherKeys === 1 && (key === "\x08" || (controlFor(key) && !/[A-Z]/.test(key))));
  return isPlain ? controlFor(key) ?? key : `\x1b[27;5;${key.codePointAt(0)}~`;
}
