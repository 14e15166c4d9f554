// The one place that parses claude-wez's own flags, so that another parser is a small change.
import { parseArgs } from "node:util";
import { Failure, messageOf } from "../os/failure.ts";
import { out } from "../os/own-client.ts";
import { type Flag, helpOf, synopsisOf, type Usage } from "./usage/usage.ts";

const USAGE_STATUS = 2;

type Value<F> = F extends { multiple: true } ? string[] : F extends { value: string } ? string : boolean;

export interface Parsed<U extends Usage> {
  flags: { [Name in keyof U["flags"]]?: Value<U["flags"][Name]> };
  words: string[];
}

export function usageFailure(problem: string, usage: Usage): Failure {
  return new Failure(`${problem}\n${synopsisOf(usage)}`, USAGE_STATUS);
}

function optionOf({ value, short, multiple }: Flag): { type: "string" | "boolean"; short?: string; multiple?: true } {
  return { type: value === undefined ? "boolean" : "string", ...short && { short }, ...multiple && { multiple } };
}

/** Prints the help and exits for `--help`. */
export function parseArguments<const U extends Usage>(args: string[], usage: U, mostWords: number = 0): Parsed<U> {
  const flags = Object.entries<Flag>({ ...usage.flags, help: { about: "", short: "h" } });
  const options = Object.fromEntries(flags.map(([name, flag]) => [name, optionOf(flag)]));
  let parsed;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw usageFailure(messageOf(error).split(/\.\s/)[0].replace(/^./, (first) => first.toLowerCase()), usage);
  }
  if (parsed.values.help) {
    out(helpOf(usage));
    Deno.exit(0);
  }
  if (parsed.positionals.length > mostWords) {
    throw usageFailure(`unexpected argument '${parsed.positionals[mostWords]}'`, usage);
  }
  return { flags: parsed.values as Parsed<U>["flags"], words: parsed.positionals };
}

/** What `--json` prints. */
export function printJson(value: unknown): void {
  out(`${JSON.stringify(value, null, 2)}\n`);
}
