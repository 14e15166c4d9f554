import type { Place } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { assign, ownValue, unassign } from "../options/assign.ts";
import { definitionOf, findOption } from "../options/lookup.ts";
import { findScope } from "../options/scope.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { windowName } from "../targets/names.ts";
import { noteStyle } from "../targets/team.ts";

async function set(context: Context<Partial<Place>>, windows: boolean): Promise<void> {
  const { call, tx, flags, args, expand } = context;
  const text = await expand(args[0]);
  const named = findOption(flags, text);
  const value = flags.has("F") && args.length > 1 ? await expand(args[1]) : args[1];
  const scope = named && await findScope(context, windows, named.name);
  if (!named || !scope) return;
  const { target } = scope;
  const { name, index } = named;
  if (index !== undefined && definitionOf(name)?.separators === undefined) throw new Failure(`not an array: ${text}`);
  const old = ownValue(scope, name);
  if (flags.has("o") && !flags.has("u") && (index === undefined ? old : old?.[index]) !== undefined) {
    if (flags.has("q")) return;
    throw new Failure(`already set: ${text}`);
  }
  // A window whose name stops being automatic keeps the one that it has.
  if (name === "automatic-rename" && !flags.has("g") && target.window) {
    target.window.name = await windowName(call, tx, target.session!, target.window);
  }
  if (flags.has("U") && scope.level === "window") {
    for (const pane of target.window?.panes ?? []) {
      unassign({ ...scope, own: pane.options, parents: [scope.own] }, named);
    }
  }
  if (flags.has("u") || flags.has("U")) unassign(scope, named);
  else assign(scope, named, value, flags.has("a"));
  if (!/^window-(active-)?style$/.test(name)) return;
  if (scope.level === "pane") noteStyle(context, target.pane!, value);
  // Every pane that the style reaches has to be known, and known to be open, before it can be painted.
  else await tx.list();
}

const SET = { args: [1, 2] as [number, number], takesBlock: (position: number): boolean => position === 1 };

export const setOption: Command = command({
  ...SET,
  name: "set-option",
  alias: "set",
  usage: "[-aFgopqsuUw] [-t target-pane] option [value]",
  flags: "aFgopqst:uUw",
  note: "Every option is checked and kept, and those listed in compatibility.md act. The rest are cosmetic.",
  run: (context) => set(context, false),
});

export const setWindowOption: Command = command({
  ...SET,
  name: "set-window-option",
  alias: "setw",
  usage: "[-aFgoqu] [-t target-window] option [value]",
  flags: "aFgoqt:u",
  run: (context) => set(context, true),
});
