// Opens an agent beside the caller, and waits until it is ready or has taken its task. The keyboard stays where it is.
import type { Kind } from "../agents/kind.ts";
import type { AgentList } from "../agents/list.ts";
import { writeNotes } from "../agents/notes.ts";
import type { AgentRecord } from "../agents/record.ts";
import { type Connection, literal } from "../connection/connection.ts";
import { findPane, type PaneInfo } from "../connection/panes.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { absolute, basename, isExecutable, searchPath, stat, which } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { ownCommand } from "../os/self.ts";
import { clock } from "../os/wait.ts";
import { survey } from "./caller.ts";
import { AgentGone, Follower, screenNote, type Waiting } from "./follow.ts";
import { checkNickname, claimNickname, findKind } from "./names.ts";

/** Seconds to wait for a new agent to be ready. */
export const START_TIMEOUT = 60;
/** Milliseconds that its process gets to appear, however short the time-out. */
const APPEAR_TIMEOUT = 5000;
/** How often a pane with no agent yet is checked for a program that has ended. */
const DEATH_INTERVAL = 400;

/** The smallest pane that is split side by side, and the smallest that is split one above the other. */
const WIDE_ENOUGH = 80;
const TALL_ENOUGH = 30;

export interface Start extends Waiting {
  kind: string;
  nickname?: string;
  args?: string[];
  /** By default, the caller's. */
  directory?: string;
  /** Whether it gets a tab of its own. */
  inTab?: boolean;
}

/** The command that runs an agent. Claude Code is run by the launcher, so that it can lead a team. */
function commandOf({ env, cwd }: Client, kind: Kind, args: string[]): string[] {
  const [name, ...own] = kind.command;
  const program = name.includes("/") ? absolute(name, cwd) : which(name, searchPath(env));
  if (program === undefined || !isExecutable(program)) {
    throw new Failure(
      `can't find the program ${name}; install ${kind.label}, or give its path as command in agents.toml`,
    );
  }
  const all = [...own, ...args];
  return basename(name) === "claude" ? [...ownCommand(), "--lead", program, ...all] : [program, ...all];
}

/** Opens a pane with `split-window`'s flags and arguments. A caller with no room beside it, or no pane, gets a tab. */
async function openBeside(
  connection: Connection,
  own: PaneInfo | undefined,
  inTab: boolean,
  args: string[],
): Promise<string> {
  if (!own) return await connection.run("new-window", ...args);
  if (!inTab) {
    const inTeam = connection.address.backend === "wezterm" && await connection.run("--beside-team", own.id, ...args);
    if (inTeam) return inTeam;
    if (own.width >= WIDE_ENOUGH) return await connection.run("split-window", "-h", "-t", own.id, ...args);
    if (own.height >= TALL_ENOUGH) return await connection.run("split-window", "-v", "-t", own.id, ...args);
  }
  return await connection.run("new-window", "-t", `${own.session}:`, ...args);
}

/** The pane first runs `cat`, so that it can be told to outlast an agent that fails at once, whose words we then show. */
async function openPane(
  connection: Connection,
  own: PaneInfo | undefined,
  inTab: boolean,
  directory: string,
  command: string[],
): Promise<string> {
  const inDirectory = ["-c", literal(directory)];
  const opening = ["-d", "-P", "-F", "#{pane_id}", ...inDirectory, "--", "cat"];
  const id = (await openBeside(connection, own, inTab, opening)).trim();
  try {
    await connection.runAll([
      ["set-option", "-p", "-t", id, "remain-on-exit", "on"],
      // The wrapper that the caller is resumed with is not this agent's.
      [
        "respawn-pane",
        "-k",
        "-t",
        id,
        "-e",
        "CLAUDE_WEZ_RESUME_WITH=",
        ...inDirectory,
        "--",
        `exec ${quote(...command)}`,
      ],
    ]);
  } catch (error) {
    await connection.run("kill-pane", "-t", id).catch(() => {});
    throw error;
  }
  return id;
}

/** Waits until the agent is in the list. One that has ended instead has its pane closed. */
async function appearance(
  list: AgentList,
  kind: Kind,
  id: string,
  timeout: number,
  signal?: AbortSignal,
): Promise<AgentRecord> {
  const { connection } = list;
  const deadline = clock() + Math.max(APPEAR_TIMEOUT, timeout);
  while (clock() < deadline) {
    const found = await list.until((agents) => agents.find(({ pane }) => pane === id), DEATH_INTERVAL, signal);
    if (found) return found;
    if (!(await findPane(connection, id)).dead) continue;
    const note = await screenNote(connection, id);
    await connection.run("kill-pane", "-t", id).catch(() => {});
    throw new Failure(`${kind.name} ended before it was ready${note}`);
  }
  throw new Failure(
    `what runs in ${id} is not taken for ${kind.name}; check its match_ fields in agents.toml. The pane is left open`,
  );
}

/** Gives the new pane's id. An agent that isn't ready in time is left running, since its user may yet answer it. */
export async function startAgent(list: AgentList, start: Start): Promise<string> {
  const { nickname, args = [], timeout } = start;
  const { connection } = list;
  const { client } = connection;
  const kind = findKind(list, start.kind);
  const command = commandOf(client, kind, args);
  const directory = absolute(start.directory ?? client.cwd, client.cwd);
  if (!stat(directory)?.isDirectory) throw new Failure(`${directory} is not a folder`);
  using _claim = claimNickname(connection, nickname);
  const seen = await survey(list);
  if (nickname !== undefined) checkNickname(list, seen, nickname);

  // An agent that has no transcript may seem to work as it starts, but with no arguments it has no task.
  const hasTakenTask = ({ status, topic, transcript, hasTurns }: AgentRecord): boolean =>
    args.length > 0 && (transcript && hasTurns ? topic !== undefined && status !== "idle" : status === "working");
  const id = await openPane(connection, seen.own, start.inTab ?? false, directory, command);
  const deadline = clock() + timeout * 1000;
  try {
    while (true) {
      const agent = await appearance(list, kind, id, deadline - clock(), start.signal);
      await writeNotes(connection, id, agent.pid, { opened: "yes", nickname: nickname ?? "" });
      using follower = new Follower(list, { ...agent, nickname }, { ...start, timeout: (deadline - clock()) / 1000 });
      try {
        if (await follower.reach(["ready"], hasTakenTask)) return id;
      } catch (error) {
        // A launcher may have handed over to another process. If nothing is left, the next round finds the pane dead.
        if (error instanceof AgentGone) continue;
        throw error;
      }
      throw new Failure(
        `${follower.who} was not ready within ${timeout} seconds: it ${follower.agent.reason}. ` +
          `It is still running; claude-wez relay stop ${id} closes it${await screenNote(connection, id)}`,
      );
    }
  } finally {
    await connection.run("set-option", "-p", "-u", "-t", id, "remain-on-exit").catch(() => {});
  }
}
