// What Claude Code says about itself, on its command line and in its folder. None of it is documented, so whatever is
// missing or has another shape counts as unsaid.
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { invocationOf } from "../os/invocation.ts";
import { namesIn, readText } from "../os/paths.ts";
import { isAlive } from "../os/processes.ts";
import { home } from "../os/users.ts";

/** All of them, among them those that its help leaves out. None is a conversation of its own. */
export const CLAUDE_SUBCOMMANDS: readonly string[] = [
  ...["accept-program", "agents", "attach", "auth", "auto-mode", "config", "daemon", "doctor", "gateway", "import"],
  ...["install", "kill", "logs", "mcp", "migrate-installer", "plugin", "plugins", "purge", "rc", "remote-control"],
  ...["respawn", "rm", "self-hosted-runner", "setup-token", "stop", "ultrareview", "update", "upgrade"],
];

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
  /** The short id of a session that the daemon holds, as `claude attach` takes it. */
  job?: string;
  /** The process that runs the session. */
  pid?: unknown;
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

type SessionFile = Record<string, unknown>;

/** The status files of the sessions that the daemon is running. It keeps a spare one ready, which is nobody's yet. */
function backgroundFiles(env: Environment): SessionFile[] {
  const folder = env.CLAUDE_CONFIG_DIR || `${home(env)}/.claude`;
  const names = namesIn(`${folder}/sessions`).filter((name) => /^\d+\.json$/.test(name) && isAlive(parseInt(name)));
  const files = names.flatMap<SessionFile>((name) => readJson<SessionFile>(env, `sessions/${name}`) ?? []);
  return files.filter(({ jobId, spare }) => textOf(jobId) && !spare);
}

/** Whether the daemon is running a session. */
export function isJobRunning(env: Environment, job: string): boolean {
  return backgroundFiles(env).some(({ jobId }) => jobId === job);
}

/** The daemon's session that has an id with this start, or this name. It stops one that has long been idle. */
function backgroundFile(env: Environment, job: string): SessionFile | undefined {
  const isIt = ({ sessionId, name }: SessionFile): boolean => textOf(sessionId)?.startsWith(job) || name === job;
  const stopped = /^[\w-]+$/.test(job) ? readJson<SessionFile>(env, `jobs/${job}/state.json`) : undefined;
  return backgroundFiles(env).find(isIt) ?? (stopped && { ...stopped, status: "idle", jobId: job });
}

/** A pane that has handed its conversation to the daemon, or that ran `claude attach`, has the status of that one. */
export function readPublished(callers: Environment, pid: number): Published | undefined {
  const env = environmentOf(callers, pid);
  const own = readJson<SessionFile>(env, `sessions/${pid}.json`);
  const argv = invocationOf(pid)?.argv ?? [];
  const job = own ? textOf(own.parkedJobId) : flagValue(argv.slice(0, 4), "attach");
  const session = job && backgroundFile(env, job) || own;
  if (typeof session?.status !== "string") return undefined;
  const { status, statusUpdatedAt } = session;
  return {
    status,
    since: typeof statusUpdatedAt === "number" && statusUpdatedAt > 0 ? statusUpdatedAt : undefined,
    waitingFor: textOf(session.waitingFor),
    sessionId: textOf(session.sessionId),
    directory: textOf(session.cwd),
    // It makes up a name for a session that has none, and calls a new one in the background by its prompt.
    name: (session.nameSource ?? (session.jobId ? "prompt" : "user")) === "user" ? textOf(session.name) : undefined,
    job: textOf(session.jobId),
    pid: session.pid,
  };
}

const MODES: Record<string, string> = {
  "manual": "default",
  "plan": "plan",
  "accept": "acceptEdits",
  "auto": "auto",
  "don't": "dontAsk",
  "bypass": "bypassPermissions",
};

/** The permission mode that the rows below its input box name. No file has it until the next prompt. */
export function modeIn(footer: string): string | undefined {
  const word = footer.match(/^\s*(?:⏸|⏵⏵) ([a-z']+) /m)?.[1];
  // Older versions name every mode but the default.
  return word ? MODES[word] : /^\s*\? for shortcuts/m.test(footer) ? "default" : undefined;
}

/** The process that leads a teammate's team. Older versions don't record it. */
export function leadOf(env: Environment, { team }: Teammate): number | undefined {
  if (!team || team.includes("/")) return undefined;
  const pid = readJson<{ leadProcess?: { pid?: unknown } }>(env, `teams/${team}/config.json`)?.leadProcess?.pid;
  return typeof pid === "number" ? pid : undefined;
}
