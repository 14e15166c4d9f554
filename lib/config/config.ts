// The user's config.toml. A fault in it is reported and passed over, so that it never keeps anything from starting.
import { z } from "npm:zod@4.6.7";
import { STANDARD_TEAM, TEAM_LAYOUTS } from "../layout/team.ts";
import type { Environment } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { stat } from "../os/paths.ts";
import { configPath } from "./paths.ts";
import { keepAsGood, lastGood, readToml, type Table } from "./toml.ts";

// Each message finishes "it must be".
const flag = z.boolean("true or false");
const WIDTH = 'a share from "1%" to "99%", in quotes, or a number of columns';
const COMMAND = 'a list of words, such as ["afplay", "ping.aiff"]';
const share = z.templateLiteral([z.int(), "%"]).refine((text) => /^[1-9]\d?%$/.test(text), WIDTH);

const CONFIG = z.strictObject({
  team: z.strictObject({
    layout: z.enum(TEAM_LAYOUTS, `one of ${TEAM_LAYOUTS.join(", ")}`).default(STANDARD_TEAM.layout),
    lead_width: z.union([share, z.int().positive(WIDTH)], WIDTH).default(STANDARD_TEAM.leadWidth),
    color_text: flag.default(STANDARD_TEAM.colourText),
  }).prefault({}),
  lead: z.strictObject({ hide_tmux: flag.default(true) }).prefault({}),
  marks: z.strictObject({
    enabled: flag.default(true),
    asking: flag.default(true),
    /** If it is not set, it follows `finished`. */
    failed: flag.optional(),
    finished: flag.default(true),
    working: flag.default(true),
    notifications: flag.default(true),
    notify_wants: flag.default(true),
    user_variables: flag.default(true),
    command: z.array(z.string(COMMAND), COMMAND).default([]),
  }).prefault({}),
  restore: z.strictObject({ enabled: flag.default(true) }).prefault({}),
});

export type Config = z.infer<typeof CONFIG>;
type Tables = Record<string, Table>;

/** What stands in for a faulty file that was never good. The user may have meant to keep the agents' words private. */
const CAUTIOUS: Tables = { marks: { notify_wants: false } };

/** Takes a fault out of the tables, puts the `former` settings in the place of what it may have meant, and describes it. */
function mend(tables: Tables, former: Tables, issue: z.core.$ZodIssue): string[] {
  const [name, key] = issue.path.map(String);
  const unknown = issue.code === "unrecognized_keys" ? issue.keys : [name];
  if (key !== undefined) {
    // A command's arguments may hold a key.
    const value = key === "command" ? "" : ` = ${JSON.stringify(tables[name][key])}`;
    tables[name][key] = former[name]?.[key];
    return [`${name}.${key}${value} is ignored; it must be ${issue.message}`];
  }
  if (name !== undefined && issue.code === "unrecognized_keys") {
    for (const each of unknown) delete tables[name][each];
    tables[name] = { ...former[name], ...tables[name] };
    const keys = Object.keys(CONFIG.shape[name as keyof Config].unwrap().shape).join(", ");
    return unknown.map((each) => `${name}.${each} is ignored; the keys of [${name}] are ${keys}`);
  }
  for (const each of unknown) delete tables[each];
  for (const each of Object.keys(former)) tables[each] = { ...former[each], ...tables[each] };
  const names = Object.keys(CONFIG.shape).map((each) => `[${each}]`).join(" or ");
  return unknown.map((each) => `${each} is ignored; settings go under ${names}`);
}

function readFile(env: Environment, path: string): { tables: Tables; faults: string[] } {
  const former = (lastGood(env, path) ?? CAUTIOUS) as Tables;
  try {
    const tables = (stat(path) ? readToml(path) : {}) as Tables;
    const issues = CONFIG.safeParse(tables).error?.issues ?? [];
    if (issues.length === 0) keepAsGood(env, path, tables);
    return { tables, faults: issues.flatMap((issue) => mend(tables, former, issue)).map((each) => `${path}: ${each}`) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { tables: former, faults: [`${error.message}; the whole file is ignored`] };
  }
}

export function readConfig(env: Environment): { config: Config; faults: string[] } {
  const { tables, faults } = readFile(env, configPath(env));
  // The last good settings may be those of a newer release.
  const config = CONFIG.safeParse(tables).data ?? CONFIG.parse(CAUTIOUS);
  const layout = env.CLAUDE_WEZ_TEAM_LAYOUT;
  const { data, error } = CONFIG.shape.team.unwrap().shape.layout.safeParse(layout || config.team.layout);
  if (data) config.team.layout = data;
  else {faults.push(
      `CLAUDE_WEZ_TEAM_LAYOUT=${JSON.stringify(layout)} is ignored; it must be ${error!.issues[0].message}`,
    );}
  return { config, faults };
}
