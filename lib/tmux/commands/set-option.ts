import type { Place } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { normalizeCommands } from "../queue/compile.ts";
import { prepareHook } from "../queue/hooks.ts";
import { checkAlerts, observeFocus } from "../watcher/observe.ts";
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
  const option = definitionOf(name);
  // What the user did before a hook was set is no event for it.
  if (option?.isHook) await tx.list();
  // A window whose name stops being automatic keeps the one that it has.
  if (name === "automatic-rename" && !flags.has("g") && target.window) {
    const present = await windowName(call, tx, target.session!, target.window);
    tx.change("nobody", () => target.window!.name = present);
  }
  if (flags.has("U") && scope.level === "window") {
    for (const pane of target.window?.panes ?? []) {
      unassign({ ...scope, own: pane.options, parents: [scope.own] }, named);
    }
  }
  if (flags.has("u") || flags.has("U")) unassign(scope, named);
  else if (option?.type !== "command" || value === undefined) assign(scope, named, value, flags.has("a"));
  else assign(scope, named, await normalizeCommands(call, tx, value), flags.has("a"));
  if (option?.isHook) await observeFocus(tx);
  if (name === "monitor-activity" || name === "monitor-silence") {
    await tx.list();
    checkAlerts(tx);
  }
  if (!/^window-(active-)?style$/.test(name)) return;
  if (scope.level === "pane") noteStyle(context, target.pane!, value);
  // Every pane that the style reaches has to be known, and known to be open, before it can be painted.
  else await tx.list();
}

const SET = { args: [1, 2] as [number, number], takesBlock: (position: number): boolean => position === 1 };

export const setOption: Command = command({
  ...SET,
  name: "set-option",
  findsOwnPane: true,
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

export const setHook: Command = command({
  ...SET,
  name: "set-hook",
  findsOwnPane: true,
  usage: "[-agpRuw] [-t target-pane] hook [command]",
  flags: "agpRt:uw",
  note: "Every hook can be set. events.md lists the few that never fire.",
  async run(context) {
    const { call, tx, flags, args, locate, expand, runNext } = context;
    if (!flags.has("R")) return await set(context, false);
    const { invocations, frame } = await prepareHook(call, tx, await expand(args[0]), await locate("pane"));
    runNext(invocations, { frame });
  },
});
