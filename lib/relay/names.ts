// Which agent a name means, and giving an agent a nickname. A name is a pane's id, a nickname or a kind of agent.
import type { Connection } from "../connection/connection.ts";
import { findPane } from "../connection/panes.ts";
import { Failure } from "../os/failure.ts";
import { ProcessTable } from "../os/processes.ts";
import { poll } from "../os/wait.ts";
import type { Agent } from "./agent.ts";
import { programIn } from "./detect.ts";
import { NAME, USER } from "./entry.ts";
import { harmlessLine } from "./envelope.ts";
import { listNotedPanes, noteNickname } from "./notes.ts";
import { describe, findAgents, type Found, nicknameOf, type Survey, survey } from "./survey.ts";

/** A pane that was opened a moment ago may still be starting its agent. */
const START_TIMEOUT = 2000;
export const MAX_NICKNAME = 64;

/** Gives the index of the line that the user picks. */
export type Chooser = (lines: string[]) => Promise<number>;

function linesFor(all: Found[]): string[] {
  const table = new ProcessTable();
  return all.map((found) => {
    const cells = [found.pane.id, found.agent.name, table.directory(found.process.pid) ?? "", nicknameOf(found) ?? ""];
    return harmlessLine(cells.join("  ")).trimEnd();
  });
}

/** An exact match wins over one in another case. */
function matchName(names: string[], name: string): string | undefined {
  return names.find((each) => each === name) ?? names.find((each) => each.toLowerCase() === name.toLowerCase());
}

function kindsOf(agents: Agent[]): string[] {
  return agents.map(({ name }) => name).sort();
}

function unknownName(name: string, known: string[]): Failure {
  return new Failure(`unknown agent ${JSON.stringify(name)}; the known ones are ${harmlessLine(known.join(", "))}`);
}

export function findKind(agents: Agent[], name: string): Agent {
  const kind = matchName(kindsOf(agents), name);
  if (kind === undefined) throw unknownName(name, kindsOf(agents));
  return agents.find((agent) => agent.name === kind)!;
}

async function agentInPane(connection: Connection, agents: Agent[], target: string): Promise<Found> {
  const { id } = await findPane(connection, target);
  const found = await poll(async () => {
    const panes = await listNotedPanes(connection);
    return findAgents(agents, panes.filter((pane) => pane.id === id))[0];
  }, { timeout: START_TIMEOUT, interval: 200 });
  if (found) return found;
  throw new Failure(
    `${id} has no agent in front, but ${programIn(await findPane(connection, id))}, so nothing was typed; ` +
      "claude-wez relay list shows the agents",
  );
}

/** Every agent, other than the caller, that a nickname or a kind could mean. With no name, that is all of them. */
export function agentsNamed(agents: Agent[], { present, own }: Survey, name: string | undefined): Found[] {
  const nicknames = present.flatMap((found) => nicknameOf(found) ?? []);
  const known = [...new Set([...kindsOf(agents), ...nicknames])];
  const meant = name === undefined ? undefined : matchName(known, name);
  if (name !== undefined && meant === undefined) throw unknownName(name, known);

  const others = present.filter(({ pane }) => pane.id !== own);
  const byNickname = others.filter((found) => meant !== undefined && nicknameOf(found) === meant);
  const byKind = others.filter(({ agent }) => meant === undefined || agent.name === meant);
  if (byNickname.length > 0) return byNickname;
  if (byKind.length > 0) return byKind;

  if (meant !== undefined && nicknames.includes(meant)) throw new Failure(`${harmlessLine(meant)} is your own name`);
  const wanted = meant ?? `an agent (${kindsOf(agents).join(", ")})`;
  const running = others.length > 0 ? `, or choose among:\n${linesFor(others).join("\n")}` : "";
  throw new Failure(
    `no other pane is running ${wanted}; start it with claude-wez relay start ${meant ?? "KIND"}${running}`,
  );
}

/** Looks in the caller's window first, then its session, then everywhere. */
export async function nearest({ panes, own }: Survey, all: Found[], choose?: Chooser): Promise<Found> {
  const here = panes.find(({ id }) => id === own);
  const inWindow = all.filter(({ pane }) => pane.window === here?.window);
  const inSession = all.filter(({ pane }) => pane.session === here?.session);
  const candidates = [inWindow, inSession].find((each) => each.length > 0) ?? all;
  if (candidates.length === 1) return candidates[0];
  if (choose) return candidates[await choose(linesFor(candidates))];
  throw new Failure(`several agents could be meant; name one by its pane:\n${linesFor(candidates).join("\n")}`);
}

/** The one agent that a name means, which is never the caller's own. */
export async function findAgent(
  connection: Connection,
  agents: Agent[],
  seen: Survey,
  name: string | undefined,
  choose?: Chooser,
): Promise<Found> {
  if (!name?.startsWith("%")) return await nearest(seen, agentsNamed(agents, seen, name), choose);
  if (name === seen.own) throw new Failure(`${name} is your own pane; claude-wez relay list shows the others`);
  return seen.present.find(({ pane }) => pane.id === name) ?? await agentInPane(connection, agents, name);
}

/** Fails unless the nickname could go to a new agent, or to the one in `pane`. */
export function checkNickname(agents: Agent[], { present }: Survey, nickname: string, pane?: string): void {
  if (!NAME.test(nickname) || [...nickname].length > MAX_NICKNAME) {
    throw new Failure(
      `a name is up to ${MAX_NICKNAME} letters, digits, '_', '.' and '-', and starts with neither of the last two`,
    );
  }
  if (matchName([USER, ...kindsOf(agents)], nickname)) {
    throw new Failure(`${nickname} already stands for a kind of agent, or for the user; choose another name`);
  }
  const holder = present.find((found) => found.pane.id !== pane && matchName([nicknameOf(found) ?? ""], nickname));
  if (holder) throw new Failure(`there is already ${describe(holder)}; choose another name`);
}

/** Names the agent in a pane, by default the caller's. An empty nickname removes the one that it had. */
export async function nameAgent(
  connection: Connection,
  agents: Agent[],
  pane: string | undefined,
  nickname: string,
): Promise<Found> {
  const seen = await survey(connection, agents);
  const own = seen.present.find((each) => each.pane.id === seen.own);
  const found = pane === undefined ? own : await agentInPane(connection, agents, pane);
  if (!found) throw new Failure("no agent is running in your own pane; give the agent's pane too, such as %3");
  if (found.teammate) throw new Failure(`${describe(found)} is a teammate, and keeps the name that its lead gave it`);
  if (nickname !== "") checkNickname(agents, seen, nickname, found.pane.id);
  await noteNickname(connection, found.pane.id, found.process.pid, nickname);
  return found;
}
