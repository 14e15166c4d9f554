// Which agent a name means, and giving an agent a nickname. A name is a pane's id, a nickname, a kind of agent or a title,
// in that order.
import { programIn } from "../agents/detect.ts";
import { NAME, USER } from "../agents/entry.ts";
import type { Kind } from "../agents/kind.ts";
import type { AgentList } from "../agents/list.ts";
import { writeNotes } from "../agents/notes.ts";
import { type AgentRecord, describe } from "../agents/record.ts";
import { harmlessLine } from "../agents/text.ts";
import { possibleTitles } from "../agents/titles.ts";
import type { Connection } from "../connection/connection.ts";
import { findPane } from "../connection/panes.ts";
import { tryTurn } from "../connection/turns.ts";
import { shortHash } from "../os/bytes.ts";
import { Failure } from "../os/failure.ts";
import { ProcessTable } from "../os/processes.ts";
import { othersIn, type Survey, survey } from "./caller.ts";

/** A pane that was opened a moment ago may still be starting its agent. */
const START_TIMEOUT = 2000;
const MAX_NICKNAME = 64;

/** Gives the index of the line that the user picks. */
export type Chooser = (lines: string[]) => Promise<number>;

function linesFor(agents: AgentRecord[]): string[] {
  return agents.map(({ pane, kind, directory, title }) => harmlessLine([pane, kind, directory, title].join("  ")));
}

/** An exact match wins over one in another case. */
function matchName(names: string[], name: string): string | undefined {
  return names.find((each) => each === name) ?? names.find((each) => each.toLowerCase() === name.toLowerCase());
}

function kindsOf({ registry }: AgentList): string[] {
  return registry.kinds.map(({ name }) => name).sort();
}

function unknownName(name: string, known: string[]): Failure {
  const names = harmlessLine([...new Set(known)].join(", "));
  return new Failure(`unknown agent ${JSON.stringify(name)}; the known ones are ${names}`);
}

export function findKind(list: AgentList, name: string): Kind {
  const meant = matchName(kindsOf(list), name);
  if (meant === undefined) throw unknownName(name, kindsOf(list));
  return list.registry.kinds.find((kind) => kind.name === meant)!;
}

async function agentInPane(list: AgentList, target: string): Promise<AgentRecord> {
  const { id } = await findPane(list.connection, target);
  const found = await list.until((agents) => agents.find(({ pane }) => pane === id), START_TIMEOUT);
  if (found) return found;
  const program = programIn(await findPane(list.connection, id), new ProcessTable());
  throw new Failure(
    `${id} has no agent in front, but ${program}, so nothing was typed; claude-wez relay list shows the agents`,
  );
}

/** The agents that have a title, or else would have it if they needed telling apart. */
function agentsTitled(agents: AgentRecord[], name: string): AgentRecord[] {
  const isNamed = (titles: string[]): boolean => matchName(titles, name) !== undefined;
  const exact = agents.filter(({ title }) => isNamed([title]));
  return exact.length > 0
    ? exact
    : agents.filter((each) => isNamed(possibleTitles(each.title.replace(/:[^:]*$/, ""), each)));
}

/** Every agent, other than the caller, that a name could mean. With no name, that is all of them. */
export function agentsNamed(list: AgentList, seen: Survey, name: string | undefined): AgentRecord[] {
  const others = othersIn(seen);
  const known = [...kindsOf(list), ...seen.agents.flatMap(({ nickname }) => nickname ?? [])];
  const meant = name === undefined ? undefined : matchName(known, name);
  const found = name === undefined ? others : [
    others.filter(({ nickname }) => meant !== undefined && nickname === meant),
    others.filter(({ kind }) => kind === meant),
    agentsTitled(others, name),
  ].find((each) => each.length > 0) ?? [];
  if (found.length > 0) return found;

  if (name !== undefined && !kindsOf(list).includes(meant!)) {
    const isOwn = meant !== undefined || agentsTitled(seen.agents, name).length > 0;
    if (isOwn) throw new Failure(`${harmlessLine(meant ?? name)} is your own name`);
    throw unknownName(name, [...known, ...seen.agents.map(({ title }) => title)]);
  }
  const wanted = meant ?? `an agent (${kindsOf(list).join(", ")})`;
  const running = others.length > 0 ? `, or choose among:\n${linesFor(others).join("\n")}` : "";
  throw new Failure(
    `no other pane is running ${wanted}; start it with claude-wez relay start ${meant ?? "KIND"}${running}`,
  );
}

/** Looks in the caller's window first, then its session, then everywhere. */
export async function nearest({ own }: Survey, all: AgentRecord[], choose?: Chooser): Promise<AgentRecord> {
  const inWindow = all.filter(({ window }) => window === own?.window);
  const inSession = all.filter(({ session }) => session === own?.session);
  const candidates = [inWindow, inSession].find((each) => each.length > 0) ?? all;
  if (candidates.length === 1) return candidates[0];
  if (choose) return candidates[await choose(linesFor(candidates))];
  throw new Failure(`several agents could be meant; name one by its pane:\n${linesFor(candidates).join("\n")}`);
}

/** The one agent that a name means, which is never the caller's own. */
export async function findAgent(list: AgentList, seen: Survey, name?: string, choose?: Chooser): Promise<AgentRecord> {
  if (!name?.startsWith("%")) return await nearest(seen, agentsNamed(list, seen, name), choose);
  if (name === seen.own?.id) throw new Failure(`${name} is your own pane; claude-wez relay list shows the others`);
  return seen.agents.find(({ pane }) => pane === name) ?? await agentInPane(list, name);
}

/** Fails unless the nickname could go to a new agent, or to the one in `pane`. */
export function checkNickname(list: AgentList, { agents }: Survey, nickname: string, pane?: string): void {
  if (!NAME.test(nickname) || [...nickname].length > MAX_NICKNAME) {
    throw new Failure(
      `a name is up to ${MAX_NICKNAME} letters, digits, '_', '.' and '-', and starts with neither of the last two`,
    );
  }
  if (matchName([USER, ...kindsOf(list)], nickname)) {
    throw new Failure(`${nickname} already stands for a kind of agent, or for the user; choose another name`);
  }
  const holder = agents.find((each) => each.pane !== pane && matchName([each.nickname ?? ""], nickname));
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

/** Names the agent in a pane, by default the caller's, and gives that pane. An empty nickname removes the one that it had. */
export async function nameAgent(list: AgentList, pane: string | undefined, nickname: string): Promise<string> {
  using _claim = claimNickname(list.connection, nickname);
  const seen = await survey(list);
  if (pane === undefined && seen.own === undefined && seen.caller !== USER) {
    throw new Failure("your own pane is unknown, so nothing was named; give the pane too, such as %3");
  }
  const agent = pane === undefined
    ? seen.agents.find((each) => each.pane === seen.own?.id)
    : await agentInPane(list, pane);
  if (!agent) throw new Failure("no agent is running in your own pane; give the agent's pane too, such as %3");
  if (agent.teammate) throw new Failure(`${describe(agent)} is a teammate, and keeps the name that its lead gave it`);
  if (nickname !== "") checkNickname(list, seen, nickname, agent.pane);
  await writeNotes(list.connection, agent.pane, agent.pid, { nickname });
  return agent.pane;
}

/** The same as `findAgent`, for a command that types nothing. That may be about the caller, or a session with no pane. */
export async function findAnyAgent(list: AgentList, name: string): Promise<AgentRecord> {
  const seen = await survey(list);
  const own = seen.agents.find(({ pane }) => pane === seen.own?.id);
  const isOwn = own && [own.pane, own.nickname, own.title].includes(name);
  return isOwn ? own : await findAgent(list, { ...seen, agents: seen.all }, name);
}
