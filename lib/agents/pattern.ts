// A regular expression from agents.toml. One that a user wrote runs under a time limit, since it may backtrack for ever.
import { Failure } from "../os/failure.ts";
import { withTimeLimit } from "../os/time-limit.ts";

let timeLimit = 1000;

/** Sets how many milliseconds a user's pattern may take, in this whole process. */
export function limitPatternsTo(ms: number): void {
  timeLimit = ms;
}

/** Registries written for `grep -E` use these. */
const CLASSES: Record<string, string> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \\t",
  digit: "0-9",
  lower: "a-z",
  punct: "!-/:-@[-`{-~",
  space: "\\s",
  upper: "A-Z",
  xdigit: "0-9A-Fa-f",
};

/** A pattern that was stopped at the time limit. */
export class SlowPattern extends Failure {}

/** Throws a SyntaxError if the text is no regular expression. */
export function toRegExp(text: string): RegExp {
  const source = text.replace(/^\(\?i\)/, "").replace(/\[:(\w+):\]/g, (whole, name) => CLASSES[name] ?? whole);
  return new RegExp(source, text.startsWith("(?i)") ? "i" : "");
}

export class Pattern {
  readonly #expression: RegExp;
  readonly #origin?: string;

  /** `origin` names the file and the field of a user's pattern. A built-in one has none, and runs with no limit. */
  constructor(text: string, origin?: string) {
    this.#expression = toRegExp(text);
    this.#origin = origin;
  }

  #run<T>(action: () => T): T {
    if (this.#origin === undefined) return action();
    const result = withTimeLimit(timeLimit, action);
    if (result !== undefined) return result;
    throw new SlowPattern(
      `${this.#origin} took more than ${timeLimit / 1000} second to match; ` +
        "rewrite it without a repetition inside a repetition, such as (a+)+",
    );
  }

  /** For each text, whether it matches. */
  matchEach(texts: readonly string[]): boolean[] {
    return this.#run(() => texts.map((text) => this.#expression.test(text)));
  }

  /** Whether any of the texts matches. */
  test(...texts: readonly string[]): boolean {
    return this.matchEach(texts).includes(true);
  }

  /** The last match in a text of several lines. Here ^ and $ match at each line. */
  lastMatch(text: string): RegExpExecArray | undefined {
    const expression = new RegExp(this.#expression, `${this.#expression.flags}gm`);
    return this.#run(() => [...text.matchAll(expression)]).at(-1);
  }

  replaceAll(text: string, replacement: string): string {
    return this.#run(() => text.replace(new RegExp(this.#expression, `${this.#expression.flags}g`), replacement));
  }
}
