// What an attached terminal sends: keys for the active pane, pastes, mouse reports, and the prefix with its key.
import type { Input } from "../../mux/effects/held-input.ts";
import { concat } from "../../os/bytes.ts";
import { cursorKeyIn } from "../syntax/keys.ts";
import { MOUSE_REPORT } from "./mouse.ts";

export type Action = Input | { kind: "mouse"; report: string } | { kind: "detach" };

/** A longer paste is passed on as several. */
const MAX_PASTE = 16 * 2 ** 20;
/** How many arguments a function can safely be given. */
const STEP = 8192;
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
  let text = "";
  for (let at = 0; at < bytes.length; at += STEP) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + STEP));
  }
  return text;
}

function bytesOf(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function inputOf(kind: Input["kind"], text: string): Input[] {
  return text === "" ? [] : [{ kind, bytes: bytesOf(text) }];
}

export class Keyboard {
  /** The bytes that each prefix key sends. */
  prefixes: Uint8Array[] = [];
  /** The start of a character or of a sequence, whose rest is yet to come. */
  #begun = "";
  /** What has come of a paste that hasn't ended. */
  #paste?: { parts: Uint8Array[]; size: number };
  /** The prefix, if that was the last key. */
  #prefix?: string;

  /** Whether some bytes wait for more. If no more come, `flush` gives them up. */
  get isWaiting(): boolean {
    return this.#begun !== "" || Boolean(this.#paste?.size);
  }

  /** Takes the bytes of one read. */
  read(bytes: Uint8Array): Action[] {
    const inputs: Action[] = [];
    let text = this.#begun + textOf(bytes);
    this.#begun = "";
    while (text !== "") text = this.#paste === undefined ? this.#readKeys(text, inputs) : this.#readPaste(text, inputs);
    return inputs;
  }

  /** A paste stays open, so that the rest of it is not taken for keys. */
  flush(): Input[] {
    if (this.#paste) return this.#takePaste();
    const inputs = inputOf("type", this.#begun);
    this.#begun = "";
    return inputs;
  }

  #takePaste(): Input[] {
    const { parts, size } = this.#paste!;
    this.#paste = { parts: [], size: 0 };
    return size > 0 ? [{ kind: "paste", bytes: concat(parts) }] : [];
  }

  /** Reads up to the start of a paste, and gives what follows that. */
  #readKeys(given: string, inputs: Action[]): string {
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
      const isPassed = prefix === undefined ? this.#prefix === undefined : key === prefix;
      const letter = isPassed && cursorKeyIn(key);
      if (letter) {
        inputs.push(...inputOf("type", typed), ...inputOf("cursor", letter));
        typed = "";
      } else if (isPassed) typed += key;
      else if (prefix !== undefined && key === "d") {
        inputs.push(...inputOf("type", typed), { kind: "detach" });
        return "";
      }
    }
    inputs.push(...inputOf("type", typed));
    if (start < 0) return "";
    this.#paste = { parts: [], size: 0 };
    this.#prefix = undefined;
    return given.slice(start + PASTE_START.length);
  }

  /** Reads up to the end of a paste, and gives what follows that. */
  #readPaste(text: string, inputs: Action[]): string {
    const end = text.indexOf(PASTE_END);
    if (end < 0) {
      const tail = text.slice(Math.max(0, text.lastIndexOf("\x1b")));
      this.#begun = PASTE_END.startsWith(tail) ? tail : text.slice(-3).match(BEGUN_CHARACTER)?.[0] ?? "";
    }
    const paste = this.#paste!;
    const part = bytesOf(text.slice(0, end < 0 ? text.length - this.#begun.length : end));
    paste.parts.push(part);
    paste.size += part.length;
    if (end >= 0 || paste.size >= MAX_PASTE) inputs.push(...this.#takePaste());
    if (end < 0) return "";
    this.#paste = undefined;
    return text.slice(end + PASTE_END.length);
  }
}
