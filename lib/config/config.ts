// The user's config.toml. A fault in it is reported and passed over, so that it never keeps anything from starting.
import { STANDARD_TEAM, TEAM_LAYOUTS, type TeamSettings } from "../layout/team.ts";
import type { Environment } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { stat } from "../os/paths.ts";
import { type MarkSettings, STANDARD_MARKS } from "../relay/marks/settings.ts";
import { configPath } from "./paths.ts";
import { readToml } from "./toml.ts";

export interface Config {
  team: TeamSettings;
  lead: { hideTmux: boolean };
  marks: MarkSettings;
  restore: { enabled: boolean };
}

interface Setting {
  /** What a value may be, to finish "it must be". */
  choices: string;
  /** Puts a value into the configuration. False if it isn't one of the choices. */
  set(config: Config, value: unknown): boolean;
}

function setting<T>(
  choices: string,
  isValid: (value: unknown) => value is T,
  put: (config: Config, value: T) => void,
): Setting {
  return {
    choices,
    set(config, value) {
      if (isValid(value)) put(config, value);
      return isValid(value);
    },
  };
}

function flag(put: (config: Config, value: boolean) => void): Setting {
  return setting("true or false", (value) => typeof value === "boolean", put);
}

function isLayout(value: unknown): value is TeamSettings["layout"] {
  return TEAM_LAYOUTS.some((layout) => layout === value);
}

function isWidth(value: unknown): value is TeamSettings["leadWidth"] {
  return typeof value === "string" ? /^[1-9]\d?%$/.test(value) : Number.isInteger(value) && (value as number) > 0;
}

const TABLES: Record<string, Record<string, Setting>> = {
  team: {
    layout: setting(`one of ${TEAM_LAYOUTS.join(", ")}`, isLayout, ({ team }, value) => team.layout = value),
    lead_width: setting(
      'a share from "1%" to "99%", in quotes, or a number of columns',
      isWidth,
      ({ team }, value) => team.leadWidth = value,
    ),
    color_text: flag(({ team }, value) => team.colourText = value),
  },
  lead: { hide_tmux: flag(({ lead }, value) => lead.hideTmux = value) },
  marks: {
    enabled: flag(({ marks }, value) => marks.enabled = value),
    asking: flag(({ marks }, value) => marks.asking = value),
    failed: flag(({ marks }, value) => marks.failed = value),
    finished: flag(({ marks }, value) => marks.finished = value),
    working: flag(({ marks }, value) => marks.working = value),
    notifications: flag(({ marks }, value) => marks.notifications = value),
    notify_wants: flag(({ marks }, value) => marks.notifyWants = value),
    user_variables: flag(({ marks }, value) => marks.userVariables = value),
  },
  restore: { enabled: flag(({ restore }, value) => restore.enabled = value) },
};

/** Gives what is wrong with the table. */
function readTable(config: Config, name: string, table: unknown): string[] {
  const isTable = typeof table === "object" && table !== null && !Array.isArray(table);
  if (!Object.hasOwn(TABLES, name) || !isTable) {
    return [`${name} is ignored; settings go under ${Object.keys(TABLES).map((each) => `[${each}]`).join(" or ")}`];
  }
  const settings = TABLES[name];
  return Object.entries(table).flatMap(([key, value]) => {
    if (!Object.hasOwn(settings, key)) {
      return `${name}.${key} is ignored; the keys of [${name}] are ${Object.keys(settings).join(", ")}`;
    }
    if (settings[key].set(config, value)) return [];
    return `${name}.${key} = ${JSON.stringify(value)} is ignored; it must be ${settings[key].choices}`;
  });
}

export function readConfig(env: Environment): { config: Config; faults: string[] } {
  const config: Config = {
    team: { ...STANDARD_TEAM },
    lead: { hideTmux: true },
    marks: { ...STANDARD_MARKS },
    restore: { enabled: true },
  };
  const faults: string[] = [];
  const path = configPath(env);
  try {
    for (const [name, table] of Object.entries(stat(path) ? readToml(path) : {})) {
      faults.push(...readTable(config, name, table).map((fault) => `${path}: ${fault}`));
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    faults.push(`${error.message}; the whole file is ignored`);
  }
  const layout = env.CLAUDE_WEZ_TEAM_LAYOUT;
  if (layout && !TABLES.team.layout.set(config, layout)) {
    faults.push(
      `CLAUDE_WEZ_TEAM_LAYOUT=${JSON.stringify(layout)} is ignored; it must be ${TABLES.team.layout.choices}`,
    );
  }
  return { config, faults };
}
