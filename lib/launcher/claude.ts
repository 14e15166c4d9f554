// Finding Claude Code, and reading the user's choices from its settings.
import { flagAt } from "../agents/claude-code.ts";
import { isWrapper } from "../os/argv.ts";
import type { Client, Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { isMac } from "../os/libc.ts";
import { dirname, glob, readText, searchPath, stat, which } from "../os/paths.ts";
import { ProcessTable } from "../os/processes.ts";
import { isOwnCopy } from "../os/self.ts";
import { home } from "../os/users.ts";

export const HOW_TO_GET_CLAUDE = "install Claude Code with: npm install -g @anthropic-ai/claude-code";

/** Where an administrator's settings are. */
const MANAGED = isMac ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
const PROFILE = "com.anthropic.claudecode.plist";

export interface Settings {
  /** A file's path, or the flag that gave them. */
  source: string;
  values: {
    teammateMode?: unknown;
    env?: Record<string, unknown>;
    permissions?: unknown;
    sandbox?: { filesystem?: Record<string, unknown> };
  };
}

/**
 * A script named `claude` may call the launcher, which would run that script again. So the launcher tells what it runs
 * of its own pid and the programs tried so far. That counts while only shells stand between it and this process.
 */
function triedPrograms({ env, pid }: Client): string[] {
  const [launcher, ...programs] = env.CLAUDE_WEZ_TRIED?.split(":") ?? [];
  if (launcher === undefined) return [];
  const table = new ProcessTable();
  for (const process of table.ancestry(pid)) {
    if (process.pid !== pid && !isWrapper(table.arguments(process.pid))) break;
    if (process.pid === Number(launcher)) return programs;
  }
  return [];
}

/** The variable that `triedPrograms` reads, for a launcher that is about to run a program. */
export function noteOfTry(client: Client, claude: string): Environment {
  return { CLAUDE_WEZ_TRIED: [client.pid, ...triedPrograms(client), Deno.realPathSync(claude)].join(":") };
}

/** Never this program, which a user may have linked as `claude`, nor a script that has just led back to it. */
export function findClaude(client: Client): string | undefined {
  const tried = triedPrograms(client);
  const leadsHere = (path: string): boolean =>
    tried.includes(path) || (/claude-wez[^/]*$/.test(path) && isOwnCopy(path));
  return which("claude", searchPath(client.env), (path) => !leadsHere(Deno.realPathSync(path)));
}

export function claudeFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || `${home(env)}/.claude`;
}

/** Claude Code's version, where its path or its npm package tells. Running it to ask would delay every start. */
export function versionOf(claude: string): string | undefined {
  const path = Deno.realPathSync(claude);
  const folder = path.match(/^.*\/@anthropic-ai\/claude-code\//)?.[0];
  if (folder) return readText(`${folder}package.json`)?.match(/"version":\s*"([^"]+)"/)?.[1];
  return path.match(/(?:claude\/versions\/|claude-code[-/])(\d+\.\d+\.\d+)/)?.[1];
}

function readSettings(source: string): Settings | undefined {
  const isInline = source.trimStart().startsWith("{");
  // A pipe, as from `--settings <(…)`, can be read only once, and that is for Claude Code to do.
  if (!isInline && !stat(source)?.isFile) return undefined;
  const values = attempt(() => JSON.parse(isInline ? source : readText(source)!.replace(/^\ufeff/, "")));
  const isObject = typeof values === "object" && values !== null && !Array.isArray(values);
  return isObject ? { source: isInline ? "--settings" : source, values } : undefined;
}

export function givenSettings(args: string[]): Settings | undefined {
  const given = flagAt(args, "--settings")?.value;
  return given ? readSettings(given) : undefined;
}

/** The usual places for the user's choices, strongest first. */
export function claudeSettings({ env, cwd }: Client, args: string[] = []): Settings[] {
  const files = [
    `${cwd}/.claude/settings.local.json`,
    `${cwd}/.claude/settings.json`,
    `${claudeFolder(env)}/settings.json`,
    `${env.CLAUDE_CONFIG_DIR || home(env)}/.claude.json`,
  ];
  const all = [readSettings(`${MANAGED}/managed-settings.json`), givenSettings(args), ...files.map(readSettings)];
  return all.filter((settings) => settings !== undefined);
}

/** A folder and all that hold it. For a worktree, those of its repository too. */
function foldersAround(start: string): string[] {
  const folders = [start];
  while (folders[0] !== "/") folders.unshift(dirname(folders[0]));
  const repositories = folders.flatMap((folder) =>
    readText(`${folder}/.git`)?.match(/^gitdir: (\/.*)\/\.git\//)?.[1] ?? []
  );
  return [...folders, ...repositories];
}

/** Every file from which Claude Code might take a setting or a hook here. Some of them it will not read. */
export function possibleSettingsFiles({ env, cwd }: Client, args: string[]): string[] {
  const own = claudeFolder(env);
  const plugins = [
    ...glob("plugins/cache/*/*/*", own),
    ...args.flatMap((_, at) => flagAt(args.slice(at, at + 2), "--plugin-dir")?.value || []),
  ];
  return [
    ...foldersAround(Deno.realPathSync(cwd)).flatMap((folder) => glob(".claude/settings*.json", folder)),
    // Settings from the organization's server are kept beside the user's.
    ...glob("*settings*.json", own),
    ...glob("managed-settings.json", MANAGED),
    ...glob("managed-settings.d/*", MANAGED),
    ...[PROFILE, `*/${PROFILE}`].flatMap((name) => glob(name, "/Library/Managed Preferences")),
    ...plugins.flatMap((plugin) => [...glob("hooks/*.json", plugin), ...glob(".claude-plugin/plugin.json", plugin)]),
  ];
}

/** The teammate mode that the user has asked for, and where. "auto" leaves the choice open. */
export function chosenTeammateMode(client: Client, args: string[] = []): { mode: string; source: string } | undefined {
  const flag = flagAt(args, "--teammate-mode")?.value;
  if (flag !== undefined) return { mode: flag, source: "--teammate-mode" };
  const found = claudeSettings(client, args).find(({ values }) => typeof values.teammateMode === "string");
  return found && { mode: found.values.teammateMode as string, source: found.source };
}
