// Every agent with its state, and since when it has been in that state. It is cheap enough to ask for every second.
import type { Connection } from "../connection/connection.ts";
import { NoSuchPane, readScreen } from "../connection/panes.ts";
import { lastOutput } from "../mux/output/activity.ts";
import { ProcessTable } from "../os/processes.ts";
import { ageOf } from "../os/wait.ts";
import type { Agent } from "./kind.ts";
import { findCaller } from "../relay/caller.ts";
import type { Published } from "./claude-code.ts";
import type { State, Verdict } from "./judge.ts";
import {
  claimNotes,
  listNotedPanes,
  type NotedPane,
  notedSince,
  noteStates,
  type StateChange,
  wasOpenedByUs,
} from "./notes.ts";
import { evidenceOf, publishedBy, verdictOn } from "../relay/observe.ts";
import { parseScreen, type Screen } from "./screen.ts";
import { findAgents, type Found, identify, type Identity, isOrphan } from "../relay/survey.ts";

/** A reading this soon after some output may lack it, since the terminal draws it later and macOS counts whole seconds. */
const SETTLING = 1500;
/** A pane is read this often even if it seems unchanged. */
const REREAD_AFTER = 30_000;
/** An agent that works or asks redraws all the time. While its cursor stays put, it is read only this often. */
const ANIMATED_REREAD = 2500;
/** While no known agent has any output, the panes are listed only this often. It is how soon a new one is seen. */
const RELIST_AFTER = 2500;

const PUBLISHED_STATES: Record<string, State> = { idle: "ready", shell: "ready", busy: "busy", waiting: "asking" };

export interface AgentStatus extends Found, Identity, Verdict {
  screen: Screen;
  /** When its state began, by `Date.now()`. */
  since: number;
  /** Whether `relay start` opened it. */
  opened: boolean;
  orphan: boolean;
}

export interface RosterOptions {
  /** A pane that is never looked at, such as the one that draws the results. */
  ignored?: string;
  /** A cheaper way to read an agent than through the connection. It gives undefined if the pane has closed. */
  view?: (found: Found) => Promise<Screen | undefined>;
}

/** That of an agent's process. On macOS it takes another program to find, so it is kept for a while. */
interface Directory {
  path: string;
  /** When it was read. */
  time: number;
}

/** What was last read of a pane. */
interface Reading {
  time: number;
  /** The pane's listing and the time of its last output, as they were then. */
  signature: string;
  printed: number;
  seen?: { found: Found; screen: Screen; directory: Directory };
  /** Whether the agent was judged to be working or asking. */
  isAnimated?: boolean;
  /** The time of its last output, at the latest look. */
  lastPrinted?: number;
}

function signatureOf(pane: NotedPane): Pick<Reading, "signature" | "printed"> {
  const printed = lastOutput(pane.tty) ?? 0;
  return { signature: JSON.stringify([{ ...pane, stateNote: "", statusNote: "" }, printed]), printed };
}

function isCurrent(reading: Reading | undefined, pane: NotedPane): reading is Reading {
  if (!reading) return false;
  const { time, signature, printed } = reading;
  const wasQuiet = Math.abs(time - printed) > SETTLING;
  return wasQuiet && ageOf(time) < REREAD_AFTER && signature === signatureOf(pane).signature;
}

/** Whether a pane has gone on printing with its cursor in place. A new state moves the cursor, or ends the output. */
function isOnlyAnimating(reading: Reading | undefined, pane: NotedPane): reading is Reading {
  if (!reading?.isAnimated || ageOf(reading.time) >= ANIMATED_REREAD) return false;
  const { cursorX, cursorY } = reading.seen!.found.pane;
  const former = reading.lastPrinted ?? reading.printed;
  reading.lastPrinted = lastOutput(pane.tty) ?? 0;
  return reading.lastPrinted !== former && pane.cursorX === cursorX && pane.cursorY === cursorY;
}

/** An agent's own record also covers the changes that nobody was there to see. */
function sinceOf({ pane, process }: Found, state: State, published: Published | undefined): number {
  const noted = notedSince(pane, process.pid, state);
  const own = published && PUBLISHED_STATES[published.status] === state ? published.since : undefined;
  return Math.floor(Math.min(own ?? noted ?? Infinity, Date.now()));
}

/** Keep one between looks: it reads a screen or the process table again only after a pane has had output. */
export class Roster {
  #readings = new Map<string, Reading>();

  #listing?: { time: number; panes: NotedPane[] };

  constructor(readonly connection: Connection, readonly agents: Agent[], readonly options: RosterOptions = {}) {}

  /** Whether a listing that has been looked at is recent, and none of its agents has printed since. It asks nothing. */
  isUpToDate({ time, panes }: { time: number; panes: NotedPane[] }): boolean {
    return ageOf(time) < RELIST_AFTER && panes.every((pane) => {
      const reading = this.#readings.get(pane.id);
      return reading !== undefined && (!reading.seen || isCurrent(reading, pane));
    });
  }

  async #list(): Promise<NotedPane[]> {
    if (this.#listing && this.isUpToDate(this.#listing)) return this.#listing.panes;
    const panes = (await listNotedPanes(this.connection)).filter(({ id }) => id !== this.options.ignored);
    this.#listing = { time: Date.now(), panes };
    return panes;
  }

  /** A caller that has just listed the panes passes them. Each change of state is noted in the agent's pane. */
  async look(panes?: NotedPane[]): Promise<AgentStatus[]> {
    panes ??= await this.#list();
    const table = new ProcessTable();
    const readings = new Map<string, Reading>();
    for (const pane of panes) {
      const last = this.#readings.get(pane.id);
      readings.set(
        pane.id,
        isCurrent(last, pane) || isOnlyAnimating(last, pane) ? last : await this.#read(pane, await table.load()),
      );
    }
    this.#readings = readings;

    const { env } = this.connection.client;
    const present = panes.flatMap((pane) => {
      const seen = readings.get(pane.id)!.seen;
      return seen ? [{ ...seen.found, pane, screen: seen.screen, directory: seen.directory.path }] : [];
    });
    const statuses = identify(env, present).map((found): AgentStatus => {
      const published = publishedBy(env, found);
      const verdict = verdictOn(found, evidenceOf(found.pane, found.screen, published));
      readings.get(found.pane.id)!.isAnimated = verdict.working || verdict.state === "asking";
      return {
        ...found,
        ...verdict,
        since: sinceOf(found, verdict.state, published),
        opened: wasOpenedByUs(found.pane, found.process.pid),
        orphan: isOrphan(env, found, present),
      };
    });
    const changes = statuses.flatMap(changeOf);
    if (changes.length > 0) this.#listing = undefined;
    await noteStates(this.connection, changes);
    for (const { pane, process } of statuses) await claimNotes(this.connection, pane, process.pid);
    return statuses;
  }

  async #read(pane: NotedPane, table: ProcessTable): Promise<Reading> {
    const reading = { time: Date.now(), ...signatureOf(pane) };
    const [found] = findAgents(this.agents, [pane], table);
    if (!found) return reading;
    const screen = await (this.options.view?.(found) ?? this.#view(found));
    return screen ? { ...reading, seen: { found, screen, directory: await this.#directoryOf(found, table) } } : reading;
  }

  async #directoryOf({ pane, process: { pid } }: Found, table: ProcessTable): Promise<Directory> {
    const last = this.#readings.get(pane.id)?.seen;
    if (last?.found.process.pid === pid && ageOf(last.directory.time) < REREAD_AFTER) return last.directory;
    return { path: (await table.load(pid)).directory(pid) ?? "", time: Date.now() };
  }

  async #view({ pane }: Found): Promise<Screen | undefined> {
    try {
      const { pane: { cursorX, cursorY }, rows } = await readScreen(this.connection, pane.id);
      return parseScreen(rows, cursorX, cursorY);
    } catch (error) {
      if (error instanceof NoSuchPane) return undefined;
      throw error;
    }
  }
}

function changeOf({ pane, process: { pid }, state, since }: AgentStatus): StateChange[] {
  if (notedSince(pane, pid, state) === since) return [];
  return [{ pane: pane.id, pid, state, since, former: pane.stateNote }];
}

/** One look at every agent but the caller's own. */
export async function listAgents(connection: Connection, agents: Agent[]): Promise<AgentStatus[]> {
  const panes = await listNotedPanes(connection);
  const all = await new Roster(connection, agents).look(panes);
  const caller = await findCaller(connection, agents, panes, all, new ProcessTable());
  return all.filter(({ pane }) => pane.id !== caller.pane);
}

/** An agent as `relay list --json` and the MCP server give it. */
export interface AgentListing {
  pane: string;
  name: string;
  label: string;
  directory: string;
  state: State;
  reason?: string;
  nickname: string | null;
  title: string;
  rule: string;
  since: string;
  seconds: number;
  opened: boolean;
  orphan: boolean;
}

export function listingOf(status: AgentStatus): AgentListing {
  const { pane, agent, directory, state, reason, nickname, rule, since, opened, orphan } = status;
  return {
    pane: pane.id,
    name: agent.name,
    label: agent.label,
    directory,
    state,
    reason,
    nickname: nickname ?? null,
    title: status.title,
    rule,
    since: new Date(since).toISOString(),
    seconds: Math.floor((Date.now() - since) / 1000),
    opened,
    orphan,
  };
}
