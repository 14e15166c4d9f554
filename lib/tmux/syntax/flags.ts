// A command's flags and arguments.
import { Failure } from "../../os/failure.ts";

export class Flags {
  readonly #values = new Map<string, string[]>();

  add(flag: string, value: string): void {
    this.#values.set(flag, [...this.all(flag), value]);
  }

  has(flag: string): boolean {
    return this.#values.has(flag);
  }

  /** The last value given. */
  get(flag: string): string | undefined {
    return this.all(flag).at(-1);
  }

  all(flag: string): string[] {
    return this.#values.get(flag) ?? [];
  }

  names(): string[] {
    return [...this.#values.keys()].sort();
  }
}

/**
 * Reads flags up to the first argument or `--`. In `template`, a letter with a colon takes a value, and with two may.
 * Words that aren't strings are blocks of commands.
 */
export function parseFlags<Block>(
  template: string,
  words: readonly (string | Block)[],
): { flags: Flags; args: (string | Block)[] } {
  const flags = new Flags();
  let at = 0;
  for (let word = words[0]; typeof word === "string" && /^-./s.test(word); word = words[at]) {
    at++;
    if (word === "--") break;
    for (let i = 1; i < word.length; i++) {
      const flag = word[i];
      if (!/[A-Za-z0-9]/.test(flag)) throw new Failure(`invalid flag -${flag}`);
      const position = template.indexOf(flag);
      if (position < 0) throw new Failure(`unknown flag -${flag}`);
      if (template[position + 1] !== ":") {
        flags.add(flag, "");
        continue;
      }
      const value = word.slice(i + 1) || (words[at++] ?? (template[position + 2] === ":" ? "" : undefined));
      if (value === undefined) throw new Failure(`-${flag} expects an argument`);
      if (typeof value !== "string") throw new Failure(`-${flag} argument must be a string`);
      flags.add(flag, value);
      break;
    }
  }
  return { flags, args: words.slice(at) };
}
