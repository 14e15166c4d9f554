// Which agent a name means, and giving an agent a nickname. A name is a pane's id, a nickname, a kind of agent
// or a title, in that order.
import type { Connection } from "../connection/connection.ts";
import { findPane } from "../connection/panes.ts";
import { tryTurn } from "../connection/turns.ts";
import { shortHash } from "../os/bytes.ts";
import { Failure } from "../os/failure.ts";
import { poll } from "../os/wait.ts";
import type { Agent } from "../agents/kind.ts";
import { programIn } from "../agents/detect.ts";
import { NAME, USER } from "../agents/entry.ts";
import { harmlessLine } from "./envelope.ts";
import { noteNickname } from "../agents/notes.ts";
import { describe, type Found, type Identified, nicknameOf, type Survey, survey } from "./survey.ts";

/** A pane that was opened a moment ago may still be starting its agent. */
const START_TIMEOUT = 2000;
export const MAX_NICKNAME = 64;

/** Gives the index of the line that the user picks. */
export type Chooser = (lines: string[]) => Promise<number>;

function linesFor(all: Identified[]): string[] {
  return all.map(({ pane, agent, directory, title }) =>
    harmlessLine([pane.id, agent.name, directory, title].join("  "))
  );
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

async function agentInPane(connection: Connection, agents: Agent[], target: string): Promise<Identified> {
  const { id } = await findPane(connection, target);
  const look = async (): Promise<Identified | undefined> =>
    (await survey(connection, agents)).present.find(({ pane }) => pane.id === id);
  const found = await poll(look, { timeout: START_TIMEOUT, interval: 200 });
  if (found) return found;
  throw new Failure(
    `${id} has no agent in front, but ${programIn(await findPane(connection, id))}, so nothing was typed; ` +
      "claude-wez relay list shows the agents",
  );
}

/** Every agent, other than the caller, that has this title or would have it if it needed telling apart. */
function agentsTitled({ present, own }: Survey, name: string, known: string[]): Identified[] {
  const meant = matchName(present.flatMap(({ possibleTitles }) => possibleTitles), name);
  if (meant === undefined) throw unknownName(name, [...new Set([...known, ...present.map(({ title }) => title)])]);
  const others = present.filter(({ pane, possibleTitles }) => pane.id !== own && possibleTitles.includes(meant));
  if (others.length === 0) throw new Failure(`${meant} is your own name`);
  return others;
}

/** Every agent, other than the caller, that a name could mean. With no name, that is all of them. */
export function agentsNamed(agents: Agent[], seen: Survey, name: string | undefined): Identified[] {
  const { present, own } = seen;
  const nicknames = present.flatMap((found) => nicknameOf(found) ?? []);
  const known = [...new Set([...kindsOf(agents), ...nicknames])];
  const meant = name === undefined ? undefined : matchName(known, name);
  if (name !== undefined && meant === undefined) return agentsTitled(seen, name, known);

  const others = present.filter(({ pane }) => pane.id !== own);
  const byNickname = others.filter((found) => meant !== undefined && nicknameOf(found) === meant);
  const byKind = others.filter(({ agent }) => meant === undefined || agent.name === meant);
  if (byNickname.length > 0) return byNickname;
  if (byKind.length > 0) return byKind;
  // A project may have the name of a kind of agent.
  const byTitle = others.filter(({ title }) => title === name);
  if (byTitle.length > 0) return byTitle;

  if (meant !== undefined && nicknames.includes(meant)) throw new Failure(`${harmlessLine(meant)} is your own name`);
  const wanted = meant ?? `an agent (${kindsOf(agents).join(", ")})`;
  const running = others.length > 0 ? `, or choose among:\n${linesFor(others).join("\n")}` : "";
  throw new Failure(
    `no other pane is running ${wanted}; start it with claude-wez relay start ${meant ?? "KIND"}${running}`,
  );
}

/** Looks in the caller's window first, then its session, then everywhere. */
export async function nearest({ panes, own }: Survey, all: Identified[], choose?: Chooser): Promise<Identified> {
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
): Promise<Identified> {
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

/**
 * Keeps any other process from giving out a nickname, until what this returns is disposed of. Claim it before the survey
 * that shows it to be free.
 */
export function claimNickname(connection: Connection, nickname: string | undefined): Disposable | undefined {
  if (!nickname) return undefined;
  const claim = tryTurn(connection, shortHash(nickname.toLowerCase()), "name");
  if (claim) return claim;
  throw new Failure(`another agent is being named ${harmlessLine(nickname)} just now; choose another name`);
}

/** Names the agent in a pane, by default the caller's. An empty nickname removes the one that it had. */
export async function nameAgent(
  connection: Connection,
  agents: Agent[],
  pane: string | undefined,
  nickname: string,
): Promise<Found> {
  using _claim = claimNickname(connection, nickname);
  const seen = await survey(connection, agents);
  if (pane === undefined && seen.own === undefined && seen.caller.name !== USER) {
    throw new Failure("your own pane is unknown, so nothing was named; give the pane too, such as %3");
  }
  const own = seen.present.find((each) => each.pane.id === seen.own);
  const found = pane === undefined ? own : await agentInPane(connection, agents, pane);
  if (!found) throw new Failure("no agent is running in your own pane; give the agent's pane too, such as %3");
  if (found.teammate) throw new Failure(`${describe(found)} is a teammate, and keeps the name that its lead gave it`);
  if (nickname !== "") checkNickname(agents, seen, nickname, found.pane.id);
  await noteNickname(connection, found.pane.id, found.process.pid, nickname);
  return found;
}
