// Callers copy their environment into commands, API keys and all. These are the values to keep out of logs and files.
import { type Environment, withVariables } from "./client.ts";

/** Shorter values, such as "1" and "xterm", are in too many texts by chance to be secrets. */
const SHORTEST_SECRET = 8;

/** Names and values, the longest value first, since one may hold another. */
export function inheritedValues(env: Environment): [name: string, value: string][] {
  return Object.entries(withVariables(env))
    .filter(([, value]) => value.length >= SHORTEST_SECRET)
    .sort(([, a], [, b]) => b.length - a.length);
}

/** Some texts with each inherited value replaced by its variable's name. */
export function withoutEnvironment(env: Environment, texts: readonly string[]): string[] {
  const variables = inheritedValues(env);
  return texts.map((text) => variables.reduce((rest, [name, value]) => rest.split(value).join(`\${${name}}`), text));
}
