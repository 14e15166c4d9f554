// Finding Claude Code, and reading the user's choices from its settings.
import type { Client, Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { isMac } from "../os/libc.ts";
import { readText, searchPath, stat, which } from "../os/paths.ts";
import { isOwnCopy } from "../os/self.ts";
import { home } from "../os/users.ts";

export const HOW_TO_GET_CLAUDE = "install Claude Code with: npm install -g @anthropic-ai/claude-code";

export interface Settings {
  /** A file's path, or the flag that gave them. */
  source: string;
  /** Whether they came from `--settings`. */
  isGiven: boolean;
  values: {
    teammateMode?: unknown;
    env?: Record<string, unknown>;
    hooks?: unknown;
    permissions?: unknown;
    sandbox?: { filesystem?: Record<string, unknown> };
  };
}

/** Never this program, which a user may have linked as `claude`. */
export function findClaude(env: Environment): string | undefined {
  const isScriptOfOurs = (path: string): boolean => /claude-wez[^/]*$/.test(Deno.realPathSync(path)) && isOwnCopy(path);
  return which("claude", searchPath(env), (path) => !isScriptOfOurs(path));
}

export function claudeFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || `${home(env)}/.claude`;
}

/** Its version, where its path or its npm package tells. Running it to ask would delay every start. */
export function versionOf(claude: string): string | undefined {
  const path = Deno.realPathSync(claude);
  const folder = path.match(/^.*\/@anthropic-ai\/claude-code\//)?.[0];
  if (folder) return readText(`${folder}package.json`)?.match(/"version":\s*"([^"]+)"/)?.[1];
  return path.match(/(?:claude\/versions\/|claude-code[-/])(\d+\.\d+\.\d+)/)?.[1];
}

/** The last use of a flag that takes a value, and the index of the argument after it. */
export function flagAt(args: string[], name: string): { value: string; end: number } | undefined {
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const at = flags.findLastIndex((arg) => arg === name || arg.startsWith(`${name}=`));
  if (at < 0) return undefined;
  if (flags[at] === name) return { value: flags[at + 1] ?? "", end: at + 2 };
  return { value: flags[at].slice(name.length + 1), end: at + 1 };
}

function readSettings(source: string, isGiven: boolean = false): Settings[] {
  const isInline = source.trimStart().startsWith("{");
  // A pipe, as from `--settings <(…)`, can be read only once, and that is for Claude Code to do.
  if (!isInline && !stat(source)?.isFile) return [];
  const values = attempt(() => JSON.parse(isInline ? source : readText(source)!.replace(/^\ufeff/, "")));
  const isObject = typeof values === "object" && values !== null && !Array.isArray(values);
  return isObject ? [{ source: isInline ? "--settings" : source, values, isGiven }] : [];
}

/** The settings that Claude Code would read here, strongest first. */
export function claudeSettings({ env, cwd }: Client, args: string[] = []): Settings[] {
  const managed = `${isMac ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code"}/managed-settings.json`;
  const given = flagAt(args, "--settings")?.value;
  const files = [
    `${cwd}/.claude/settings.local.json`,
    `${cwd}/.claude/settings.json`,
    `${claudeFolder(env)}/settings.json`,
    `${env.CLAUDE_CONFIG_DIR || home(env)}/.claude.json`,
  ];
  return [
    ...readSettings(managed),
    ...given ? readSettings(given, true) : [],
    ...files.flatMap((file) => readSettings(file)),
  ];
}

/** The teammate mode that the user has asked for, and where. "auto" leaves the choice open. */
export function chosenTeammateMode(client: Client, args: string[] = []): { mode: string; source: string } | undefined {
  const flag = flagAt(args, "--teammate-mode")?.value;
  if (flag !== undefined) return { mode: flag, source: "--teammate-mode" };
  const found = claudeSettings(client, args).find(({ values }) => typeof values.teammateMode === "string");
  return found && { mode: found.values.teammateMode as string, source: found.source };
}
