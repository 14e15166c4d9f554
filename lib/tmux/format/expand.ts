// tmux's formats.
import { readRows } from "../../mux/screen.ts";
import { now } from "../../mux/model/state.ts";
import { compareText, encode } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { basename, dirname } from "../../os/paths.ts";
import { tooLarge } from "../../os/streams.ts";
import { strftime } from "../../os/text.ts";
import { parseColour, rgbOf } from "../style/colours.ts";
import { windowsNamed } from "../targets/names.ts";
import { INT_MAX, optional, readNumber } from "../syntax/numbers.ts";
import { calculate } from "./arithmetic.ts";
import { askJob } from "./jobs.ts";
import { iterationsOf } from "./loops.ts";
import { complete, type Scope } from "./scope.ts";
import {
  displayWidth,
  isTrue,
  matches,
  type Modifier,
  pad,
  prettyTime,
  skipTo,
  splitAtCommas,
  splitModifiers,
  substitute,
  trim,
  unescape,
} from "./text.ts";
import { lookUp } from "./variables.ts";

/** tmux's own limit. */
const MAX_DEPTH = 100;
const MAX_STEPS = 1_000_000;
const MAX_LENGTH = 64 * 2 ** 20;

const SHORT_NAMES: Record<string, string> = {
  D: "pane_id",
  F: "window_flags",
  H: "host",
  I: "window_index",
  P: "pane_index",
  S: "session_name",
  T: "pane_title",
  W: "window_name",
  h: "host_short",
};

const COMPARISONS: Record<string, (order: number) => boolean> = {
  "==": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  ">": (order) => order > 0,
  "<=": (order) => order <= 0,
  ">=": (order) => order >= 0,
};

interface Expansion {
  scope: Scope;
  /** Whether `%H` and the like are expanded too. */
  withTime: boolean;
  isInJob?: boolean;
  depth: number;
  budget: { steps: number };
}

/** The modifiers of one `#{…}`, with their arguments expanded. */
class Modifiers {
  constructor(readonly list: Modifier[]) {}

  /** The last that has one of the names. */
  find(...names: string[]): Modifier | undefined {
    return this.list.findLast((modifier) => names.includes(modifier.name));
  }

  number(name: string): number {
    return optional(readNumber(this.find(name)?.args[0] ?? "", -INT_MAX, INT_MAX)) ?? 0;
  }
}

export async function expandFormat(scope: Scope, format: string, withTime: boolean = false): Promise<string> {
  if (!format.includes("#") && !withTime) return format;
  return await expand({ scope: complete(scope), withTime, depth: 0, budget: { steps: MAX_STEPS } }, format);
}

function bit(value: boolean): string {
  return value ? "1" : "0";
}

function checkLength(length: number): void {
  if (length > MAX_LENGTH) throw tooLarge("the format's result", MAX_LENGTH);
}

async function expand(outer: Expansion, source: string): Promise<string> {
  if (source === "") return "";
  if (outer.depth >= MAX_DEPTH) throw new Failure(`format is nested more than ${MAX_DEPTH} deep`);
  if (outer.budget.steps-- <= 0) throw new Failure(`format takes more than ${MAX_STEPS} steps to expand`);
  const inner = { ...outer, depth: outer.depth + 1 };
  const format = outer.withTime && source.includes("%") ? strftime(source, now()) : source;
  let result = "";
  let styleEnd = -1;
  // A format that is malformed ends where the fault is, as in tmux.
  for (let at = 0;;) {
    const hash = format.indexOf("#", at);
    if (hash < 0) return result + format.slice(at);
    result += format.slice(at, hash);
    const next = format[hash + 1] ?? "";
    const style = /#+\[/y;
    style.lastIndex = hash;
    at = hash + 2;
    if (next === "{") {
      const end = skipTo(format, "}", hash);
      const value = end < 0 ? undefined : await replace(inner, format.slice(at, end));
      if (value === undefined) return result;
      checkLength(result.length + value.length);
      result += value;
      at = end + 1;
    } else if (next === "(") {
      for (let open = 1; open > 0; at++) {
        if (at >= format.length) return result;
        open += format[at] === "(" ? 1 : format[at] === ")" ? -1 : 0;
      }
      result += await runJob(inner, format.slice(hash + 2, at - 1));
    } else if (style.test(format)) {
      at = style.lastIndex;
      result += format.slice(hash, at);
      styleEnd = skipTo(format, "]", hash);
    } else if (next !== "" && "#},".includes(next)) result += next;
    else if (next in SHORT_NAMES && at > styleEnd) result += await replace(inner, SHORT_NAMES[next]);
    else result += `#${next}`;
  }
}

/** The value of `#(…)`. Neither the command nor its output can start another. */
async function runJob(expansion: Expansion, written: string): Promise<string> {
  if (expansion.isInJob) return "";
  const inner = { ...expansion, isInJob: true, withTime: false };
  return await expand(inner, askJob(expansion.scope, written, await expand(inner, written)));
}

/** The value of what is inside `#{…}`. Undefined if it is malformed. */
async function replace(expansion: Expansion, text: string): Promise<string | undefined> {
  const { modifiers: list, body } = splitModifiers(text);
  for (const modifier of list) modifier.args = await expandAll(expansion, modifier.args);
  const modifiers = new Modifiers(list);
  const value = list.length === 0 && /^[\w@-]+$/.test(body)
    ? await variable(expansion, modifiers, body) ?? ""
    : await evaluate(expansion, modifiers, body);
  return value === undefined || list.length === 0 ? value : await transform(expansion, modifiers, value);
}

async function expandAll(expansion: Expansion, formats: string[]): Promise<string[]> {
  const values: string[] = [];
  for (const format of formats) values.push(await expand(expansion, format));
  return values;
}

async function evaluate(expansion: Expansion, modifiers: Modifiers, body: string): Promise<string | undefined> {
  const whole = (): Promise<string> => expand(expansion, body);
  const pair = (): Promise<string[]> => expandAll(expansion, splitAtCommas(body, 2));
  if (modifiers.find("l")) return unescape(body);
  if (modifiers.find("a")) {
    const code = optional(readNumber(await whole(), 32, 126));
    return code ? String.fromCharCode(code) : "";
  }
  if (modifiers.find("c")) return rgbOf(parseColour(await whole()) ?? "default") ?? "";
  const loop = [..."SWPL"].map((name) => modifiers.find(name)).find(Boolean);
  if (loop) return await repeatOver(expansion, loop, body);
  const query = modifiers.find("N") ?? modifiers.find("C");
  if (query) return await search(expansion.scope, query, await whole());
  if (modifiers.find("R")) {
    const [text, times] = await pair();
    if (times === undefined) return undefined;
    const count = optional(readNumber(times, 1, 10_000)) ?? 0;
    checkLength(text.length * count);
    return text.repeat(count);
  }
  if (modifiers.find("!", "!!")) return bit(isTrue(await whole()) === !modifiers.find("!"));
  const logic = modifiers.find("||", "&&")?.name;
  if (logic) {
    const decisive = logic === "||";
    for (const operand of splitAtCommas(body)) {
      if (isTrue(await expand(expansion, operand)) === decisive) return bit(decisive);
    }
    return bit(!decisive);
  }
  const comparison = modifiers.find("m", ...Object.keys(COMPARISONS));
  if (comparison) {
    const [left, right] = await pair();
    if (right === undefined) return undefined;
    const { name, args } = comparison;
    return bit(name === "m" ? matches(left, right, args[0] ?? "") : COMPARISONS[name](compareText(left, right)));
  }
  if (body.startsWith("?")) return await choose(expansion, modifiers, splitAtCommas(body.slice(1)));
  const operation = modifiers.find("e")?.args ?? [];
  if (operation.length >= 1 && operation.length <= 3) {
    const [left, right] = await pair();
    return right === undefined ? "" : calculate(operation, left, right);
  }
  return body.includes("#{") ? await whole() : await variable(expansion, modifiers, body) ?? "";
}

/** Pairs of a condition and a value, and then perhaps a value for when none holds. */
async function choose(expansion: Expansion, modifiers: Modifiers, parts: string[]): Promise<string> {
  for (let i = 0; i + 1 < parts.length; i += 2) {
    const condition = await variable(expansion, modifiers, parts[i]) ??
      await expand(expansion, parts[i]).then((value) => value === parts[i] ? "" : value);
    if (isTrue(condition)) return await expand(expansion, parts[i + 1]);
  }
  return parts.length % 2 ? await expand(expansion, parts.at(-1)!) : "";
}

async function repeatOver(expansion: Expansion, { name, args }: Modifier, body: string): Promise<string | undefined> {
  const turns = await iterationsOf(expansion.scope, name, args[0]);
  if (!turns) return undefined;
  const [each, active = each] = name === "L" ? [body] : splitAtCommas(body, 2);
  let result = "";
  for (const { scope, isActive } of turns) {
    result += await expand({ ...expansion, scope }, isActive ? active : each);
    checkLength(result.length);
  }
  return result;
}

/** Whether a name is in use (`N`), or the row of the screen that a text is on (`C`). */
async function search(
  { call, tx, session, pane }: Scope,
  { name, args: [flags] }: Modifier,
  text: string,
): Promise<string | undefined> {
  if (name === "C") {
    const rows = pane ? await readRows(tx.wezterm, pane, 0, Infinity) : [];
    return `${
      rows.findIndex((row) => matches(flags?.includes("r") ? text : `*${text}*`, row.trimEnd(), flags ?? "")) + 1
    }`;
  }
  if (flags?.includes("s") && !flags.includes("w")) return bit(tx.state.sessions.some((each) => each.name === text));
  return session && bit((await windowsNamed(call, tx, session, (each) => each === text)).length > 0);
}

/** Some modifiers act only on a variable's own value, not on a nested format's. */
async function variable({ scope }: Expansion, modifiers: Modifiers, name: string): Promise<string | undefined> {
  let value = await lookUp(scope, name);
  if (value === undefined || modifiers.list.length === 0) return value;
  const time = modifiers.find("t")?.args;
  if (time) {
    const seconds = optional(readNumber(value, 1, Number.MAX_SAFE_INTEGER));
    if (seconds === undefined) return undefined;
    if (time[0]?.includes("p")) return prettyTime(seconds);
    return strftime(time[0]?.includes("f") && time.length > 1 ? unescape(time[1]) : "%a %b %e %H:%M:%S %Y", seconds);
  }
  if (modifiers.find("b")) value = basename(value);
  if (modifiers.find("d")) value = dirname(value);
  const quoting = modifiers.find("q")?.args;
  if (quoting?.length === 0) return value.replace(/[|&;<>()$`\\"'*?[# =%]/g, "\\$&");
  return quoting && /[eh]/.test(quoting[0]) ? value.replaceAll("#", "##") : value;
}

async function transform(expansion: Expansion, modifiers: Modifiers, value: string): Promise<string> {
  if (modifiers.find("E")) value = await expand(expansion, value);
  else if (modifiers.find("T")) value = await expand({ ...expansion, withTime: true }, value);
  for (const { name, args } of modifiers.list) {
    if (name !== "s" || args.length < 2) continue;
    const [pattern, replacement] = await expandAll(expansion, args.slice(0, 2));
    checkLength(value.length * replacement.length / 16);
    value = substitute(value, pattern, replacement, args[2]?.includes("i") ?? false);
  }
  const limit = modifiers.number("=");
  if (limit !== 0) {
    const trimmed = trim(value, limit);
    const marker = trimmed === value ? "" : modifiers.find("=")!.args[1] ?? "";
    value = limit > 0 ? trimmed + marker : marker + trimmed;
  }
  const width = modifiers.number("p");
  checkLength(Math.abs(width));
  if (width !== 0) value = pad(value, width);
  if (modifiers.find("n")) value = `${encode(value).length}`;
  return modifiers.find("w") ? `${displayWidth(value)}` : value;
}
