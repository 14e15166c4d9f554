// What an attached terminal sends: keys for the active pane, pastes, mouse reports, and the prefix with its key.
import { MOUSE_REPORT } from "./mouse.ts";

export type Input = { kind: "type" | "paste"; bytes: Uint8Array } | { kind: "mouse"; report: string } | {
  kind: "detach";
};

/** A longer paste is passed on as several. */
const MAX_PASTE = 16 * 2 ** 20;
const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
/** The start of a UTF-8 character, at the end of some bytes. */
const BEGUN_CHARACTER = /(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/;
/** The start of `PASTE_START` or of a mouse report. A lone Escape, and Alt with a bracket, are keys that must not wait. */
const BEGUN_SEQUENCE = /\x1b\[(?:2(?:00?)?|<[\d;]{0,15})$/;
/** One key: an escape sequence, or a character with or without Alt. */
const KEY =
  /\x1b\[[\x30-\x3f]*[\x20-\x2f]*[\x40-\x7e]|\x1bO[\x40-\x7e]|\x1b?(?:[\xc2-\xf4][\x80-\xbf]{1,3}|[^\x1b])|\x1b/g;

/** Bytes are searched as text that has one character for each byte. */
function textOf(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

function inputOf(kind: "type" | "paste", text: string): Input[] {
  return text === "" ? [] : [{ kind, bytes: Uint8Array.from(text, (character) => character.charCodeAt(0)) }];
}

export class Keyboard {
  /** The bytes that each prefix key sends. */
  prefixes: Uint8Array[] = [];
  /** The start of a character or of a sequence, whose rest is yet to come. */
  #begun = "";
  /** What has come of a paste that hasn't ended. */
  #paste?: string;
  /** The prefix, if that was the last key. */
  #prefix?: string;

  /** Whether some bytes wait for more. If no more come, `flush` gives them up. */
  get isWaiting(): boolean {
    return this.#begun !== "" || Boolean(this.#paste);
  }

  /** Takes the bytes of one read. */
  read(bytes: Uint8Array): Input[] {
    const inputs: Input[] = [];
    let text = this.#begun + textOf(bytes);
    this.#begun = "";
    while (text !== "") text = this.#paste === undefined ? this.#readKeys(text, inputs) : this.#readPaste(text, inputs);
    return inputs;
  }

  /** A paste stays open, so that the rest of it is not taken for keys. */
  flush(): Input[] {
    const inputs = this.#paste === undefined ? inputOf("type", this.#begun) : inputOf("paste", this.#paste);
    if (this.#paste === undefined) this.#begun = "";
    else this.#paste = "";
    return inputs;
  }

  /** Reads up to the start of a paste, and gives what follows that. */
  #readKeys(given: string, inputs: Input[]): string {
    const start = given.indexOf(PASTE_START);
    this.#begun = start < 0 ? (given.match(BEGUN_CHARACTER) ?? given.match(BEGUN_SEQUENCE))?.[0] ?? "" : "";
    const text = given.slice(0, start < 0 ? given.length - this.#begun.length : start);
    const prefixes = this.prefixes.map(textOf);
    let typed = "";
    for (const [key] of text.matchAll(KEY)) {
      if (MOUSE_REPORT.test(key)) {
        inputs.push(...inputOf("type", typed), { kind: "mouse", report: key });
        typed = "";
        continue;
      }
      const prefix = this.#prefix;
      this.#prefix = prefix === undefined && prefixes.includes(key) ? key : undefined;
      // As in tmux, the prefix twice sends it once, and a key that isn't bound does nothing after it.
      if (prefix === undefined ? this.#prefix === undefined : key === prefix) typed += key;
      else if (prefix !== undefined && key === "d") {
        inputs.push(...inputOf("type", typed), { kind: "detach" });
        return "";
      }
    }
    inputs.push(...inputOf("type", typed));
    if (start < 0) return "";
    this.#paste = "";
    this.#prefix = undefined;
    return given.slice(start + PASTE_START.length);
  }

  /** Reads up to the end of a paste, and gives what follows that. */
  #readPaste(text: string, inputs: Input[]): string {
    const end = text.indexOf(PASTE_END);
    if (end >= 0) {
      inputs.push(...inputOf("paste", this.#paste + text.slice(0, end)));
      this.#paste = undefined;
      return text.slice(end + PASTE_END.length);
    }
    const tail = text.slice(Math.max(0, text.lastIndexOf("\x1b")));
    this.#begun = PASTE_END.startsWith(tail) ? tail : text.match(BEGUN_CHARACTER)?.[0] ?? "";
    this.#paste += text.slice(0, text.length - this.#begun.length);
    if (this.#paste!.length >= MAX_PASTE) {
      inputs.push(...inputOf("paste", this.#paste!));
      this.#paste = "";
    }
    return "";
  }
}
