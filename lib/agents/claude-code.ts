// What Claude Code says about itself, on its command line and in its folder. None of it is documented, so whatever is
// missing or has another shape counts as unsaid.
import { decode } from "../os/bytes.ts";
import { attempt } from "../os/failure.ts";
import { glob, namesIn, readText, stat } from "../os/paths.ts";
import { isAlive } from "../os/processes.ts";
import { textOf } from "./turns.ts";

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

/** The last use of a flag that takes a value, and the index of the argument after it. */
export function flagAt(args: readonly string[], name: string): { value: string; end: number } | undefined {
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const at = flags.findLastIndex((arg) => arg === name || arg.startsWith(`${name}=`));
  if (at < 0) return undefined;
  if (flags[at] === name) return { value: flags[at + 1] ?? "", end: at + 2 };
  return { value: flags[at].slice(name.length + 1), end: at + 1 };
}

export function teammateOf(argv: readonly string[]): Teammate | undefined {
  const [name, team, type] = ["--agent-name", "--team-name", "--agent-type"].map((flag) => flagAt(argv, flag)?.value);
  return name ? { name, team, type } : undefined;
}

function readJson<T = SessionFile>(path: string): T | undefined {
  return attempt(() => JSON.parse(readText(path)!)) ?? undefined;
}

type SessionFile = Record<string, unknown>;

/** The status files of the sessions that the daemon is running. It keeps a spare one ready, which is nobody's yet. */
function backgroundFiles(home: string): SessionFile[] {
  const names = namesIn(`${home}/sessions`).filter((name) => /^\d+\.json$/.test(name) && isAlive(parseInt(name)));
  const files = names.flatMap<SessionFile>((name) => readJson(`${home}/sessions/${name}`) ?? []);
  return files.filter(({ jobId, spare }) => textOf(jobId) && !spare);
}

/** The process of each session that the daemon is running, by its short id. */
export function runningJobs(home: string): Map<string, number> {
  return new Map(backgroundFiles(home).map(({ jobId, pid }) => [String(jobId), Number(pid)]));
}

/** The daemon's session that has an id with this start, or this name. It stops one that has long been idle. */
function backgroundFile(home: string, job: string): SessionFile | undefined {
  const isIt = ({ sessionId, name }: SessionFile): boolean => textOf(sessionId)?.startsWith(job) || name === job;
  const stopped = /^[\w-]+$/.test(job) ? readJson(`${home}/jobs/${job}/state.json`) : undefined;
  return backgroundFiles(home).find(isIt) ?? (stopped && { ...stopped, status: "idle", jobId: job });
}

/** A pane that has handed its conversation to the daemon, or that ran `claude attach`, has the status of that one. */
export function readPublished(home: string, pid: number, args: readonly string[]): Published | undefined {
  const own = readJson(`${home}/sessions/${pid}.json`);
  const job = own ? textOf(own.parkedJobId) : args[0] === "attach" && args[1];
  const session = job && backgroundFile(home, job) || own;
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
export function leadOf(home: string | undefined, { team }: Teammate): number | undefined {
  if (!home || !team || team.includes("/")) return undefined;
  const pid = readJson<{ leadProcess?: { pid?: unknown } }>(`${home}/teams/${team}/config.json`)?.leadProcess?.pid;
  return typeof pid === "number" ? pid : undefined;
}

/** A teammate's name is on every message, so the start of a transcript is enough. */
const HEAD = 256 * 1024;

function isBy(path: string, { name, team }: Teammate): boolean {
  using file = Deno.openSync(path);
  const bytes = new Uint8Array(HEAD);
  const lines = decode(bytes.subarray(0, file.readSync(bytes) ?? 0)).split("\n");
  const message = JSON.parse(lines.find((line) => line.includes('"teamName"'))!);
  return message.agentName === name && message.teamName === team;
}

/** The id of a teammate's latest session, which only its transcript tells. `since` is a time before it was last at work. */
export function teammatesSession(
  home: string,
  directory: string,
  teammate: Teammate,
  since: number,
): string | undefined {
  // A project's folder is named for its path, of which a long one is cut short.
  const recent = glob(`projects/${directory.replace(/[^A-Za-z0-9]/g, "-").replace(/(?<=.{200}).+/, "*")}/*.jsonl`, home)
    .map((path) => ({ path, time: Number(stat(path)?.mtime ?? 0) }))
    .filter(({ time }) => time >= since)
    .sort((a, b) => b.time - a.time);
  return recent.find(({ path }) => attempt(() => isBy(path, teammate)))?.path.match(/([\w-]+)\.jsonl$/)?.[1];
}
