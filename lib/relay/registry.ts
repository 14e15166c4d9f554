// Which agents there are: the built-in ones, with the user's agents.toml on top. The only importer of the TOML parser.
import { parse, TomlError } from "npm:smol-toml@1.9.1";
import type { Environment } from "../os/client.ts";
import { Failure, systemReason } from "../os/failure.ts";
import { stat } from "../os/paths.ts";
import { home, xdgFolder } from "../os/users.ts";
import { type Agent, compileAgent, type Entry, FIELDS } from "./agent.ts";
import builtIn from "./agents.toml" with { type: "text" };

const MAX_SIZE = 2 ** 20;

export interface Registry {
  /** The user's own come first, so that they win a pane that a built-in one matches too. */
  agents: Agent[];
  /** The user's file, if there is one. */
  path?: string;
  warnings: string[];
}

function usualPath(env: Environment): string | undefined {
  const skill = "skills/tmux-pane-relay/agents.toml";
  const config = xdgFolder(env, "XDG_CONFIG_HOME", ".config");
  return [
    `${config}/claude-wez/agents.toml`,
    `${home(env)}/.claude/${skill}`,
    `${config}/claude/${skill}`,
    `${home(env)}/.config/claude/${skill}`,
  ].find(stat);
}

function readRegistry(path: string): string {
  if ((stat(path)?.size ?? 0) > MAX_SIZE) throw new Failure(`${path} is too large for a registry: the limit is 1 MB`);
  try {
    const bytes = Deno.readFileSync(path);
    const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
    return new TextDecoder(encoding).decode(bytes).replaceAll("\r\n", "\n");
  } catch (error) {
    throw new Failure(`can't read the registry ${path}: ${systemReason(error)}`);
  }
}

function parseEntries(text: string, path: string, warnings: string[]): Entry[] {
  let document;
  try {
    document = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Failure(`${path}: line ${error.line}: ${error.message.split("\n")[0]}`);
  }
  const { agent: entries = [], ...others } = document;
  if (!Array.isArray(entries) || entries.some((entry) => typeof entry !== "object" || Array.isArray(entry))) {
    throw new Failure(`${path}: each agent must be a table that starts with [[agent]]`);
  }
  for (const key of Object.keys(others)) warnings.push(`${path}: ${key} is ignored; entries start with [[agent]]`);
  return entries as Entry[];
}

export function loadRegistry(env: Environment, path: string | undefined = usualPath(env)): Registry {
  const warnings: string[] = [];
  const standard = parseEntries(builtIn, "the built-in registry", warnings).map(compileAgent);
  const agents = new Map(standard.map((agent) => [agent.name, agent]));
  for (const [i, entry] of (path === undefined ? [] : parseEntries(readRegistry(path), path, warnings)).entries()) {
    const where = `${path}: agent ${i + 1}${typeof entry.name === "string" ? ` (${JSON.stringify(entry.name)})` : ""}`;
    try {
      const agent = compileAgent({ ...agents.get(entry.name)?.entry, ...entry });
      if (!agent.match_current_command && !agent.match_pane_title && !agent.match_process) {
        warnings.push(`${where} has no match_ field, so no pane is taken for it`);
      }
      agents.set(agent.name, agent);
    } catch (error) {
      throw error instanceof Failure ? new Failure(`${where}: ${error.message}`) : error;
    }
    for (const field of Object.keys(entry).filter((key) => !FIELDS.includes(key))) {
      warnings.push(`${where}: ${field} is ignored; the fields are ${FIELDS.join(", ")}`);
    }
  }
  const all = [...agents.values()];
  return { agents: [...all.slice(standard.length), ...all.slice(0, standard.length)], path, warnings };
}
