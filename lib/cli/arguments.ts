// The one place that parses claude-wez's own flags, so that another parser is a small change.
import { parseArgs } from "node:util";
import { Failure, messageOf } from "../os/failure.ts";
import { out } from "../os/own-client.ts";

const USAGE_STATUS = 2;

type Spec = Record<string, { type: "string" | "boolean"; short?: string; multiple?: true }>;
type Value<Flag> = Flag extends { multiple: true } ? string[] : Flag extends { type: "string" } ? string : boolean;

export interface Parsed<S extends Spec> {
  flags: { [Name in keyof S]?: Value<S[Name]> };
  words: string[];
}

export function usageFailure(problem: string, help: string): Failure {
  return new Failure(`${problem}\n${help.split("\n\n")[0].trimEnd()}`, USAGE_STATUS);
}

/** Prints `help` and exits for `--help`. The first paragraph of `help` is the usage that an error shows. */
export function parseArguments<const S extends Spec>(
  args: string[],
  help: string,
  spec: S,
  mostWords: number = 0,
): Parsed<S> {
  let parsed;
  try {
    parsed = parseArgs({
      args,
      options: { ...spec, help: { type: "boolean", short: "h" } } as Spec,
      allowPositionals: true,
    });
  } catch (error) {
    throw usageFailure(messageOf(error).split(/\.\s/)[0].replace(/^./, (first) => first.toLowerCase()), help);
  }
  if (parsed.values.help) {
    out(help);
    Deno.exit(0);
  }
  if (parsed.positionals.length > mostWords) {
    throw usageFailure(`unexpected argument '${parsed.positionals[mostWords]}'`, help);
  }
  return { flags: parsed.values as Parsed<S>["flags"], words: parsed.positionals };
}
