// One kind of agent: its entry in the registry, with the patterns compiled.
import { type Entry, KIND_PATTERNS, PLACES, type RuleEntry, type WantsEntry } from "./entry.ts";
import { Pattern } from "./pattern.ts";

export type Place = typeof PLACES[number];

/** It holds when all of its conditions do. */
export interface Rule {
  name: string;
  state: RuleEntry["state"];
  /** For a rule that means busy with something other than work. */
  reason?: string;
  box?: RuleEntry["box"];
  conditions: { place: Place; pattern: Pattern }[];
  unlessFooter?: Pattern;
  unlessText?: Pattern;
}

export type Kind =
  & {
    name: string;
    label: string;
    /** What starts it. */
    command: string[];
    emptyColumn?: number;
    rules: Rule[];
    wants: { state: WantsEntry["state"]; pattern: Pattern; say: string }[];
    entry: Entry;
  }
  & { [F in typeof KIND_PATTERNS[number]]?: Pattern };

function compilePattern(text: string | undefined, origin: string | undefined, field: string): Pattern | undefined {
  return text ? new Pattern(text, origin && `${origin}: ${field}`) : undefined;
}

function compileRule(entry: RuleEntry, origin: string | undefined): Rule[] {
  const { name, state, reason, box } = entry;
  if (state === "") return [];
  const where = origin && `${origin}: rule ${JSON.stringify(name)}`;
  const conditions = PLACES.flatMap((place) => {
    const pattern = compilePattern(entry[place], where, place);
    return pattern ? [{ place, pattern }] : [];
  });
  const unlessFooter = compilePattern(entry.unless_footer, where, "unless_footer");
  const unlessText = compilePattern(entry.unless_text, where, "unless_text");
  return [{ name, state, reason: reason || undefined, box, conditions, unlessFooter, unlessText }];
}

/** `origin` says where a user wrote the entry, for errors. A built-in entry has none. */
export function compileKind(entry: Entry, origin?: string): Kind {
  const kind: Kind = {
    name: entry.name,
    label: entry.label || entry.name,
    command: entry.command ?? [entry.name],
    emptyColumn: entry.empty_column === "" ? undefined : entry.empty_column,
    rules: (entry.rule ?? []).flatMap((rule) => compileRule(rule, origin)),
    wants: (entry.wants ?? []).map(({ state, pattern, say }) => ({
      state,
      pattern: new Pattern(pattern, origin && `${origin}: wants`),
      say: say || "$1",
    })),
    entry,
  };
  for (const field of KIND_PATTERNS) kind[field] = compilePattern(entry[field], origin, field);
  return kind;
}
