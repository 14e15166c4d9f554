// tmux's global and session environments. Only what was set is stored: the rest is the caller's own environment.
import type { Session, State, Variable } from "../../mux/model/state.ts";
import { compareText } from "../../os/bytes.ts";
import { withVariables } from "../../os/client.ts";
import { type OptionSource, valueAt } from "../options/lookup.ts";

export function setVariable(environment: Variable[], variable: Variable): void {
  const at = environment.findIndex((each) => each.name === variable.name);
  if (at < 0) environment.push(variable);
  else environment[at] = variable;
}

/** The variables of `-e NAME=VALUE` flags. */
export function parseAssignments(texts: readonly string[]): Variable[] {
  return texts.filter((text) => text.indexOf("=") > 0)
    .map((text) => ({ name: text.slice(0, text.indexOf("=")), value: text.slice(text.indexOf("=") + 1) }));
}

/** A session's environment, or with no session the global one, in order of name. */
export function listEnvironment(settings: OptionSource, session?: Session): Variable[] {
  const { state, client } = settings;
  const own = new Map(Object.entries(withVariables(client.env)));
  const names = session ? Object.values(valueAt(settings, {}, "update-environment")!) : [...own.keys()];
  const all: Variable[] = names.map((name) => ({ name, value: own.get(name) ?? null }));
  for (const variable of (session ?? state).environment) setVariable(all, variable);
  return all.filter((variable) => !variable.unset).sort((a, b) => compareText(a.name, b.name));
}

export function lookUpVariable(
  { state, client }: OptionSource,
  session: Session | undefined,
  name: string,
): string | undefined {
  const stored = session?.environment.find((each) => each.name === name && !each.unset) ??
    state.environment.find((each) => each.name === name);
  if (stored) return stored.value ?? undefined;
  return Object.hasOwn(client.env, name) ? client.env[name] : undefined;
}

/** What a program that tmux starts gets on top of its creator's environment. */
export function storedVariables(state: State, session?: Session): Map<string, string | undefined> {
  const all = [...state.environment, ...session?.environment.filter((variable) => !variable.unset) ?? []];
  return new Map(all.map(({ name, value, hidden }) => [name, hidden ? undefined : value ?? undefined]));
}
