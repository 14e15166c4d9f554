// What is saved of one agent, from its record and from how its process was started.
import { scriptOf } from "../os/argv.ts";
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { type Invocation, invocationOf } from "../os/invocation.ts";
import { absolute } from "../os/paths.ts";
import { clock } from "../os/wait.ts";
import type { AgentRecord } from "../relay/record.ts";
import { flagsOf, homeOf, isConversation } from "../relay/resume.ts";
import { findTranscript } from "../relay/session.ts";
import { isLaunchersFile } from "../store/settings.ts";
import type { SavedAgent } from "./workspace.ts";

/** How often a session that has no transcript is looked at again. */
const SEARCH_INTERVAL = 2500;

/** What follows the program, or the script that it runs. */
function argumentsIn(argv: readonly string[]): string[] {
  const script = scriptOf(argv);
  return argv.slice(script === undefined ? 1 : argv.indexOf(script, 1) + 1);
}

/** An agent's arguments, less those that the launcher and `command` in agents.toml will give it again. */
export function usersArguments({ argv, env }: Invocation, pid: number, command: string[]): string[] {
  const all = argumentsIn(argv);
  const hasLaunchersMode = env.CLAUDE_WEZ_LEAD === `${pid}` && all[0] === "--teammate-mode" && all[1] === "tmux";
  const args = all.slice(hasLaunchersMode ? 2 : 0);
  const settings = args.findIndex((arg, at) => arg === "--settings" && isLaunchersFile(args[at + 1] ?? ""));
  if (settings >= 0) args.splice(settings, 2);
  const standing = argumentsIn(command);
  return standing.every((word, at) => word === args[at]) ? args.slice(standing.length) : args;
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

/** Follows one process. */
export class Describer {
  /** False for a run that no user is talking to, such as `claude --print`. */
  readonly isConversation: boolean;
  readonly #started: Pick<SavedAgent, "flags" | "droppedFlags" | "home">;
  readonly #home?: string;
  readonly #pwd?: string;
  #search?: { sessionId: string; time: number; isFound: boolean };

  /** `env` stands in for the agent's own, if that can't be read. */
  constructor({ pid, agent: { entry, command }, directory }: AgentRecord, env: Environment) {
    const invocation = invocationOf(pid) ?? { argv: [], env };
    const args = usersArguments(invocation, pid, command);
    const { kept, dropped } = flagsOf(entry, args);
    const variable = invocation.env[entry.home_variable ?? ""];
    const home = variable ? absolute(variable, directory) : undefined;
    this.isConversation = isConversation(entry, args);
    this.#started = { flags: kept, droppedFlags: dropped, home };
    this.#home = home ?? homeOf(entry, invocation.env);
    this.#pwd = attempt(() => Deno.realPathSync(invocation.env.PWD!));
  }

  #isEmpty({ agent: { entry }, sessionId }: AgentRecord): boolean {
    if (sessionId === undefined || !entry.transcript) return false;
    const last = this.#search?.sessionId === sessionId ? this.#search : undefined;
    if (last && (last.isFound || clock() - last.time < SEARCH_INTERVAL)) return !last.isFound;
    this.#search = { sessionId, time: clock(), isFound: findTranscript(entry, this.#home, sessionId) !== undefined };
    return !this.#search.isFound;
  }

  describe(record: AgentRecord, isOpened: boolean): SavedAgent {
    const { agent, kind, title, nickname, sessionId, directory, status } = record;
    if (record.teammate) {
      const { name, team } = record.teammate;
      return { kind, title, teammate: { name, team }, flags: [], droppedFlags: [], home: this.#started.home };
    }
    const session = {
      sessionId,
      isEmpty: this.#isEmpty(record),
      isInTurn: status === "working" || status === "asking",
    };
    const startedIn = agent.entry.publishes === "claude-code" ? folderBeforeWorktree(directory, this.#pwd) : undefined;
    return { kind, title, nickname, isOpened, ...session, startedIn, ...this.#started };
  }
}
