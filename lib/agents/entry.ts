// What an entry of agents.toml may hold.
import { z } from "npm:zod@4.6.7";
import { Failure, messageOf } from "../os/failure.ts";
import { toRegExp } from "./pattern.ts";
import { RESUME_FIELDS, type ResumeEntry } from "./arguments.ts";

/** The name of a sender that is no agent. */
export const USER = "user";
/** The name of a sender that may be an agent, and can't be traced to one. */
export const UNKNOWN = "unknown";
/** What an agent's name or nickname may be. */
export const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u;

export const AGENT_PATTERNS = [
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
export type Place = typeof PLACES[number];

export const BOX_STATES = ["empty", "draft", "absent"] as const;
export type BoxState = typeof BOX_STATES[number];

export const RULE_STATES = ["asking", "busy", "failed", "view"] as const;
export type RuleState = typeof RULE_STATES[number];

export type RuleEntry =
  & { name: string; state: RuleState | ""; reason?: string; box?: BoxState[] }
  & { [P in Place | "unless_footer" | "unless_text"]?: string };

/** A way to read from the screen what an agent is asking, or why it failed. */
export interface WantsEntry {
  state: "asking" | "failed";
  pattern: string;
  /** The line to show, in which $1 stands for the pattern's first group. */
  say?: string;
}

/** As it is written in agents.toml, and in the relay's log. An empty string turns a field off. */
export type Entry =
  & ResumeEntry
  & {
    name: string;
    label?: string;
    command?: string[];
    notifies?: boolean;
    publishes?: "claude-code" | "codex" | "";
    empty_column?: number | "";
    session_variables?: string[];
    rule?: RuleEntry[];
    wants?: WantsEntry[];
  }
  & { [F in typeof AGENT_PATTERNS[number]]?: string };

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

const BAD_NAME = "must be letters, digits, '_', '.' and '-', since it goes in headers";
const BAD_COLUMN = 'must be a whole number from 0, or "" for none';
const BAD_COMMAND = 'must be a list of words, such as ["codex", "--search"]';
const BAD_BOX = 'must be a list of some of "empty", "draft" and "absent"';
const BAD_RULES = "must be tables that each start with [[agent.rule]]";
const BAD_WANTS = "must be tables that each start with [[agent.wants]]";
const BAD_VARIABLES = 'must be a list of names, such as ["CODEX_THREAD_ID"]';

// A misspelt condition would make its rule match far more than was meant, so a rule's unknown field is an error.
const RULE = z.strictObject({
  name: text.min(1, "must not be empty"),
  state: z.enum([...RULE_STATES, ""], 'must be "asking", "busy", "failed", "view", or "" to turn the rule off'),
  reason: text.optional(),
  box: z.array(z.enum(BOX_STATES, BAD_BOX), BAD_BOX).optional(),
  ...patternFields([...PLACES, "unless_footer", "unless_text"]),
}, { error: (issue) => issue.code === "unrecognized_keys" ? `has no field ${issue.keys.join(" or ")}` : BAD_RULES });

const WANTS = z.strictObject({
  state: z.enum(["asking", "failed"], 'must be "asking" or "failed"'),
  pattern: pattern.unwrap(),
  say: text.optional(),
}, { error: (issue) => issue.code === "unrecognized_keys" ? `has no field ${issue.keys.join(" or ")}` : BAD_WANTS });

const ENTRY = z.object({
  name: z.string(BAD_NAME).regex(NAME, BAD_NAME)
    .refine((name) => name !== USER, `can't be "${USER}", which stands for a sender that is no agent`),
  label: text.optional(),
  command: z.array(z.string(BAD_COMMAND), BAD_COMMAND).min(1, BAD_COMMAND).optional(),
  ...RESUME_FIELDS,
  notifies: z.boolean("must be true or false").optional(),
  publishes: z.enum(["claude-code", "codex", ""], 'must be "claude-code", "codex", or "" for nothing').optional(),
  ...patternFields(AGENT_PATTERNS),
  empty_column: z.union([z.int(BAD_COLUMN).min(0, BAD_COLUMN), z.literal("")], BAD_COLUMN).optional(),
  session_variables: z.array(z.string(BAD_VARIABLES), BAD_VARIABLES).optional(),
  rule: z.array(RULE, BAD_RULES).optional(),
  wants: z.array(WANTS, BAD_WANTS).optional(),
});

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
