// The words of tmux's configuration language, with its quoting.
import { decode, encode, rawByte } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { homeOf } from "../../os/users.ts";

const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  f: "\f",
  s: " ",
  v: "\v",
  r: "\r",
  n: "\n",
  t: "\t",
};

export interface Token {
  kind: "word" | "directive" | "\n" | ";" | "{" | "}" | "end";
  text: string;
}

export class SyntaxFailure extends Failure {
  constructor(message: string, readonly line: number) {
    super(message);
  }
}

export class Lexer {
  line = 1;
  readonly #text: string;
  #at = 0;
  #afterNewline = false;
  #afterDirective = false;

  constructor(text: string, readonly variable: (name: string) => string | undefined) {
    this.#text = text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  }

  fail(message: string = "syntax error"): never {
    throw new SyntaxFailure(message, this.line);
  }

  /** The next character, past any line that a backslash joins to the one after. Empty at the end. */
  #peek(): string {
    while (this.#text.startsWith("\\\n", this.#at)) {
      this.#at += 2;
      this.line++;
    }
    return this.#text[this.#at] ?? "";
  }

  #take(): string {
    const character = this.#peek();
    this.#at += character.length;
    return character;
  }

  #takeWhile(pattern: RegExp): string {
    let text = "";
    while (this.#peek() !== "" && pattern.test(this.#peek())) text += this.#take();
    return text;
  }

  #skipComment(): void {
    for (let character = this.#peek(); character !== "" && character !== "\n"; character = this.#peek()) {
      this.#at += this.#text.startsWith("\\\\", this.#at) ? 2 : 1;
    }
  }

  next(): Token {
    if (this.#afterNewline) this.line++;
    const isCondition = this.#afterDirective;
    this.#afterNewline = this.#afterDirective = false;
    this.#takeWhile(/[ \t]/);
    if (isCondition && this.#text.startsWith("#{", this.#at)) return { kind: "word", text: this.#format() };
    if (this.#peek() === "#") this.#skipComment();
    const first = this.#peek();
    if (first === "") return { kind: "end", text: "" };
    if (first === "\n" || first === ";" || first === "{" || first === "}") {
      this.#afterNewline = first === "\n";
      return { kind: first, text: this.#take() };
    }
    if (first !== "%") return { kind: "word", text: this.#word() };
    const text = this.#takeWhile(/[^ \t\n]/);
    if (/^[%\d]+$/.test(text)) return { kind: "word", text };
    if (!/^%(hidden|if|elif|else|endif)$/.test(text)) this.fail();
    this.#afterDirective = true;
    return { kind: "directive", text };
  }

  #format(): string {
    let text = "";
    let depth = 0;
    do {
      const piece = this.#peek() === "#" ? this.#take() + this.#take() : this.#take();
      if (piece === "" || piece.includes("\n")) this.fail();
      depth += piece === "#{" ? 1 : piece === "}" ? -1 : 0;
      text += piece;
    } while (depth > 0);
    return text;
  }

  #word(): string {
    let text = "";
    let quote = "";
    /** The quoting of the last character, as a tilde counts only at the start of a stretch. */
    let previous: string | undefined;
    while (this.#peek() !== "" && (quote || !" \t\n;}".includes(this.#peek()))) {
      const character = this.#take();
      if ((character === "'" || character === '"') && (!quote || quote === character)) {
        quote = quote ? "" : character;
        continue;
      }
      if (character === "\n") text += this.#lineInQuotes();
      // Two backslashes are a pair even here: the second doesn't join lines.
      else if (quote === "'") {
        text += character === "\\" && this.#text[this.#at] === "\\" ? (this.#at++, "\\\\") : character;
      } else if (character === "\\") text += this.#escape();
      else if (character === "$") text += this.#variable();
      else if (character === "~" && previous !== quote) text += this.#tilde();
      else text += character;
      previous = quote;
    }
    // Octal escapes may have spelled out UTF-8. A C string ends at a NUL.
    return (text.isWellFormed() ? text : decode(encode(text))).split("\0")[0];
  }

  /** Inside quotes, a new line loses its indent and any comment. */
  #lineInQuotes(): string {
    this.line++;
    this.#takeWhile(/[ \t]/);
    if (this.#peek() === "#" && !/[,#{}:]/.test(this.#text[this.#at + 1] ?? "")) this.#skipComment();
    return "\n";
  }

  #escape(): string {
    const character = this.#text[this.#at++] ?? this.fail();
    const digits = (count: number): string => Array.from({ length: count }, () => this.#take()).join("");
    if (/[0-7]/.test(character)) {
      const octal = character + digits(2);
      return /^[0-3][0-7]{2}$/.test(octal) ? rawByte(parseInt(octal, 8)) : this.fail("invalid octal escape");
    }
    if (character !== "u" && character !== "U") return ESCAPES[character] ?? character;
    const length = character === "u" ? 4 : 8;
    const hex = digits(length);
    const code = hex.length === length && /^[0-9a-f]+$/i.test(hex) ? parseInt(hex, 16) : Infinity;
    const isCharacter = code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return isCharacter ? String.fromCodePoint(code) : this.fail(`invalid \\${character} argument`);
  }

  #variable(): string {
    if (/[A-Za-z_]/.test(this.#peek())) return this.variable(this.#takeWhile(/\w/)) ?? "";
    if (this.#peek() !== "{") return "$";
    this.#take();
    const name = this.#takeWhile(/\w/);
    return this.#take() === "}" ? this.variable(name) ?? "" : this.fail("invalid environment variable");
  }

  #tilde(): string {
    const user = this.#takeWhile(/[^/ \t\n"']/);
    return (user ? homeOf(user) : this.variable("HOME")) ?? this.fail();
  }
}
