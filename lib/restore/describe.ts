// What is saved of one agent, from its record and from how its process was started.
import { flagsOf, isConversation, operandsOf } from "../agents/arguments.ts";
import { CLAUDE_SUBCOMMANDS } from "../agents/claude-code.ts";
import type { Entry } from "../agents/entry.ts";
import type { Kind } from "../agents/kind.ts";
import type { AgentRecord } from "../agents/record.ts";
import { isLaunchersFile } from "../config/paths.ts";
import { isInstancePath } from "../mux/instance.ts";
import { argumentsIn, isInterpreter, isShell, nameOf, readsTerminal, scriptOf } from "../os/argv.ts";
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { confinementOf, invocationOf, type ProcessStart } from "../os/invocation.ts";
import { absolute, basename, dirname, searchPath, which } from "../os/paths.ts";
import { isOnTty, type Process, type ProcessTable } from "../os/processes.ts";
import { accountsOf } from "./accounts.ts";
import type { Origin, SavedAgent } from "./workspace.ts";

/** An agent's arguments, less those that the launcher and `command` in agents.toml will give it again. */
export function usersArguments({ argv, env }: ProcessStart, pid: number, command: string[]): string[] {
  const all = argumentsIn(argv);
  const hasLaunchersMode = env.CLAUDE_WEZ_LEAD === `${pid}` && all[0] === "--teammate-mode" && all[1] === "tmux";
  const args = all.slice(hasLaunchersMode ? 2 : 0);
  const settings = args.findIndex((arg, at) => arg === "--settings" && isLaunchersFile(args[at + 1] ?? ""));
  if (settings >= 0) args.splice(settings, 2);
  const standing = argumentsIn(command);
  return standing.every((word, at) => word === args[at]) ? args.slice(standing.length) : args;
}

/** An agent's environment as it was before the launcher put its own shell prefix there. */
export function usersEnvironment(env: Environment): Environment {
  const hasOurPrefix = isLaunchersFile(env.CLAUDE_CODE_SHELL_PREFIX ?? "");
  return hasOurPrefix ? { ...env, CLAUDE_CODE_SHELL_PREFIX: env.CLAUDE_WEZ_PREFIX } : env;
}

/**
 * Claude Code moves into its worktree, at the start and on resuming, but the paths among its flags are from the folder that
 * it was started in. Only `$PWD` still has that, and a program that is no shell may have left it stale.
 */
export function folderBeforeWorktree(directory: string, pwd: string | undefined): string | undefined {
  const repository = directory.match(/^(.+?)\/\.claude\/worktrees\//)?.[1];
  if (repository === undefined) return undefined;
  return `${pwd}/`.startsWith(`${repository}/`) ? pwd : repository;
}

/** A program that sets its title writes over its arguments, and macOS hides the environment of some. */
function readableInvocation(pid: number, table: ProcessTable): ProcessStart | undefined {
  const invocation = invocationOf(pid);
  if (!invocation || Object.keys(invocation.env).length === 0) return undefined;
  const isRetitled = isInterpreter(basename(table.executable(pid) ?? "")) && !isInterpreter(nameOf(invocation.argv));
  return isRetitled ? undefined : invocation;
}

/** Whether a process only ran a command: a shell that has no script of its own, or a keeper. */
function isPlainShell(argv: string[]): boolean {
  const script = scriptOf(argv);
  return isShell(nameOf(argv)) && (script === undefined || isInstancePath(dirname(script)));
}

/** The shell that the agent was typed in, as a command that starts another like it. `above` is nearest first. */
function shellOf(above: Process[], table: ProcessTable): string[] | undefined {
  const shells = above.map(({ pid }) => ({ pid, argv: table.arguments(pid) }))
    .filter(({ argv }) => isShell(nameOf(argv)) && readsTerminal(argv));
  const program = shells.length > 0 ? table.executable(shells[0].pid) : undefined;
  const isLogin = shells.some(({ argv }) => argv[0].startsWith("-") || argv.includes("-l") || argv.includes("--login"));
  return program === undefined ? undefined : [program, ...isLogin ? ["-l"] : []];
}

async function originOf(
  record: AgentRecord,
  entry: Entry,
  invocation: ProcessStart | undefined,
  table: ProcessTable,
): Promise<Origin> {
  const { pid, tty, directory } = record;
  const ancestry = table.ancestry(pid);
  const [own, ...above] = ancestry.slice(0, ancestry.findLastIndex((process) => isOnTty(process, tty)) + 1);
  const seen = Date.now();
  const shell = shellOf(above, table);
  const wezterm = [own, ...above].at(-1)?.parent;
  const confinement = confinementOf(pid);
  if (!invocation || wezterm === undefined || confinement === undefined) return { seen, shell, isUnreadable: true };

  const { argv, env } = invocation;
  const folder = env.PWD ?? directory;
  const script = scriptOf(argv);
  const wrapper = above.map((each) => table.arguments(each.pid)).findLast((each) => !isPlainShell(each));
  const named = env.CLAUDE_WEZ_RESUME_WITH;
  return {
    seen,
    shell,
    program: script === undefined ? table.executable(pid) : absolute(script, folder),
    isShellScript: script !== undefined && isShell(nameOf(argv)),
    hasLauncher: env.CLAUDE_WEZ_LEAD === `${pid}`,
    // A shell of the user's may itself be in a sandbox, which a new pane's shell is not.
    isConfined: confinement !== confinementOf(wezterm),
    wrapper: wrapper && basename(scriptOf(wrapper) ?? nameOf(wrapper)),
    resumeWith: named
      ? (named.includes("/") ? absolute(named, folder) : which(named, searchPath(env)) ?? named)
      : undefined,
    accounts: await accountsOf(usersEnvironment(env), entry.account_variables ?? []),
  };
}

type Start = Pick<SavedAgent, "flags" | "droppedFlags" | "home" | "origin">;

/** Follows one process. */
export class Describer {
  /** False for a run that no user is talking to, such as `claude --print`. */
  readonly isConversation: boolean;
  readonly argv: string;
  readonly #entry: Entry;
  readonly #start: Promise<Start>;
  readonly #pwd?: string;
  #mode?: string;

  /** `env` stands in for the agent's own, if that can't be read. `former` is what an earlier server saved of it. */
  constructor(
    record: AgentRecord,
    { entry, command }: Kind,
    env: Environment,
    table: ProcessTable,
    former?: SavedAgent,
  ) {
    const { pid, directory } = record;
    this.#entry = entry;
    const readable = readableInvocation(pid, table);
    const invocation = readable ?? { argv: [], env };
    const args = usersArguments(invocation, pid, command);
    const { kept, dropped } = flagsOf(entry, args);
    const variable = invocation.env[entry.home_variable ?? ""];
    const home = variable ? absolute(variable, directory) : undefined;
    const [first] = operandsOf(entry, args);
    const subcommand = entry.publishes === "claude-code" && CLAUDE_SUBCOMMANDS.includes(first) ? first : undefined;
    // A pane that ran `claude attach` shows a session that was started in some other way.
    const origin = Promise.resolve(former?.origin ?? originOf(record, entry, subcommand ? undefined : readable, table));
    this.#mode = former?.mode;
    this.argv = record.argv;
    this.isConversation = isConversation(entry, args) && (subcommand ?? "attach") === "attach";
    this.#start = origin.then((origin) => ({ flags: kept, droppedFlags: dropped, home, origin }));
    this.#pwd = attempt(() => Deno.realPathSync(invocation.env.PWD!));
  }

  async describe(record: AgentRecord): Promise<SavedAgent> {
    const { kind, title, nickname, isOpened, sessionId, job, directory, status, pid } = record;
    const start = await this.#start;
    if (record.teammate) {
      const { name, team } = record.teammate;
      return { kind, title, teammate: { name, team }, flags: [], droppedFlags: [], home: start.home };
    }
    // A dialog hides the mode for a while.
    this.#mode = record.mode ?? this.#mode;
    const session = {
      sessionId,
      job,
      mode: this.#mode,
      isEmpty: sessionId !== undefined && Boolean(this.#entry.transcript) && record.transcript === undefined,
      isUnread: status === "finished",
      isInTurn: status === "working" || status === "asking",
    };
    const startedIn = this.#entry.publishes === "claude-code" ? folderBeforeWorktree(directory, this.#pwd) : undefined;
    return { kind, title, nickname, isOpened, pid, ...session, startedIn, ...start };
  }
}
