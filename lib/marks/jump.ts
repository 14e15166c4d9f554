// Shows the user an agent's pane, and gives it the keyboard. Jumps in a row make a round, which visits each agent once.
import type { Connection } from "../connection/connection.ts";
import { findPane, NoSuchPane, type PaneInfo } from "../connection/panes.ts";
import { query, type Shape } from "../connection/records.ts";
import { attempt, Failure } from "../os/failure.ts";
import { setVariable, tryToWrite } from "../wezterm/sequences.ts";
import type { Agent } from "../agents/kind.ts";
import { findAgent } from "../relay/names.ts";
import { type AgentRecord, needsUser, recordsOf } from "../agents/record.ts";
import { Roster } from "../agents/tracker.ts";
import { type Found, survey } from "../relay/survey.ts";

/** The server's option that holds the round, as JSON. */
const ROUND_OPTION = "@claude-wez-jump";

export interface Round {
  /** The pane that the user was in before it. */
  origin?: string;
  /** The panes that the last jump left, and went to. */
  from?: string;
  last?: string;
  /** The waits that it has visited, each as `waitOf` spells it. */
  visited: string[];
}

interface TmuxClient {
  name: string;
  session: string;
  pane: string;
  activity: number;
}

const CLIENT: Shape<TmuxClient> = {
  name: ["client_name", String],
  session: ["session_id", String],
  pane: ["pane_id", String],
  activity: ["client_activity", Number],
};

/** The user is at the client that had a key pressed last. */
async function usersClient(connection: Connection): Promise<TmuxClient | undefined> {
  return (await query(connection, CLIENT, "list-clients")).toSorted((a, b) => b.activity - a.activity)[0];
}

/** Undefined if nothing shows the terminal. */
async function usersPane(connection: Connection): Promise<string | undefined> {
  if (connection.address.backend === "tmux") return (await usersClient(connection))?.pane;
  return (await connection.run("--focused")).trim() || undefined;
}

async function storedRound(connection: Connection): Promise<Round> {
  const text = await connection.run("show-options", "-sqv", ROUND_OPTION);
  const round = attempt(() => JSON.parse(text));
  return Array.isArray(round?.visited) ? round : { visited: [] };
}

/**
 * The round goes on while the user is where the last jump put them, or back where they ran it. A jump to a desktop window
 * that nothing raises leaves them where they were.
 */
async function presentRound(connection: Connection): Promise<{ round: Round; here?: string }> {
  const [round, here] = [await storedRound(connection), await usersPane(connection)];
  const goesOn = round.last !== undefined && [undefined, round.last, round.from, round.origin].includes(here);
  if (goesOn) return { round, here };
  return { round: { origin: here ?? await connection.namedPane(), visited: [] }, here };
}

async function show(connection: Connection, { id, session, tty }: PaneInfo, round: Round): Promise<void> {
  const commands = [["select-window", "-t", id], ["select-pane", "-t", id]];
  const client = await usersClient(connection);
  if (client && client.session !== session) commands.push(["switch-client", "-c", client.name, "-t", id]);
  await connection.runAll([...commands, ["set-option", "-s", ROUND_OPTION, JSON.stringify(round)]]);
  // Only Lua can raise a desktop window. Our module does so for this variable.
  if (connection.address.backend === "wezterm") await tryToWrite(tty, setVariable("visit", `${Date.now()}`));
}

/** An agent that has begun to wait for something new is worth another visit. */
function waitOf({ pane, status, since }: AgentRecord): string {
  return `${pane} ${status} ${since}`;
}

/** The first of those that need the user that the round hasn't visited. If none needs the user, the idle ones take turns. */
export function nextInRound(records: AgentRecord[], round: Round, here: string | undefined): Round | undefined {
  const urgent = records.filter(({ status }) => needsUser(status));
  const waiting = urgent.length > 0 ? urgent : records.filter(({ status }) => status === "idle");
  const elsewhere = waiting.filter(({ pane }) => pane !== here);
  const unvisited = elsewhere.find((record) => !round.visited.includes(waitOf(record)));
  const next = unvisited ?? elsewhere.find(({ pane }) => pane !== round.last) ?? waiting[0];
  if (!next) return undefined;
  const visited = waiting.map(waitOf).filter((wait) => unvisited && round.visited.includes(wait));
  // The agent that the user set out from has been seen too.
  const left = unvisited ? waiting.filter(({ pane }) => pane === here).map(waitOf) : [];
  return {
    origin: round.origin,
    from: here,
    last: next.pane,
    visited: [...new Set([...visited, ...left, waitOf(next)])],
  };
}

export async function jumpToPane(connection: Connection, pane: PaneInfo): Promise<void> {
  const { round, here } = await presentRound(connection);
  await show(connection, pane, { ...round, from: here, last: pane.id });
}

/** Goes to the agent with a name, or else to the next that is waiting. */
export async function jump(connection: Connection, agents: Agent[], name?: string): Promise<Found> {
  // A key binding runs in no pane, whatever pane its environment was inherited from. So no agent is left out as its own.
  const seen = { ...await survey(connection, agents), own: undefined };
  if (name !== undefined) {
    const found = await findAgent(connection, agents, seen, name);
    await jumpToPane(connection, found.pane);
    return found;
  }
  const all = await new Roster(connection, agents).look(seen.panes);
  const { round, here } = await presentRound(connection);
  const next = nextInRound(recordsOf(all), round, here);
  if (!next) throw new Failure(all.length > 0 ? "no agent is waiting" : "no pane is running an agent");
  const found = all.find(({ pane }) => pane.id === next.last)!;
  await show(connection, found.pane, next);
  return found;
}

/** Returns to where the user was before the last round. Run again, it undoes that. */
export async function jumpBack(connection: Connection): Promise<PaneInfo> {
  const { origin, last } = await storedRound(connection);
  if (origin === undefined) throw new Failure("there is no jump to go back from");
  const pane = await findPane(connection, origin).catch((error) => {
    throw error instanceof NoSuchPane ? new Failure(`the pane that you jumped from, ${origin}, has closed`) : error;
  });
  await show(connection, pane, { origin: await usersPane(connection) ?? last, visited: [] });
  return pane;
}
