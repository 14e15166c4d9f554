// Callers copy their environment into commands, API keys and all. Logs, which outlive WezTerm, are kept free of those.
import { type Environment, withVariables } from "./client.ts";

/** Shorter values, such as "1" and "xterm", are in too many texts by chance to be secrets. */
const SHORTEST_SECRET = 8;

/** Some texts with each inherited value replaced by its variable's name. */
export function withoutEnvironment(env: Environment, texts: readonly string[]): string[] {
  // The longest value goes first, since one may hold another.
  const variables = Object.entries(withVariables(env))
    .filter(([, value]) => value.length >= SHORTEST_SECRET)
    .sort(([, a], [, b]) => b.length - a.length);
  return texts.map((text) => variables.reduce((rest, [name, value]) => rest.split(value).join(`\${${name}}`), text));
}
