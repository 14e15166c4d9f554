// Shows the user an agent's pane, and gives it the keyboard.
import { USER } from "../agents/entry.ts";
import type { AgentList } from "../agents/list.ts";
import { type AgentRecord, mostUrgentFirst, needsUser } from "../agents/record.ts";
import { type Connection, literal } from "../connection/connection.ts";
import { findPane, NoSuchPane, type PaneInfo } from "../connection/panes.ts";
import { query, type Shape } from "../connection/records.ts";
import { Failure } from "../os/failure.ts";
import { ownCommand } from "../os/self.ts";
import { home } from "../os/users.ts";
import { findAgent } from "../relay/names.ts";
import { setVariable, tryToWrite } from "../wezterm/sequences.ts";

/** The server's option that holds a round of jumps, as three panes: its origin, and where the last jump went from and to. */
const ROUND_OPTION = "@claude-wez-jump";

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

/**
 * Where a jump from a pane goes: to the next of those that need the user, in the inbox's order and round again. If none
 * does, the idle ones take turns. The Lua module is told each pane's answer, so its key makes the same round.
 */
export function nextAfter(agents: AgentRecord[], here?: string): AgentRecord | undefined {
  // A finish that the user has just come to look at keeps its place in the round.
  const placed = agents.filter(({ isMuted, pane, status }) => !isMuted && (pane !== "" || needsUser(status))).map((
    each,
  ): AgentRecord =>
    each.pane === here && each.isSeen && each.status === "idle" ? { ...each, status: "finished" } : each
  );
  const isAnyWaiting = agents.some(({ status, isMuted }) => needsUser(status) && !isMuted);
  const round = mostUrgentFirst(placed).filter(({ status }) => isAnyWaiting ? needsUser(status) : status !== "working");
  return round[(round.findIndex(({ pane }) => pane === here) + 1) % round.length];
}

/** The user is at the client that had a key pressed last. */
async function usersClient(connection: Connection): Promise<TmuxClient | undefined> {
  return (await query(connection, CLIENT, "list-clients")).toSorted((a, b) => b.activity - a.activity)[0];
}

/** Undefined if nothing shows the terminal. */
async function usersPane(connection: Connection): Promise<string | undefined> {
  if (connection.address.backend === "tmux") return (await usersClient(connection))?.pane;
  return (await connection.run("--focused")).trim() || undefined;
}

async function storedRound(connection: Connection): Promise<(string | undefined)[]> {
  return (await connection.run("show-options", "-sqv", ROUND_OPTION)).trimEnd().split(" ").map((id) => id || undefined);
}

async function show(connection: Connection, pane: PaneInfo, round: (string | undefined)[]): Promise<PaneInfo> {
  const { id, session, tty } = pane;
  const commands = [["select-window", "-t", id], ["select-pane", "-t", id]];
  const client = await usersClient(connection);
  if (client && client.session !== session) commands.push(["switch-client", "-c", client.name, "-t", id]);
  await connection.runAll([...commands, ["set-option", "-s", ROUND_OPTION, round.join(" ")]]);
  // Only Lua can raise a desktop window. Our module does so for this variable.
  if (connection.address.backend === "wezterm") await tryToWrite(tty, setVariable("visit", `${Date.now()}`));
  return pane;
}

/** A session in the background gets a tab, in which Claude Code shows it. */
async function paneOf(connection: Connection, { pane, job, home: folder, directory }: AgentRecord): Promise<string> {
  if (pane !== "") return pane;
  const variables = folder === `${home(connection.client.env)}/.claude` ? [] : ["-e", `CLAUDE_CONFIG_DIR=${folder}`];
  const place = ["-d", "-P", "-F", "#{pane_id}", "-c", literal(directory), ...variables];
  return (await connection.run("new-window", ...place, "--", ...ownCommand(), "attach", job!)).trim();
}

/**
 * `choose` gets the pane that the round has come to. A round goes on while the user is where the last jump put them, or
 * still where they ran it, as they are after a jump to a desktop window that nothing raises.
 */
export async function jumpTo(connection: Connection, choose: (here?: string) => AgentRecord): Promise<PaneInfo> {
  const [[origin, from, last], here] = [await storedRound(connection), await usersPane(connection)];
  const goesOn = last !== undefined && [undefined, from, last].includes(here);
  const pane = await findPane(connection, await paneOf(connection, choose(goesOn ? last : here)));
  return await show(connection, pane, [goesOn ? origin : here ?? await connection.namedPane(), here, pane.id]);
}

/** Goes to the agent with a name, or else to the next that is waiting. */
export async function jump(list: AgentList, name?: string): Promise<PaneInfo> {
  const agents = await list.now();
  // A key binding runs in no pane, whatever pane its environment was inherited from. So no agent is left out as its own.
  const named = name === undefined ? undefined : await findAgent(list, { agents, all: agents, caller: USER }, name);
  return await jumpTo(list.connection, (here) => {
    const next = named ?? nextAfter(agents, here);
    if (!next) throw new Failure(agents.length > 0 ? "no agent is waiting" : "no pane is running an agent");
    return next;
  });
}

/** Returns to where the user was before the last round. Run again, it undoes that. */
export async function jumpBack(connection: Connection): Promise<PaneInfo> {
  const [origin, , last] = await storedRound(connection);
  if (!origin?.startsWith("%")) throw new Failure("there is no jump to go back from");
  const pane = await findPane(connection, origin).catch((error) => {
    throw error instanceof NoSuchPane ? new Failure(`the pane that you jumped from, ${origin}, has closed`) : error;
  });
  return await show(connection, pane, [await usersPane(connection) ?? last]);
}
