// Opens an agent beside the caller, and waits until it is ready. The keyboard stays where it is.
import { type Connection, literal } from "../connection/connection.ts";
import { NoSuchPane, type PaneInfo, readLines } from "../connection/panes.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { absolute, basename, isExecutable, searchPath, stat, which } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { ownCommand } from "../os/self.ts";
import { clock, poll } from "../os/wait.ts";
import type { Agent } from "../agents/kind.ts";
import type { Patience } from "./deliver.ts";
import { AgentGone, Follower, type Notice, screenNote } from "./follow.ts";
import { checkNickname, claimNickname, findKind } from "./names.ts";
import { listNotedPanes, noteOpened } from "../agents/notes.ts";
import { parseScreen } from "../agents/screen.ts";
import { findAgents, type Found, survey } from "./survey.ts";

/** Seconds to wait for a new agent to be ready. */
export const START_TIMEOUT = 60;
/** Milliseconds that its process gets to appear, however short the time-out. Until then it can't be marked as ours. */
const APPEAR_TIMEOUT = 5000;

/** The smallest pane that is split side by side, and the smallest that is split one above the other. */
const WIDE_ENOUGH = 80;
const TALL_ENOUGH = 30;

export interface Start {
  kind: string;
  nickname?: string;
  args?: string[];
  /** By default, the caller's. */
  directory?: string;
  /** Whether it gets a tab of its own. */
  inTab?: boolean;
  /** In seconds. */
  timeout: number;
  signal?: AbortSignal;
  notice?: Notice;
}

/** The command that runs an agent. Claude Code is run by the launcher, so that it can lead a team. */
function commandOf({ env, cwd }: Client, agent: Agent, args: string[]): string[] {
  const [name, ...own] = agent.command;
  const program = name.includes("/") ? absolute(name, cwd) : which(name, searchPath(env));
  if (program === undefined || !isExecutable(program)) {
    throw new Failure(
      `can't find the program ${name}; install ${agent.label}, or give its path as command in agents.toml`,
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

/** Closes the pane of an agent that has ended, and gives the error that says so. */
async function endedEarly(connection: Connection, agent: Agent, id: string): Promise<Failure> {
  const text = await readLines(connection, id, 50).catch(() => "");
  await connection.run("kill-pane", "-t", id).catch(() => {});
  return new Failure(`${agent.name} ended before it was ready${screenNote(parseScreen(text.split("\n"), 0, 0))}`);
}

async function appearance(connection: Connection, agent: Agent, id: string, patience: Patience): Promise<Found> {
  const found = await poll(async () => {
    const pane = (await listNotedPanes(connection)).find((each) => each.id === id);
    if (!pane) throw new NoSuchPane(id);
    if (pane.dead) throw await endedEarly(connection, agent, id);
    return findAgents([agent], [pane])[0];
  }, { timeout: Math.max(APPEAR_TIMEOUT, patience.deadline - clock()), interval: 200, signal: patience.signal });
  if (found) return found;
  throw new Failure(
    `what runs in ${id} is not taken for ${agent.name}; check its match_ fields in agents.toml. The pane is left open`,
  );
}

/** Gives the new pane's id. An agent that isn't ready in time is left running, since its user may yet answer it. */
export async function startAgent(connection: Connection, agents: Agent[], start: Start): Promise<string> {
  const { kind, nickname, args = [], timeout, signal, notice } = start;
  const { client } = connection;
  const agent = findKind(agents, kind);
  const command = commandOf(client, agent, args);
  const directory = absolute(start.directory ?? client.cwd, client.cwd);
  if (!stat(directory)?.isDirectory) throw new Failure(`${directory} is not a folder`);
  using _claim = claimNickname(connection, nickname);
  const seen = await survey(connection, agents);
  if (nickname !== undefined) checkNickname(agents, seen, nickname);

  const own = seen.panes.find((pane) => pane.id === seen.own);
  const id = await openPane(connection, own, start.inTab ?? false, directory, command);
  const patience = { deadline: clock() + timeout * 1000, signal };
  try {
    while (true) {
      const found = await appearance(connection, agent, id, patience);
      await noteOpened(connection, id, found.process.pid, nickname ?? "");
      const follower = new Follower(connection, found, notice, `${nickname ?? agent.name} in ${id}`);
      try {
        if (await follower.until(["ready"], patience)) return id;
      } catch (error) {
        // A launcher may have handed over to another process. If nothing is left, the next round finds the pane dead.
        if (error instanceof AgentGone) continue;
        throw error;
      }
      throw new Failure(
        `${follower.who} was not ready within ${timeout} seconds: it ${follower.last?.reason}. ` +
          `It is still running; claude-wez relay stop ${id} closes it${follower.screenNote}`,
      );
    }
  } finally {
    await connection.run("set-option", "-p", "-u", "-t", id, "remain-on-exit").catch(() => {});
  }
}
