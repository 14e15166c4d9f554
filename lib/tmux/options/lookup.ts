// Finding an option by its name, and its value for a place.
import type { Options, OptionValue, Place, State } from "../../mux/model/state.ts";
import type { Client, Environment } from "../../os/client.ts";
import { attempt, Failure } from "../../os/failure.ts";
import { isExecutable } from "../../os/paths.ts";
import { loginShell } from "../../os/users.ts";
import type { Flags } from "../syntax/flags.ts";
import { type Level, type Option, OPTIONS } from "./table.ts";

const LEVELS: Level[] = ["server", "session", "window"];

/** Where options come from. Some defaults are the caller's own, such as its shell. */
export interface OptionSource {
  readonly state: State;
  readonly client: Client;
}

export interface Named {
  name: string;
  index?: number;
}

/** The options that a command reads or writes. */
export interface OptionScope {
  level: Level | "pane";
  own: Options;
  /** The options that `own` inherits from, nearest first. None at the global level, where the defaults stand in. */
  parents: Options[];
  env: Environment;
}

export function levelOf(name: string): Level | undefined {
  // The tables are built on first use, which a user's option is spared.
  if (name.startsWith("@")) return undefined;
  return LEVELS.find((level) => Object.hasOwn(OPTIONS[level](), name));
}

/** Undefined for a user's `@` option. */
export function definitionOf(name: string): Option | undefined {
  const level = levelOf(name);
  return level && OPTIONS[level]()[name];
}

export function splitIndex(text: string): Named {
  const match = text.match(/^([^[]+)\[(\d{1,9})\]$/);
  return match ? { name: match[1], index: Number(match[2]) } : { name: text };
}

/** The option that a name, or the start of only one name, stands for. */
export function matchOption(text: string): Named {
  const { name, index } = splitIndex(text);
  if (name.startsWith("@") && !name.includes("[")) return { name, index };
  const spelled = name.replace(/color(s?)$/, "colour$1");
  const found = levelOf(spelled)
    ? [spelled]
    : LEVELS.flatMap((level) => Object.keys(OPTIONS[level]())).filter((each) => name && each.startsWith(name));
  if (found.length !== 1) throw new Failure(`${found.length > 1 ? "ambiguous" : "invalid"} option: ${text}`);
  return { name: found[0], index };
}

export function isUsableShell(path: string): boolean {
  return path.startsWith("/") && isExecutable(path);
}

export function defaultOf(env: Environment, name: string): OptionValue | undefined {
  const editor = env.VISUAL ?? env.EDITOR;
  if (name === "default-shell") {
    const own = env.SHELL ?? "";
    return isUsableShell(own) ? own : [loginShell()].find(isUsableShell) ?? "/bin/sh";
  }
  if (name === "editor" && editor) return editor;
  if (/^(status|mode)-keys$/.test(name) && /vi[^/]*$/.test(editor ?? "")) return "vi";
  return definitionOf(name)?.initial;
}

export function inherited({ own, parents, env }: OptionScope, name: string): OptionValue | undefined {
  return [own, ...parents].find((options) => Object.hasOwn(options, name))?.[name] ?? defaultOf(env, name);
}

/** An option's value at a place, whatever its level. */
export function valueAt(
  { state, client: { env } }: OptionSource,
  { session, window, pane }: Partial<Place>,
  name: string,
): OptionValue | undefined {
  const { options } = state;
  const parents = [pane?.options, window?.options, options.window, session?.options, options.session];
  return inherited({ level: "server", own: options.server, parents: parents.filter((each) => !!each), env }, name);
}

/** The value of a built-in option that isn't an array. */
export function textAt(settings: OptionSource, place: Partial<Place>, name: string): string {
  return valueAt(settings, place, name) as string;
}

/** With `-q`, an option that doesn't exist is no error. */
export function findOption(flags: Flags, text: string): Named | undefined {
  return flags.has("q") ? attempt(() => matchOption(text)) : matchOption(text);
}
