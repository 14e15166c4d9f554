import type { OptionValue, Place } from "../../mux/model/state.ts";
import { compareText } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { ownValue } from "../options/assign.ts";
import { definitionOf, findOption, inherited, type Named, type OptionScope } from "../options/lookup.ts";
import { findScope } from "../options/scope.ts";
import { OPTIONS } from "../options/table.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { escapeWord } from "../syntax/escape.ts";

/** Prints an option if the scope has it, or with `-A` inherits it, and says whether it did. */
function print({ call, flags, args }: Context<unknown>, scope: OptionScope, { name, index }: Named): boolean {
  const own = ownValue(scope, name);
  const value: OptionValue | undefined = own ?? (flags.has("A") ? inherited(scope, name) : undefined);
  if (value === undefined) return false;
  const type = definitionOf(name)?.type ?? "text";
  const mark = own === undefined ? "*" : "";
  const items = typeof value === "string"
    ? [[index, value]]
    : index === undefined
    ? Object.entries(value)
    : [[index, value[index] ?? ""]];
  if (items.length === 0 && !flags.has("v")) call.print(name + (args.length === 0 ? mark : ""));
  for (const [at, text] of items as [number | undefined, string][]) {
    const shown = type === "text" || type === "style" ? escapeWord(text) : text;
    call.print(flags.has("v") ? text : `${name}${at === undefined ? "" : `[${at}]`}${mark} ${shown}`);
  }
  return true;
}

async function show(context: Context<Partial<Place>>, windows: boolean, onlyHooks: boolean = false): Promise<void> {
  const { flags, args, expand } = context;
  if (args.length > 0) {
    const text = await expand(args[0]);
    const named = findOption(flags, text);
    const scope = named && await findScope(context, windows, named.name);
    if (named && scope && !print(context, scope, named) && text.startsWith("@") && !flags.has("q")) {
      throw new Failure(`invalid option: ${text}`);
    }
    return;
  }
  const scope = await findScope(context, windows);
  if (!scope) return;
  const { level, own } = scope;
  const isWanted = (name: string): boolean => {
    const { perPane, isHook } = definitionOf(name)!;
    return (level !== "pane" || perPane === true) && (isHook ? onlyHooks || flags.has("H") : !onlyHooks);
  };
  const builtIn = Object.keys(OPTIONS[level === "pane" ? "window" : level]()).filter(isWanted);
  const users = onlyHooks ? [] : Object.keys(own).filter((each) => each.startsWith("@")).sort(compareText);
  for (const name of [...users, ...builtIn]) print(context, scope, { name });
}

export const showOptions: Command = command({
  name: "show-options",
  findsOwnPane: true,
  alias: "show",
  usage: "[-AgHpqsvw] [-t target-pane] [option]",
  flags: "AgHpqst:vw",
  args: [0, 1],
  note: "`focus-events` is on by default.",
  run: (context) => show(context, false),
});

export const showWindowOptions: Command = command({
  name: "show-window-options",
  alias: "showw",
  usage: "[-gv] [-t target-window] [option]",
  flags: "gvt:",
  args: [0, 1],
  run: (context) => show(context, true),
});

export const showHooks: Command = command({
  name: "show-hooks",
  usage: "[-gpw] [-t target-pane] [hook]",
  flags: "gpt:w",
  args: [0, 1],
  run: (context) => show(context, false, true),
});
