// From statements to commands with their flags. A whole list is checked before any of it runs.
import type { Transaction } from "../../mux/transaction.ts";
import { Failure } from "../../os/failure.ts";
import { findCommand } from "../commands/all.ts";
import { expandFormat } from "../format/expand.ts";
import { isTrue } from "../format/text.ts";
import { valueAt } from "../options/lookup.ts";
import { lookUpVariable, setVariable } from "../programs/environment.ts";
import { escapeWord } from "../syntax/escape.ts";
import { parseFlags } from "../syntax/flags.ts";
import { SyntaxFailure } from "../syntax/lexer.ts";
import { parseText, type Statement } from "../syntax/parser.ts";
import type { Call } from "./call.ts";
import type { Command, Invocation } from "./command.ts";
import { remember } from "./missing.ts";

/** Parses text in tmux's language. `dry` leaves the environment as it is. */
export function parse(call: Call, tx: Transaction, text: string, dry: boolean = false): Promise<Statement[]> {
  return parseText(text, {
    variable: (name) => lookUpVariable(tx, undefined, name),
    assign: (name, value, hidden) => dry || setVariable(tx.state.environment, { name, value, hidden }),
    isTrue: async (format) => {
      await tx.list();
      return isTrue(await expandFormat({ call, tx, ...call.currentPlace(tx) }, format));
    },
  });
}

export async function compile(
  call: Call,
  tx: Transaction,
  statements: Statement[],
  aliases: boolean = true,
): Promise<Invocation[]> {
  const invocations: Invocation[] = [];
  for (const statement of statements) {
    const [name, ...rest] = statement.words;
    const alias = aliases &&
      Object.values(valueAt(tx, {}, "command-alias")!).find((each) => each.startsWith(`${name}=`));
    if (!alias) {
      invocations.push(await compileOne(call, tx, statement));
      continue;
    }
    const expanded = (await parse(call, tx, alias.slice(name.length + 1))).map(({ words }) => ({
      ...statement,
      words,
    }));
    expanded.at(-1)?.words.push(...rest);
    invocations.push(...await compile(call, tx, expanded, false));
  }
  return invocations;
}

async function compileOne(
  call: Call,
  tx: Transaction,
  { words: [name, ...rest], line, group }: Statement,
): Promise<Invocation> {
  let command: Command | undefined;
  try {
    command = findCommand(name as string);
    const { flags, args: words } = parseFlags(command.flags, rest);
    const misplaced = words.findIndex((word, i) => typeof word !== "string" && !command!.takesBlock?.(i));
    if (misplaced >= 0) throw new Failure(`argument ${misplaced + 1} must be "string"`);
    const [fewest, most] = command.args ?? [0, 0];
    if (words.length < fewest) throw new Failure(`too few arguments (need at least ${fewest})`);
    if (words.length > most) throw new Failure(`too many arguments (need at most ${most})`);
    const args: string[] = [];
    for (const word of words) args.push(typeof word === "string" ? word : await normalizeCommands(call, tx, word));
    return { command, flags, args, words, line, group };
  } catch (error) {
    if (!(error instanceof Failure) || error instanceof SyntaxFailure) throw error;
    const message = !command
      ? error.message
      : error.message === "invalid flag -?"
      ? `usage: ${command.name} ${command.usage}`
      : `command ${command.name}: ${error.message}`;
    if (/unknown (command|flag)/.test(message)) remember(call.instance, call.client.env, message);
    throw new SyntaxFailure(message, line);
  }
}

/** A command as tmux prints it back. `isToBeRead` adds the `--` that an argument like a flag needs to be read again. */
export function describe({ command, flags, args, words }: Invocation, isToBeRead: boolean = false): string {
  const takesValue = (flag: string): boolean => command.flags.includes(`${flag}:`);
  const switches = flags.names().filter((flag) => !takesValue(flag)).map((flag) => flag.repeat(flags.all(flag).length));
  return [
    command.name,
    ...switches.length > 0 ? [`-${switches.join("")}`] : [],
    ...flags.names().filter(takesValue).flatMap((flag) =>
      flags.all(flag).map((value) => `-${flag} ${escapeWord(value)}`)
    ),
    ...isToBeRead && /^-./s.test(args[0] ?? "") ? ["--"] : [],
    ...args.map((arg, i) => typeof words[i] === "string" ? escapeWord(arg) : `{ ${arg} }`),
  ].join(" ");
}

/** The commands that are one argument of another. Those in a string are all of one line. */
export async function compileArgument(call: Call, tx: Transaction, word: string | Statement[]): Promise<Invocation[]> {
  if (typeof word !== "string") return await compile(call, tx, word);
  const statements = await parse(call, tx, word);
  return await compile(call, tx, statements.map((each) => ({ ...each, group: 0 })));
}

/** The commands of a block or an option, checked, and as tmux would print them back. */
export async function normalizeCommands(call: Call, tx: Transaction, text: string | Statement[]): Promise<string> {
  const invocations = await compileArgument(call, tx, text);
  return invocations.map((invocation) => describe(invocation, true)).join(" ; ");
}
