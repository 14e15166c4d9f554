// Finding an option by its name, and its value for a place.
import type { Options, OptionValue, Place, State } from "../../mux/state.ts";
import { attempt, Failure } from "../../os/failure.ts";
import { isExecutable } from "../../os/paths.ts";
import { loginShell } from "../../os/users.ts";
import type { Flags } from "../syntax/flags.ts";
import { type Level, type Option, OPTIONS } from "./table.ts";

const LEVELS: Level[] = ["server", "session", "window"];

export interface Named {
  name: string;
  index?: number;
}

/** The options that a command reads or writes. */
export interface Scope {
  level: Level | "pane";
  own: Options;
  /** Those that it inherits from, nearest first. None at the global level, where the defaults stand in. */
  parents: Options[];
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

export function defaultOf(name: string): OptionValue | undefined {
  const editor = (): string | undefined => Deno.env.get("VISUAL") ?? Deno.env.get("EDITOR");
  if (name === "default-shell") {
    const own = Deno.env.get("SHELL") ?? "";
    return isUsableShell(own) ? own : [loginShell()].find(isUsableShell) ?? "/bin/sh";
  }
  if (name === "editor" && editor()) return editor();
  if (/^(status|mode)-keys$/.test(name) && /vi[^/]*$/.test(editor() ?? "")) return "vi";
  return definitionOf(name)?.initial;
}

export function inherited({ own, parents }: Scope, name: string): OptionValue | undefined {
  return [own, ...parents].find((options) => Object.hasOwn(options, name))?.[name] ?? defaultOf(name);
}

/** An option's value at a place, whatever its level. */
export function valueAt(
  state: State,
  { session, window, pane }: Partial<Place>,
  name: string,
): OptionValue | undefined {
  const { options } = state;
  const parents = [pane?.options, window?.options, options.window, session?.options, options.session];
  return inherited({ level: "server", own: options.server, parents: parents.filter((each) => !!each) }, name);
}

/** The value of a built-in option that isn't an array. */
export function textAt(state: State, place: Partial<Place>, name: string): string {
  return valueAt(state, place, name) as string;
}

/** With `-q`, an option or a scope that doesn't exist is no error. */
export function unlessQuiet<T>(flags: Flags, find: () => T): T | undefined {
  return flags.has("q") ? attempt(find) : find();
}

/** The option that a command names, and the scope that it means. */
export function findOption(
  state: State,
  target: Partial<Place>,
  flags: Flags,
  windows: boolean,
  text: string,
): { named: Named; scope: Scope } | undefined {
  return unlessQuiet(flags, () => {
    const named = matchOption(text);
    return { named, scope: findScope(state, target, flags, windows, named.name) };
  });
}

/** A built-in option's level is its own. For a user's option, or for all options, the flags decide. */
export function findScope(state: State, target: Partial<Place>, flags: Flags, windows: boolean, name?: string): Scope {
  const asked = flags.has("s") ? "server" : flags.has("p") ? "pane" : windows || flags.has("w") ? "window" : "session";
  const fixed = name === undefined ? undefined : levelOf(name);
  const level = fixed === undefined ? asked : flags.has("p") && definitionOf(name!)!.perPane ? "pane" : fixed;
  if (level === "server" || (level !== "pane" && flags.has("g"))) {
    return { level, own: state.options[level], parents: [] };
  }
  const owner = target[level];
  if (!owner) throw new Failure(flags.has("t") ? `no such ${level}: ${flags.get("t")}` : `no current ${level}`);
  const parents = level === "pane" ? [target.window!.options, state.options.window] : [state.options[level]];
  return { level, own: owner.options, parents };
}
