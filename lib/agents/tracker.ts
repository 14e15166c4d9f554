// Makes the list of agents, from the process table, the agents' own files and their screens. The server keeps one tracker.
// Where there is no server, as on real tmux, a caller has its own.
import type { Connection } from "../connection/connection.ts";
import { homeStateFolder } from "../connection/turns.ts";
import { lastOutput } from "../mux/output/activity.ts";
import { shortHash } from "../os/bytes.ts";
import { attempt } from "../os/failure.ts";
import { readText, remove } from "../os/paths.ts";
import { isAlive, ProcessTable } from "../os/processes.ts";
import { realHome } from "../os/users.ts";
import { ageOf } from "../os/wait.ts";
import { writeAtomically } from "../store/files.ts";
import { runningJobs } from "./claude-code.ts";
import { detect, isStillInFront } from "./detect.ts";
import type { Kind } from "./kind.ts";
import { eventOf, type Memory, recordOf, teamOf, wordsOf } from "./make-record.ts";
import { claimNotes, NEXT_AGENT, NO_PANE, type NotedPane } from "./notes.ts";
import {
  needsReading,
  PUBLISHED_STATES,
  readInBackground,
  readingOf,
  REREAD_AFTER,
  SETTLING,
  type Watched,
  type WithAgent,
} from "./reading.ts";
import type { AgentEvent, AgentRecord } from "./record.ts";
import type { Screen } from "./screen.ts";
import { Session, sessionsFolder } from "./session.ts";
import { advance, type News } from "./status.ts";
import { giveTitles } from "./titles.ts";

/** An agent may have had a turn this long before it was first seen. */
const UNSEEN_FOR = 5000;

/** What the tracker needs of a terminal, at one look. */
export interface TerminalView {
  panes: NotedPane[];
  /** A pane that has closed is left out. So may be those after the first `least`, if the terminal is slow. */
  screens(panes: string[], least: number): Promise<Map<string, Screen>>;
  /** The panes that the user can see. */
  inSight(): Promise<string[]>;
  /** A command is waiting for this look, so every process is checked, even in a pane that has printed nothing. */
  isThorough: boolean;
}

export interface Update {
  /** In the order of their panes. */
  agents: AgentRecord[];
  /** Each question, failure and finish since the last look. */
  events: AgentEvent[];
  /** Patterns of the user's that were too slow. */
  faults: string[];
}

export function memoryPath({ address, identity, client }: Connection): string {
  if (address.backend === "wezterm") return `${address.instance}/agents`;
  return `${homeStateFolder(client.env, "turns")}/${shortHash(identity)}-agents`;
}

export class Tracker {
  readonly #path: string;
  /** By the records' ids. */
  #memories: Record<string, Memory>;
  #stored?: string;
  #watched = new Map<string, Watched>();
  /** The sessions in the background, by pid. */
  #jobs = new Map<number, WithAgent>();
  #kinds?: Kind[];
  /** When the look before this one was. */
  #looked = Date.now();

  /** `isOwner` says that it may write what it remembers. */
  constructor(readonly connection: Connection, readonly isOwner: boolean) {
    this.#path = memoryPath(connection);
    this.#stored = readText(this.#path);
    this.#memories = attempt(() => JSON.parse(this.#stored!)) ?? {};
  }

  /** The panes that had agents at the last look, which may have been another tracker's. */
  get panes(): string[] {
    return Object.values(this.#memories).map(({ pane }) => pane);
  }

  /** Takes away a failure or a finish, from the next look on. */
  dismiss(id: string): void {
    const memory = this.#memories[id];
    if (memory?.status === "failed" || memory?.status === "finished") memory.isDismissed = true;
  }

  mute(id: string, isMuted: boolean): void {
    if (this.#memories[id]) this.#memories[id].isMuted = isMuted;
  }

  async look(view: TerminalView, kinds: Kind[]): Promise<Update> {
    if (kinds !== this.#kinds) this.#watched.clear();
    this.#kinds = kinds;
    const table = new ProcessTable();
    const watched = new Map<string, Watched>();
    for (const pane of view.panes) watched.set(pane.id, await this.#follow(pane, table, view.isThorough));
    this.#watched = watched;

    const found = [...watched.values()].filter((each): each is WithAgent => each.agent !== undefined);
    for (const { pane: { title }, printed, agent } of found) {
      const taken = agent.kind.entry.publishes === "codex"
        ? found.flatMap((other) => other.agent !== agent && other.agent.session.id || [])
        : [];
      const clues = { title, footer: agent.reading?.footer ?? "", taken, isActive: ageOf(printed) < UNSEEN_FOR };
      await agent.session.update(clues, table);
    }
    const stale = found.filter((each) => needsReading(each, Date.now(), view.isThorough));
    // A round may be cut short, so those that have waited longest go first.
    stale.sort((a, b) => (a.agent.reading?.time ?? 0) - (b.agent.reading?.time ?? 0));
    // An agent is listed only once it has been read, and a command must not miss one.
    const least = view.isThorough ? stale.filter(({ agent }) => !agent.reading).length : 0;
    const screens = stale.length > 0 ? await view.screens(stale.map(({ pane }) => pane.id), least) : new Map();
    for (const each of stale.filter(({ pane }) => screens.has(pane.id))) {
      each.agent.reading = readingOf(each, screens.get(each.pane.id));
    }

    const present = [...found.filter(({ agent }) => agent.reading), ...await this.#followJobs(found, table)];
    const update = this.#describe(present, present.length > 0 ? await view.inSight() : []);
    this.#store();
    // A pane that has closed meanwhile has no use for its notes.
    for (const { pane, agent } of present) await claimNotes(this.connection, pane, agent.process.pid).catch(() => {});
    return update;
  }

  /** Finds which agent is in a pane. The process table is read only if that may have changed. */
  async #follow(pane: NotedPane, table: ProcessTable, isThorough: boolean): Promise<Watched> {
    const former = this.#watched.get(pane.id);
    // A new pane's program may start without printing.
    const printed = Math.max(lastOutput(pane.tty) ?? 0, former?.printed ?? Date.now());
    const printing = former && printed - former.printed < SETTLING ? former.printing : printed;
    const watched = { detected: 0, ...former, pane, printed, printing };
    const { agent, detected } = watched;
    const isQuiet = detected - printed > SETTLING && ageOf(detected) < REREAD_AFTER;
    if (isQuiet && !isThorough && (!agent || isAlive(agent.process.pid))) return watched;

    await table.load();
    watched.detected = Date.now();
    if (agent && !pane.dead && isStillInFront(agent, table)) {
      return { ...watched, agent: { ...agent, process: table.find(agent.process.pid)! } };
    }
    const faults: string[] = [];
    const now = detect(this.#kinds!, pane, table, faults);
    const session = now && new Session(now, this.connection.client.env);
    return { ...watched, agent: now && { ...now, session: session! }, fault: faults[0] };
  }

  /** The sessions that Claude Code's daemon runs, and that no pane shows or has parked. */
  async #followJobs(inPanes: WithAgent[], table: ProcessTable): Promise<WithAgent[]> {
    const { env } = this.connection.client;
    const kind = this.#kinds!.find(({ entry }) => entry.publishes === "claude-code");
    if (!kind) return [];
    const sessions = inPanes.filter(({ agent }) => agent.kind === kind).map(({ agent }) => agent.session);
    const homes = new Set([
      sessionsFolder(kind.entry, env),
      ...[...sessions, ...[...this.#jobs.values()].map(({ agent }) => agent.session)].map(({ home }) => home),
    ]);
    const former = this.#jobs;
    this.#jobs = new Map();
    for (const [job, pid] of [...homes].flatMap((home) => home ? [...runningJobs(home)] : [])) {
      if (sessions.some(({ published }) => published?.job === job)) continue;
      const process = former.get(pid)?.agent.process ?? (await table.load()).find(pid);
      if (!process) continue;
      const detected = { kind, process, group: pid, argv: [] };
      const session = former.get(pid)?.agent.session ?? new Session(detected, env);
      await session.update({ title: "", footer: "", taken: [], isActive: true }, table);
      const agent = { ...detected, session, reading: readInBackground(session) };
      this.#jobs.set(pid, { pane: NO_PANE, printed: 0, printing: 0, detected: 0, agent });
    }
    return [...this.#jobs.values()];
  }

  /** A session in the background is the same agent whichever pane shows it, so its id is not its process's. */
  #recall({ pane, agent: { process: { pid }, session } }: WithAgent, taken: Record<string, Memory>): [string, Memory] {
    const job = session.published?.job;
    const id = job && !taken[job] ? job : `${pid}`;
    const start = this.#looked - UNSEEN_FOR;
    const memory = this.#memories[id] ?? this.#memories[pid] ??
      { status: "idle", since: 0, stateSince: 0, settled: start, isUnread: pane.unread === `${NEXT_AGENT} yes` };
    // The turns that another conversation had before it was resumed here are no news.
    if ((memory.sessionId ?? session.id) !== session.id) memory.settled = Math.max(memory.settled, start);
    return [id, Object.assign(memory, { pane: pane.id, pid, sessionId: session.id ?? memory.sessionId })];
  }

  #describe(present: WithAgent[], inSight: string[]): Update {
    const time = Date.now();
    const home = realHome(this.connection.client.env);
    const memories: Record<string, Memory> = {};
    const leads = present.map((watched) => teamOf(watched, present));
    const teams = present.map(({ pane }, at) => leads[at].lead ?? pane.id);
    const news = new Map<AgentRecord, News[]>();

    const agents = present.map((watched, at): AgentRecord => {
      const { pane, agent: { session, reading } } = watched;
      const { verdict, wants, asker } = reading!;
      const [id, memory] = this.#recall(watched, memories);
      memories[id] = memory;
      // An agent's own record also covers the changes that nobody was there to see.
      const published = PUBLISHED_STATES[session.published?.status ?? ""] === verdict.state
        ? session.published!.since
        : undefined;
      memory.stateSince = Math.min(published ?? (memory.state === verdict.state ? memory.stateSince : time), time);
      memory.state = verdict.state;
      memory.since ||= memory.stateSince;
      const team = present.filter((other, i) => other !== watched && pane.id && teams[i] === teams[at]);
      const happened = advance(memory, {
        time,
        verdict,
        since: memory.stateSince,
        question: wants && shortHash(`${asker} ${wants}`.replace(/\s/g, "")),
        isInSight: inSight.includes(pane.id),
        conversation: session.transcript?.conversation,
        hasLead: leads[at].lead !== undefined,
        isTeamAtWork: team.some(({ agent }) => agent.reading!.verdict.working),
      });
      const record = { id, ...leads[at], ...recordOf(watched, memory, home), ...wordsOf(watched, memory, team) };
      news.set(record, happened);
      return record;
    });

    giveTitles(agents.map((record, at) => ({
      record,
      name: present[at].agent.session.published?.name,
      memory: memories[record.id],
    })));
    for (const record of agents) {
      record.asker &&= agents.find(({ lead, nickname }) => lead === record.pane && nickname === record.asker)?.title;
    }
    // An agent that Ctrl-Z has stopped comes back as it was.
    const stopped = Object.entries(this.#memories).filter(([id, memory]) =>
      !memories[id] && !Object.values(memories).includes(memory) && this.#watched.has(memory.pane) &&
      isAlive(memory.pid)
    );
    this.#memories = { ...Object.fromEntries(stopped), ...memories };
    this.#looked = time;
    const events = [...news].flatMap(([record, all]) => all.map((each) => eventOf(record, each)));
    const faults = [...this.#watched.values()].flatMap(({ fault, agent }) => fault ?? agent?.reading?.fault ?? []);
    return { agents, events, faults: [...new Set(faults)] };
  }

  /** The file is there only while there are agents, so a server that finds it knows that marks may be left. */
  #store(): void {
    const text = this.panes.length > 0 ? JSON.stringify(this.#memories) : undefined;
    if (!this.isOwner || text === this.#stored) return;
    if (text === undefined) remove(this.#path);
    else attempt(() => writeAtomically(this.#path, text));
    this.#stored = text;
  }
}
