// Finding Claude Code, and reading the user's choices from its settings.
import type { Client, Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { isMac } from "../os/libc.ts";
import { readText, searchPath, which } from "../os/paths.ts";
import { isOwnCopy } from "../os/self.ts";
import { home } from "../os/users.ts";

export const HOW_TO_GET_CLAUDE = "install Claude Code with: npm install -g @anthropic-ai/claude-code";

export interface Settings {
  /** A file's path, or the flag that gave them. */
  source: string;
  values: { teammateMode?: unknown; env?: Record<string, unknown> };
}

/** Never this program, which a user may have linked as `claude`. */
export function findClaude(env: Environment): string | undefined {
  const isScriptOfOurs = (path: string): boolean => /claude-wez[^/]*$/.test(Deno.realPathSync(path)) && isOwnCopy(path);
  return which("claude", searchPath(env), (path) => !isScriptOfOurs(path));
}

export function claudeFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || `${home(env)}/.claude`;
}

function flagValue(args: string[], name: string): string | undefined {
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const at = flags.findLastIndex((arg) => arg === name || arg.startsWith(`${name}=`));
  return at < 0 ? undefined : flags[at] === name ? flags[at + 1] ?? "" : flags[at].slice(name.length + 1);
}

/** The settings that Claude Code would read here, strongest first. */
export function claudeSettings({ env, cwd }: Client, args: string[] = []): Settings[] {
  const given = flagValue(args, "--settings");
  const sources = [
    `${isMac ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code"}/managed-settings.json`,
    ...given ? [given] : [],
    `${cwd}/.claude/settings.local.json`,
    `${cwd}/.claude/settings.json`,
    `${claudeFolder(env)}/settings.json`,
    `${env.CLAUDE_CONFIG_DIR || home(env)}/.claude.json`,
  ];
  return sources.flatMap((source) => {
    const isInline = source.trimStart().startsWith("{");
    const values = attempt(() => JSON.parse(isInline ? source : readText(source)!.replace(/^\ufeff/, "")));
    return values && typeof values === "object" ? [{ source: isInline ? "--settings" : source, values }] : [];
  });
}

/** The teammate mode that the user has asked for, and where. "auto" leaves the choice open. */
export function chosenTeammateMode(client: Client, args: string[] = []): { mode: string; source: string } | undefined {
  const flag = flagValue(args, "--teammate-mode");
  if (flag !== undefined) return { mode: flag, source: "--teammate-mode" };
  const found = claudeSettings(client, args).find(({ values }) => typeof values.teammateMode === "string");
  return found && { mode: found.values.teammateMode as string, source: found.source };
}
