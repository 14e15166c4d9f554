// What agents.toml says about ending an agent, and about bringing its conversation back.
import { z } from "npm:zod@4.6.7";
import type { Environment } from "../os/client.ts";
import { home } from "../os/users.ts";

export const ID = "{id}";
/** A session's id goes on a command line and in a path, so it can be neither a flag nor a pattern. */
export const SESSION_ID = /^\w[\w.:-]{0,199}$/;
/** Settings that are given inline may hold keys, and a descriptor's file won't be there again. */
const UNFIT_VALUE = /^\s*\{|\n|^\/(dev|proc)\//;
const FLAG_NAME = /^--?[A-Za-z][\w-]{0,40}$/;

/** docs/restore.md describes each. An empty list or string turns a field off. */
export interface ResumeEntry {
  quit_keys?: string[];
  resume?: string[];
  resume_picker?: string[];
  resume_flags?: string[];
  resume_ignores?: string[];
  resume_unless?: string[];
  home?: string;
  home_variable?: string;
  transcript?: string;
  session_marker?: string;
}

function words(example: string): z.ZodArray<z.ZodString> {
  const message = `must be a list of strings, such as ${example}`;
  return z.array(z.string(message), message);
}

function textMatching(pattern: RegExp, message: string): z.ZodOptional<z.ZodString> {
  return z.string(message).regex(pattern, message).optional();
}

export const RESUME_FIELDS: { [Field in keyof ResumeEntry]-?: z.ZodOptional<z.ZodType<ResumeEntry[Field]>> } = {
  quit_keys: words('["C-d"]').optional(),
  resume: words(`["--resume", "${ID}"]`)
    .refine((list) => list.length === 0 || list.join().includes(ID), `must have ${ID} where the session's id goes`)
    .optional(),
  resume_picker: words('["--resume"]').optional(),
  resume_flags: words('["--verbose", "--model VALUE"]').refine(
    (list) => list.every((form) => /^-\S+( VALUE(\.\.\.)?| \S+=)?$/.test(form)),
    'must have the forms "--flag", "--flag VALUE", "--flag VALUE..." and "--flag key="',
  ).optional(),
  resume_ignores: words('["--continue"]').optional(),
  resume_unless: words('["--print"]').optional(),
  home: textMatching(/^$|^~?\//, "must be a path that starts with / or ~/"),
  home_variable: textMatching(/^$|^[A-Za-z_]\w*$/, "must be the name of an environment variable"),
  transcript: textMatching(/^$|\{id\}/, `must be a path with ${ID} in it`),
  session_marker: textMatching(/^$|^(?=.*\{pid\}).*\{id\}/, `must be a path with ${ID} and {pid} in it`),
};

/** The folder in which an agent that has this environment keeps its sessions. */
export function homeOf(entry: ResumeEntry, env: Environment): string | undefined {
  return env[entry.home_variable ?? ""] || entry.home?.replace(/^~/, () => home(env)) || undefined;
}

/** What follows `--` is no flag. */
function beforeOperands(args: readonly string[]): string[] {
  return args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
}

/** The id that an agent was told to resume. One that is to be forked is not its own. */
export function resumedId({ resume = [] }: ResumeEntry, args: readonly string[]): string | undefined {
  const split = (word: string): string[] => word.match(/^(-[^=]+)=(.*)$/s)?.slice(1) ?? [word];
  const [form, given] = [resume.flatMap(split), beforeOperands(args).flatMap(split)];
  if (!form.includes(ID) || given.some((word) => word.startsWith("--fork"))) return undefined;
  const start = given.findIndex((_, at) => form.every((word, i) => word === ID || word === given[at + i]));
  const id = start < 0 ? "" : given[start + form.indexOf(ID)] ?? "";
  // A word with no digit is a name or a keyword, such as "latest", and a short number is a place in a list.
  return SESSION_ID.test(id) && /\d/.test(id) && id.length >= 8 ? id : undefined;
}

export interface Flags {
  /** Each is a flag with its values. */
  kept: string[][];
  /** The names of the others. */
  dropped: string[];
}

/** Picks the flags that are safe to store and to give again. No other argument is kept, since it may be a prompt. */
export function flagsOf(entry: ResumeEntry, args: readonly string[]): Flags {
  const rest = beforeOperands(args);
  const ignoredWords = [entry.resume, entry.resume_picker, entry.resume_ignores].flatMap((words) => words ?? []);
  const ignored = ignoredWords.map((word) => word.split("=")[0]);
  const flags: Flags = { kept: [], dropped: [] };
  while (rest.length > 0) {
    const [, name, attached] = rest.shift()!.match(/^([^=]*)(?:=(.*))?$/s)!;
    if (!FLAG_NAME.test(name) || ignored.includes(name)) continue;
    const forms = (entry.resume_flags ?? []).map((form) => form.split(" ")).filter(([flag]) => flag === name);
    const shape: string | undefined = forms[0]?.[1];
    const values = attached === undefined ? [] : [attached];
    const takesAnother = (): boolean => attached === undefined && (shape === "VALUE..." || values.length === 0);
    while (shape && takesAnother() && rest.length > 0 && !rest[0].startsWith("-")) values.push(rest.shift()!);

    const fits = ([, form]: string[]): boolean =>
      form === undefined
        ? values.length === 0
        : values.length > 0 && values[0].startsWith(form.replace(/^VALUE.*/, ""));
    if (forms.some(fits) && !values.some((value) => UNFIT_VALUE.test(value))) flags.kept.push([name, ...values]);
    else if (!flags.dropped.includes(name)) flags.dropped.push(name);
  }
  return flags;
}

/** False for a run that is no conversation at the terminal, such as `claude --print` or `codex exec`. */
export function isConversation(entry: ResumeEntry, args: readonly string[]): boolean {
  const values = flagsOf(entry, args).kept.flatMap((flag) => flag.slice(1));
  const isValue = (arg: string, at: number): boolean =>
    !arg.startsWith("-") && (values.includes(arg) || /^-[^=]*$/.test(args[at - 1] ?? ""));
  const own = beforeOperands(args).filter((arg, at) => !isValue(arg, at));
  return !own.some((arg) => entry.resume_unless?.includes(arg.split("=")[0]));
}
