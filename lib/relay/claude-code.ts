// What Claude Code says about itself, on its command line and in its folder. None of it is documented, so whatever is
// missing or has another shape counts as unsaid.
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { invocationOf } from "../os/invocation.ts";
import { readText } from "../os/paths.ts";
import { home } from "../os/users.ts";

export interface Teammate {
  name: string;
  team?: string;
  /** Such as "general-purpose". */
  type?: string;
}

export interface Published {
  /** "idle", "busy", "waiting", or "shell" when it is idle with a command in the background. */
  status: string;
  /** When it last changed, by `Date.now()`. */
  since?: number;
  /** Such as "permission prompt", or "dialog open" for one that the user opened. */
  waitingFor?: string;
  sessionId?: string;
  /** The folder that it works in, which is its worktree if it has one. */
  directory?: string;
  /** A name that the user gave the session. */
  name?: string;
}

function flagValue(argv: readonly string[], flag: string): string | undefined {
  const at = argv.indexOf(flag);
  return at > 0 ? argv[at + 1] : argv.find((word) => word.startsWith(`${flag}=`))?.slice(flag.length + 1);
}

export function teammateOf(argv: readonly string[]): Teammate | undefined {
  const name = flagValue(argv, "--agent-name");
  return name ? { name, team: flagValue(argv, "--team-name"), type: flagValue(argv, "--agent-type") } : undefined;
}

/** The caller's CLAUDE_CONFIG_DIR may not be the agent's, so the usual folder is tried too. */
function readJson<T>(env: Environment, name: string): T | undefined {
  for (const folder of [env.CLAUDE_CONFIG_DIR, `${home(env)}/.claude`]) {
    const text = folder && readText(`${folder}/${name}`);
    if (text) return attempt(() => JSON.parse(text)) ?? undefined;
  }
  return undefined;
}

/** Each Claude Code may have a folder of its own, such as one for each account. */
function environmentOf(env: Environment, pid: number): Environment {
  return { ...env, CLAUDE_CONFIG_DIR: invocationOf(pid)?.env.CLAUDE_CONFIG_DIR || env.CLAUDE_CONFIG_DIR };
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A teammate publishes none. */
export function readPublished(env: Environment, pid: number): Published | undefined {
  const session = readJson<Record<string, unknown>>(environmentOf(env, pid), `sessions/${pid}.json`);
  if (typeof session?.status !== "string") return undefined;
  const { status, statusUpdatedAt } = session;
  return {
    status,
    since: typeof statusUpdatedAt === "number" && statusUpdatedAt > 0 ? statusUpdatedAt : undefined,
    waitingFor: textOf(session.waitingFor),
    sessionId: textOf(session.sessionId),
    directory: textOf(session.cwd),
    // It makes up a name for a session that has none.
    name: (session.nameSource ?? "user") === "user" ? textOf(session.name) : undefined,
  };
}

/** The process that leads a teammate's team. Older versions don't record it. */
export function leadOf(env: Environment, { team }: Teammate): number | undefined {
  if (!team || team.includes("/")) return undefined;
  const pid = readJson<{ leadProcess?: { pid?: unknown } }>(env, `teams/${team}/config.json`)?.leadProcess?.pid;
  return typeof pid === "number" ? pid : undefined;
}
