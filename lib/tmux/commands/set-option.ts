import type { Place } from "../../mux/state.ts";
import { attempt, Failure } from "../../os/failure.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import type { Flags } from "../syntax/flags.ts";
import { windowName } from "../targets/names.ts";
import { assign, ownValue, unassign } from "../options/assign.ts";
import { definitionOf, findOption, matchOption } from "../options/lookup.ts";

async function set(context: Context<Partial<Place>>, windows: boolean): Promise<void> {
  const { call, mux, flags, args, target, expand } = context;
  const text = await expand(args[0]);
  const found = findOption(mux.state, target, flags, windows, text);
  if (!found) return;
  const { named, scope } = found;
  const { name, index } = named;
  if (index !== undefined && definitionOf(name)?.separators === undefined) throw new Failure(`not an array: ${text}`);
  const old = ownValue(scope, name);
  if (flags.has("o") && !flags.has("u") && (index === undefined ? old : old?.[index]) !== undefined) {
    if (flags.has("q")) return;
    throw new Failure(`already set: ${text}`);
  }
  // A window whose name stops being automatic keeps the one that it has.
  if (name === "automatic-rename" && !flags.has("g") && target.window) {
    target.window.name = await windowName(call, mux, target.session!, target.window);
  }
  if (flags.has("U") && scope.level === "window") {
    for (const pane of target.window?.panes ?? []) {
      unassign({ ...scope, own: pane.options, parents: [scope.own] }, named);
    }
  }
  if (flags.has("u") || flags.has("U")) unassign(scope, named);
  else assign(scope, named, flags.has("F") && args.length > 1 ? await expand(args[1]) : args[1], flags.has("a"));
}

/** Colours and names that reach beyond one pane need WezTerm's listing. */
function isLight(flags: Flags, [name]: readonly string[]): boolean {
  if (flags.has("F") || name.includes("#")) return false;
  return flags.has("p") && name !== "automatic-rename" ||
    (flags.has("g") || flags.has("s")) &&
      !/^(window-(active-)?style|automatic-rename)$/.test(attempt(() => matchOption(name).name) ?? "");
}

const SET = { args: [1, 2] as [number, number], takesBlock: (position: number): boolean => position === 1, isLight };

export const setOption: Command = command({
  ...SET,
  name: "set-option",
  alias: "set",
  usage: "[-aFgopqsuUw] [-t target-pane] option [value]",
  flags: "aFgopqst:uUw",
  optionalTarget: "pane",
  note: "Every option is checked and kept, and those listed in compatibility.md act. The rest are cosmetic.",
  run: (context) => set(context, false),
});

export const setWindowOption: Command = command({
  ...SET,
  name: "set-window-option",
  alias: "setw",
  usage: "[-aFgoqu] [-t target-window] option [value]",
  flags: "aFgoqt:u",
  optionalTarget: "window",
  run: (context) => set(context, true),
});
