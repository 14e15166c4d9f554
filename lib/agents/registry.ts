// Which kinds of agent there are: the built-in ones, with the user's agents.toml on top.
import { z } from "npm:zod@4.6.7";
import { registryPath } from "../config/paths.ts";
import { keepAsGood, lastGood, parseToml, readToml, type Table } from "../config/toml.ts";
import type { Environment } from "../os/client.ts";
import { attempt, Failure } from "../os/failure.ts";
import { type Entry, FIELDS, parseEntry } from "./entry.ts";
import { compileKind, type Kind } from "./kind.ts";
import builtIn from "./agents.toml" with { type: "text" };

const BUILT_IN = "the built-in registry";
/** These were not always built in, so a user's entry that says how to find one was written to be the whole of it. */
const ONCE_USER_DEFINED = ["opencode", "aider", "copilot", "pi"];
const DOCUMENT = z.looseObject({ agent: z.array(z.looseObject({})).default([]) });

export interface Registry {
  /** The user's own come first, so that they win a pane that a built-in one matches too. */
  kinds: Kind[];
  /** The user's file, if there is one. */
  path?: string;
  warnings: string[];
}

/** Each entry of a file, with the words that name it in a message. */
function entriesOf(document: unknown, path: string, warnings: string[]): { entry: Entry; where: string }[] {
  const parsed = DOCUMENT.safeParse(document);
  if (!parsed.success) throw new Failure(`${path}: each agent must be a table that starts with [[agent]]`);
  const { agent: tables, ...others } = parsed.data;
  for (const key of Object.keys(others)) warnings.push(`${path}: ${key} is ignored; entries start with [[agent]]`);
  return tables.map((table, i) => {
    const where = `${path}: agent ${i + 1}${typeof table.name === "string" ? ` (${JSON.stringify(table.name)})` : ""}`;
    for (const field of Object.keys(table).filter((key) => !FIELDS.includes(key))) {
      warnings.push(`${where}: ${field} is ignored; the fields are ${FIELDS.join(", ")}`);
    }
    return { entry: parseEntry(table, where), where };
  });
}

/** Fields replace fields, and rules the rules of their names. `dialog` and `busy` replace every rule for their state. */
function override(base: Entry | undefined, own: Entry): Entry {
  const kept = (base?.rule ?? []).filter(({ name, state }) => {
    const sign = state === "busy" ? own.busy : state === "failed" ? undefined : own.dialog;
    return sign === undefined && !own.rule?.some((rule) => rule.name === name);
  });
  const entry = {
    ...base,
    ...own,
    rule: [...own.rule ?? [], ...kept],
    wants: [...own.wants ?? [], ...base?.wants ?? []],
  };
  // This describes the built-in prompt, so it would contradict one of the user's.
  if (own.prompt !== undefined || own.empty_column !== undefined) entry.before_cursor = own.before_cursor;
  return entry;
}

function canBeFound(entry: Entry): boolean {
  return Boolean(entry.match_current_command || entry.match_pane_title || entry.match_process);
}

export function builtInKinds(): Kind[] {
  return entriesOf(parseToml(builtIn, BUILT_IN), BUILT_IN, []).map(({ entry }) => compileKind(entry));
}

function registryOf(document: Table, path: string | undefined): Registry {
  const warnings: string[] = [];
  const kinds = new Map(builtInKinds().map((kind) => [kind.name, kind]));
  const builtInNames = new Set(kinds.keys());
  for (const { entry, where } of entriesOf(document, path ?? "", warnings)) {
    if (ONCE_USER_DEFINED.includes(entry.name) && builtInNames.has(entry.name) && canBeFound(entry)) {
      kinds.delete(entry.name);
      builtInNames.delete(entry.name);
    }
    const merged = override(kinds.get(entry.name)?.entry, entry);
    if (!canBeFound(merged)) warnings.push(`${where} has no match_ field, so no pane is taken for it`);
    kinds.set(entry.name, compileKind(merged, where));
  }
  const all = [...kinds.values()];
  return { kinds: [...all.slice(builtInNames.size), ...all.slice(0, builtInNames.size)], path, warnings };
}

export function loadRegistry(env: Environment, path: string | undefined = registryPath(env)): Registry {
  return registryOf(path === undefined ? {} : readToml(path), path);
}

/** For the server, which has nobody to tell of a fault. The commands report one. */
export function lastGoodRegistry(env: Environment): Registry {
  const path = registryPath(env);
  if (path === undefined) return loadRegistry(env);
  const document = attempt(() => readToml(path));
  const registry = attempt(() => registryOf(document!, path));
  if (registry) keepAsGood(env, path, document!);
  return registry ?? attempt(() => registryOf(lastGood(env, path)!, path)) ?? registryOf({}, path);
}
