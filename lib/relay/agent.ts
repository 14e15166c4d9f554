// One entry of the registry, checked and compiled.
import { Failure, messageOf } from "../os/failure.ts";

export const USER = "user";

const PATTERNS = [
  "match_current_command",
  "match_pane_title",
  "match_process",
  "dialog",
  "busy",
  "prompt",
  "placeholder",
  "escape",
] as const;
type PatternField = typeof PATTERNS[number];

export const FIELDS: readonly string[] = ["name", "label", ...PATTERNS, "empty_column"];

/** As it is written in agents.toml. */
export type Entry = { name: string; label?: string; empty_column?: number | "" } & { [F in PatternField]?: string };

export type Agent =
  & { name: string; label: string; emptyColumn?: number; entry: Entry }
  & {
    [F in PatternField]?: RegExp;
  };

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

function compilePattern(text: string): RegExp {
  const source = text.replace(/^\(\?i\)/, "").replace(/\[:(\w+):\]/g, (whole, name) => CLASSES[name] ?? whole);
  return new RegExp(source, text.startsWith("(?i)") ? "i" : "");
}

/** Fails with the field that is at fault. */
export function compileAgent(entry: Entry): Agent {
  const { name, label = name, empty_column: column = "" } = entry;
  if (name === undefined) throw new Failure("has no name");
  if (typeof name !== "string" || !/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u.test(name)) {
    throw new Failure("name must be letters, digits, '_', '.' and '-', since it goes in headers");
  }
  if (name === USER) throw new Failure(`name can't be "${USER}", which stands for a sender that is no agent`);
  if (typeof label !== "string") throw new Failure("label must be a string");
  if (column !== "" && !(Number.isInteger(column) && column >= 0)) {
    throw new Failure('empty_column must be a whole number from 0, or "" for none');
  }
  const agent: Agent = { name, label: label || name, emptyColumn: column === "" ? undefined : column, entry };
  for (const field of PATTERNS) {
    const text = entry[field] ?? "";
    if (typeof text !== "string") throw new Failure(`${field} must be a string`);
    try {
      if (text !== "") agent[field] = compilePattern(text);
    } catch (error) {
      throw new Failure(`${field} is a bad regular expression: ${messageOf(error).replace(/^[^:]*: /, "")}`);
    }
  }
  return agent;
}
