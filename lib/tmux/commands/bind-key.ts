// Keys go to WezTerm, so no binding ever runs. They are checked and kept, so that a tmux.conf loads and can read them back.
import type { Binding, State } from "../../mux/model/state.ts";
import { compareText } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { textWidth } from "../../os/text.ts";
import { pad } from "../format/text.ts";
import { textAt } from "../options/lookup.ts";
import { type Command, command, type Context, MANY } from "../queue/command.ts";
import { compile, compileArgument, describe } from "../queue/compile.ts";
import { parseBindable } from "../syntax/bindable.ts";
import { escapeWord } from "../syntax/escape.ts";
import type { Flags } from "../syntax/flags.ts";
import { splitArguments } from "../syntax/parser.ts";

/** tmux has these from the start, for its default bindings. Here they start out empty. */
const STANDARD_TABLES = ["copy-mode", "copy-mode-vi", "prefix", "root"];

function tableOf(flags: Flags): string {
  return flags.get("T") ?? (flags.has("n") ? "root" : "prefix");
}

function requireTable({ bindings = [] }: State, table: string): void {
  if (STANDARD_TABLES.includes(table) || bindings.some((each) => each.table === table)) return;
  throw new Failure(`table ${table} doesn't exist`);
}

function keyNamed(text: string, fault: string = "unknown key"): string {
  const key = parseBindable(text);
  if (!key) throw new Failure(`${fault}: ${text}`);
  return key.name;
}

/** The commands after the key, as tmux prints them back. */
async function commandsOf({ call, tx, words: [, ...words] }: Context<unknown>): Promise<string> {
  const invocations = words.length === 1
    ? await compileArgument(call, tx, words[0])
    : await compile(call, tx, splitArguments(words));
  const lines = [...Map.groupBy(invocations, ({ group }) => group).values()];
  return lines.map((line) => line.map((each) => describe(each)).join(" \\; ")).join(" \\;\\; ");
}

export const bindKey: Command = command({
  name: "bind-key",
  alias: "bind",
  usage: "[-nr] [-T key-table] [-N note] key [command [argument ...]]",
  flags: "nrN:T:",
  args: [1, MANY],
  takesBlock: (position) => position > 0,
  status: "cosmetic",
  note: "The binding is checked and kept, but keys go to WezTerm, so bind them in its configuration",
  async run(context) {
    const { tx: { state }, flags, args } = context;
    const [table, key] = [tableOf(flags), keyNamed(args[0])];
    const bindings = state.bindings ?? [];
    const old = bindings.find((each) => each.table === table && each.key === key);
    if (args.length === 1) {
      // With no command, only the note and the repetition of an existing binding change.
      if (old) Object.assign(old, { note: flags.get("N") ?? old.note, repeats: flags.has("r") || old.repeats });
      return;
    }
    const binding = { table, key, commands: await commandsOf(context), note: flags.get("N"), repeats: flags.has("r") };
    state.bindings = [...bindings.filter((each) => each !== old), binding];
  },
});

function unbind({ tx: { state }, flags, args }: Context<unknown>): void {
  if (flags.has("a") && args.length > 0) throw new Failure("key given with -a");
  if (!flags.has("a") && args.length === 0) throw new Failure("missing key");
  const key = flags.has("a") ? undefined : keyNamed(args[0]);
  const table = tableOf(flags);
  requireTable(state, table);
  state.bindings = state.bindings?.filter((each) => each.table !== table || (key !== undefined && each.key !== key));
}

export const unbindKey: Command = command({
  name: "unbind-key",
  alias: "unbind",
  usage: "[-anq] [-T key-table] key",
  flags: "anqT:",
  args: [0, 1],
  status: "cosmetic",
  note: "It removes a binding that `bind-key` kept",
  run(context) {
    try {
      unbind(context);
    } catch (error) {
      if (!(error instanceof Failure && context.flags.has("q"))) throw error;
    }
  },
});

function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);
}

function asCommands(bindings: Binding[]): string[] {
  const tableWidth = widest(bindings.map(({ table }) => table));
  const keyWidth = widest(bindings.map(({ key }) => escapeWord(key)));
  const blank = bindings.some(({ repeats }) => repeats) ? "   " : "";
  return bindings.map(({ table, key, commands, repeats }) =>
    `bind-key ${repeats ? "-r " : blank}-T ${pad(table, tableWidth)} ${pad(escapeWord(key), keyWidth)} ${commands}`
  );
}

/** `-N`: each key with its note. Unless a table is named, those of `root` come first, and then those after the prefix. */
function asNotes({ tx, flags }: Context<unknown>, bindings: Binding[]): string[] {
  const keys = bindings.filter(({ key }) => !parseBindable(key)?.isMouse);
  const inTable = (name: string): Binding[] => keys.filter(({ table }) => table === name);
  const linesOf = (listed: Binding[], leadOf: (binding: Binding) => string): string[] => {
    const width = widest(listed.filter(({ note }) => note).map(({ key }) => key));
    return listed.filter(({ note }) => note || flags.has("a"))
      .map((each) => leadOf(each) + pad(each.key, width + 1) + (each.note || each.commands));
  };
  if (flags.has("T")) return linesOf(keys, () => flags.get("P") ?? "");

  const prefix = textAt(tx, {}, "prefix");
  const lead = flags.get("P") ?? (prefix === "None" ? "" : `${prefix} `);
  const listed = [...inTable("root"), ...prefix === "None" ? [] : inTable("prefix")];
  return linesOf(listed, ({ table }) => table === "root" ? pad("", textWidth(lead)) : lead);
}

export const listKeys: Command = command({
  name: "list-keys",
  alias: "lsk",
  usage: "[-1aN] [-P prefix-string] [-T key-table] [key]",
  flags: "1aNP:T:",
  args: [0, 1],
  note: "Lists what `bind-key` has kept. There are no default bindings.",
  run(context) {
    const { call, tx: { state }, flags, args } = context;
    const only = args.length > 0 ? keyNamed(args[0], "invalid key") : undefined;
    const table = flags.get("T");
    if (table !== undefined) requireTable(state, table);
    const bindings = (state.bindings ?? [])
      .filter((each) => each.table === (table ?? each.table) && each.key === (only ?? each.key))
      .map((each) => ({ ...each, rank: parseBindable(each.key)?.rank ?? 0 }))
      .sort((a, b) => compareText(a.table, b.table) || a.rank - b.rank);
    const lines = flags.has("N") ? asNotes(context, bindings) : asCommands(bindings);
    if (only !== undefined && lines.length === 0) throw new Failure(`unknown key: ${args[0]}`);
    for (const line of flags.has("1") ? lines.slice(0, 1) : lines) call.print(line);
  },
});
