// Reads an agent's command line, by what agents.toml says of its flags.
import { type Entry, ID } from "./entry.ts";

/** A session's id goes on a command line and in a path, so it can be neither a flag nor a pattern. */
export const SESSION_ID = /^\w[\w.:-]{0,199}$/;
/** Settings that are given inline may hold keys, and a descriptor's file won't be there again. */
const UNFIT_VALUE = /^\s*\{|\p{Cc}|^\/(dev|proc)\//u;
const FLAG_NAME = /^--[\w-]{1,60}|^-\w/;

/** A flag with its values, or an operand, which has no name. */
interface Argument {
  name?: string;
  values: string[];
}

/** Every flag that an entry names, with the form of its value: "", "VALUE", "VALUE...", or a key such as "model=". */
function formsOf(entry: Entry, name: string): string[] {
  const idFlags = [entry.resume?.[0]?.split("=")[0], ...entry.resume_spellings ?? []];
  if (idFlags.includes(name)) return ["VALUE"];
  const listed = [...entry.resume_flags ?? [], ...entry.resume_ignores ?? []].map((form) => form.split(" "));
  return listed.filter(([flag]) => flag === name).map(([, form = ""]) => form);
}

/** Splits `--flag=VALUE`, and `-fVALUE` where the entry knows that `-f` takes a value. */
function splitFlag(entry: Entry, word: string): [name: string, attached?: string] {
  const isWhole = formsOf(entry, word.split("=")[0]).length > 0;
  if (!isWhole && formsOf(entry, word.slice(0, 2))[0]) return [word.slice(0, 2), word.slice(2)];
  const [, name, attached] = word.match(/^([^=]*)(?:=(.*))?$/s)!;
  return [name, attached];
}

/** What follows `--` is left out, since it is a prompt. A flag that the entry doesn't know is taken to have a value. */
function parse(entry: Entry, args: readonly string[]): Argument[] {
  const rest = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  const all: Argument[] = [];
  while (rest.length > 0) {
    const word = rest.shift()!;
    if (!/^--?\w/.test(word)) {
      all.push({ values: [word] });
      continue;
    }
    const [name, attached] = splitFlag(entry, word);
    const [form = "VALUE"] = formsOf(entry, name);
    const values = attached === undefined ? [] : [attached];
    const most = form === "" || attached !== undefined ? 0 : form === "VALUE..." ? Infinity : 1;
    while (values.length < most && rest.length > 0 && !rest[0].startsWith("-")) values.push(rest.shift()!);
    all.push({ name, values });
  }
  return all;
}

/** The operands, the first of which may be a subcommand. */
export function operandsOf(entry: Entry, args: readonly string[]): string[] {
  return parse(entry, args).flatMap(({ name, values }) => name === undefined ? values : []);
}

/** The id that an agent was told to resume. One that is to be forked is not its own. */
export function resumedId(entry: Entry, args: readonly string[]): string | undefined {
  const all = parse(entry, args);
  if (!entry.resume?.length || all.some(({ name }) => name?.startsWith("--fork"))) return undefined;
  const names = [entry.resume[0].split("=")[0], ...entry.resume_spellings ?? []];
  const [subcommand, ...operands] = operandsOf(entry, args);
  const flag = all.findLast(({ name }) => names.includes(name!));
  const id = (names.includes(subcommand) ? operands[entry.resume.indexOf(ID) - 1] : flag?.values[0]) ?? "";
  // A word with no digit is a name or a keyword, such as "latest", and a short number is a place in a list.
  return SESSION_ID.test(id) && /\d/.test(id) && id.length >= 8 ? id : undefined;
}

export interface Flags {
  /** Each is a flag with its values. */
  kept: string[][];
  /** The names of the others. */
  dropped: string[];
}

function fits(form: string, values: string[]): boolean {
  if (form === "") return values.length === 0;
  return values.length > 0 && values[0].startsWith(form.replace(/^VALUE.*/, ""));
}

/** Picks the flags that are safe to store and to give again. No other argument is kept, since it may be a prompt. */
export function flagsOf(entry: Entry, args: readonly string[]): Flags {
  const { resume, resume_spellings, resume_picker, resume_ignores } = entry;
  const ignored = [resume, resume_spellings, resume_picker, resume_ignores].flatMap((forms) => forms ?? [])
    .map((form) => form.split(/[= ]/)[0]);
  const kept: string[][] = [];
  const dropped = new Set<string>();
  for (const { name, values } of parse(entry, args)) {
    if (name === undefined || ignored.includes(name)) continue;
    const isFit = formsOf(entry, name).some((form) => fits(form, values)) &&
      !values.some((value) => UNFIT_VALUE.test(value));
    // A value that starts with a dash would be read as a flag, were it a word of its own.
    if (isFit) kept.push(values[0]?.startsWith("-") ? [`${name}=${values[0]}`] : [name, ...values]);
    // An unknown short flag may have a key joined to it.
    else dropped.add(name.match(FLAG_NAME)![0]);
  }
  return { kept, dropped: [...dropped] };
}

/** False for a run that is no conversation at the terminal, such as `claude --print` or `codex exec`. */
export function isConversation(entry: Entry, args: readonly string[]): boolean {
  const words = [...parse(entry, args).map(({ name }) => name), operandsOf(entry, args)[0]];
  return !entry.resume_unless?.some((word) => words.includes(word));
}
