// What an entry of agents.toml may hold. docs/agents.md and docs/restore.md describe each field.
import { z } from "npm:zod@4.6.7";
import { Failure, messageOf } from "../os/failure.ts";
import { toRegExp } from "./pattern.ts";

/** The name of a sender that is no agent. */
export const USER = "user";
/** What an agent's name or nickname may be. */
export const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u;
/** It stands for a session's id. */
export const ID = "{id}";

export const KIND_PATTERNS = [
  "match_current_command",
  "match_pane_title",
  "match_process",
  "dialog",
  "busy",
  "prompt",
  "before_cursor",
  "placeholder",
  "escape",
  "asker",
  "daemon",
] as const;

/** The things that a rule can look at. Each is a field of the rule, and holds a pattern. */
export const PLACES = [
  "title",
  "published",
  "waiting_for",
  "status",
  "above",
  "cursor",
  "faint",
  "footer",
  "bottom",
  "screen",
  "text",
] as const;

const text = z.string("must be a string");

const pattern = text.superRefine((source, context) => {
  try {
    toRegExp(source);
  } catch (error) {
    context.addIssue(`is a bad regular expression: ${messageOf(error).replace(/^[^:]*: /, "")}`);
  }
}).optional();

function patternFields<Field extends string>(fields: readonly Field[]): Record<Field, typeof pattern> {
  return Object.fromEntries(fields.map((field) => [field, pattern])) as Record<Field, typeof pattern>;
}

function words(example: string): z.ZodArray<z.ZodString> {
  const message = `must be a list of words, such as ${example}`;
  return z.array(z.string(message), message);
}

function textMatching(pattern: RegExp, message: string): z.ZodString {
  return z.string(message).regex(pattern, message);
}

/** A misspelt condition would make its rule match far more than was meant, so such a table has no unknown field. */
function tables<Shape extends z.ZodRawShape>(
  name: string,
  shape: Shape,
): z.ZodArray<z.ZodObject<Shape, z.core.$strict>> {
  const message = `must be tables that each start with [[agent.${name}]]`;
  const table = z.strictObject(shape, {
    error: (issue) => issue.code === "unrecognized_keys" ? `has no field ${issue.keys.join(" or ")}` : message,
  });
  return z.array(table, message);
}

const BAD_COLUMN = 'must be a whole number from 0, or "" for none';
const BAD_BOX = 'must be a list of some of "empty", "draft" and "absent"';

const RULES = tables("rule", {
  name: text.min(1, "must not be empty"),
  state: z.enum(
    ["asking", "busy", "failed", "view", ""],
    'must be "asking", "busy", "failed", "view", or "" to turn the rule off',
  ),
  reason: text.optional(),
  box: z.array(z.enum(["empty", "draft", "absent"], BAD_BOX), BAD_BOX).optional(),
  ...patternFields(PLACES),
  unless_footer: pattern,
  unless_text: pattern,
});

const WANTS = tables("wants", {
  state: z.enum(["asking", "failed"], 'must be "asking" or "failed"'),
  pattern: pattern.unwrap(),
  say: text.optional(),
});

const ENTRY = z.object({
  label: text,
  command: words('["codex", "--search"]').min(1, "must not be empty"),
  quit_keys: words('["C-d"]'),
  resume: words(`["--resume", "${ID}"]`)
    .refine((list) => list.length === 0 || list.join().includes(ID), `must have ${ID} where the session's id goes`),
  resume_spellings: words('["-r"]'),
  resume_picker: words('["--resume"]'),
  resume_flags: words('["--verbose", "--model VALUE"]').refine(
    (list) => list.every((form) => /^-\S+( VALUE(\.\.\.)?| \S+=)?$/.test(form)),
    'must have the forms "--flag", "--flag VALUE", "--flag VALUE..." and "--flag key="',
  ),
  resume_ignores: words('["--continue"]'),
  resume_unless: words('["--print"]'),
  account_variables: words('["HELPER_*"]'),
  home: textMatching(/^$|^~?\//, "must be a path that starts with / or ~/"),
  home_variable: textMatching(/^$|^[A-Za-z_]\w*$/, "must be the name of an environment variable"),
  transcript: textMatching(/^$|\{id\}/, `must be a path with ${ID} in it`),
  session_marker: textMatching(/^$|^(?=.*\{pid\}).*\{id\}/, `must be a path with ${ID} and {pid} in it`),
  notifies: z.boolean("must be true or false"),
  publishes: z.enum(["claude-code", "codex", ""], 'must be "claude-code", "codex", or "" for nothing'),
  ...patternFields(KIND_PATTERNS),
  empty_column: z.union([z.int(BAD_COLUMN).min(0, BAD_COLUMN), z.literal("")], BAD_COLUMN),
  session_variables: words('["CODEX_THREAD_ID"]'),
  rule: RULES,
  wants: WANTS,
}).partial().extend({
  name: textMatching(NAME, "must be letters, digits, '_', '.' and '-', since it goes in headers")
    .refine((name) => name !== USER, `can't be "${USER}", which stands for a sender that is no agent`),
});

/** As it is written in agents.toml, and in the relay's log. An empty string or list turns a field off. */
export type Entry = z.infer<typeof ENTRY>;
export type RuleEntry = z.infer<typeof RULES>[number];
export type WantsEntry = z.infer<typeof WANTS>[number];

export const FIELDS: readonly string[] = Object.keys(ENTRY.shape);

/** Checks an entry, and drops its unknown fields. An error starts with `where`, and names the field at fault. */
export function parseEntry(value: unknown, where: string): Entry {
  const result = ENTRY.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const { path, message, input } = result.error.issues[0];
  const isInTable = (path[0] === "rule" || path[0] === "wants") && path.length > 1;
  const owner = isInTable ? `${where}: ${String(path[0])} ${Number(path[1]) + 1}` : where;
  const field = path[isInTable ? 2 : 0];
  if (field === undefined) throw new Failure(`${owner}: ${message}`);
  throw new Failure(
    input === undefined ? `${owner}: has no ${String(field)}` : `${owner}: ${String(field)} ${message}`,
  );
}
