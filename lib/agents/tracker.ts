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
import { leadOf, modeIn } from "./claude-code.ts";
import { detect, type Detected, isStillInFront } from "./detect.ts";
import { busy, type State, type Verdict, verdictOn } from "./judge.ts";
import type { Kind } from "./kind.ts";
import { claimNotes, type NotedPane, noteOf } from "./notes.ts";
import { SlowPattern } from "./pattern.ts";
import { projectOf } from "./project.ts";
import type { AgentRecord } from "./record.ts";
import { footerOf, type Screen } from "./screen.ts";
import { Session } from "./session.ts";
import { advance, type History } from "./status.ts";
import { giveTitles, type Titled } from "./titles.ts";
import { askerOn, wantsOf } from "./wants.ts";

/** A reading this soon after some output may lack it, since the terminal draws it later and macOS counts whole seconds. */
const SETTLING = 1500;
/** A pane is read this often even if it seems unchanged. */
const REREAD_AFTER = 30_000;
/** An agent that works or asks redraws all the time. While nothing else about it changes, it is read only this often. */
const ANIMATED_REREAD = 10_000;
/** How long an agent goes unread after a pattern was too slow on it. */
const REST_AFTER_FAULT = 5000;
const PUBLISHED_STATES: Record<string, State> = { idle: "ready", shell: "ready", busy: "busy", waiting: "asking" };

/** What the tracker needs of a terminal, at one look. */
export interface TerminalView {
  panes: NotedPane[];
  /** A pane that has closed is left out. */
  screens(panes: string[]): Promise<Map<string, Screen>>;
  /** The panes that the user can see. */
  inSight(): Promise<string[]>;
  /** A command is waiting for this look, so every process is checked, even in a pane that has printed nothing. */
  isThorough: boolean;
}

export interface Update {
  /** In the order of their panes. */
  agents: AgentRecord[];
  /** Each question, failure and finish since the last look, as the agent's record at that moment. */
  events: AgentRecord[];
  /** Patterns of the user's that were too slow. */
  faults: string[];
}

/** What outlasts a tracker, so that the next one goes on from there. It holds none of an agent's words. */
interface Memory extends History, Titled {
  pane: string;
  state?: State;
  stateSince: number;
}

/** What was made of a screen. */
interface Reading {
  time: number;
  /** All else that was known of the agent then. */
  signature: string;
  verdict: Verdict;
  wants?: string;
  asker?: string;
  footer: string;
  fault?: string;
}

interface Watched {
  pane: NotedPane;
  /** When it last printed, and when it began to print without a pause. */
  printed: number;
  printing: number;
  /** When its processes were last looked at. */
  detected: number;
  agent?: Detected & { session: Session; reading?: Reading };
  fault?: string;
}

type WithAgent = Watched & Required<Pick<Watched, "agent">>;

export function memoryPath({ address, identity, client }: Connection): string {
  if (address.backend === "wezterm") return `${address.instance}/agents`;
  return `${homeStateFolder(client.env, "turns")}/${shortHash(identity)}-agents`;
}

/** A spinner in the title is no change. */
function signatureOf({ pane, agent: { process, session } }: WithAgent): string {
  return JSON.stringify([{ ...pane, title: pane.title.replace(/^[◐◑⠁-⣿]/, "") }, process.active, session.published]);
}

function needsReading(watched: WithAgent, now: number): boolean {
  const { printed, printing, agent: { reading } } = watched;
  if (!reading) return true;
  const age = ageOf(reading.time);
  if (reading.fault) return age >= REST_AFTER_FAULT;
  if (reading.signature !== signatureOf(watched)) return true;
  // A new state moves the cursor, changes the title or ends the output.
  const isAnimated = (reading.verdict.working || reading.verdict.state === "asking") &&
    printed - printing > SETTLING && now - printed < SETTLING / 3;
  // All such agents are read at the same look, which takes fewer requests.
  if (isAnimated) return Math.floor(now / ANIMATED_REREAD) !== Math.floor(reading.time / ANIMATED_REREAD);
  return reading.time - printed < SETTLING || age >= REREAD_AFTER;
}

function read(watched: WithAgent, screen: Screen): Reading {
  const { pane, agent } = watched;
  const reading: Reading = {
    time: Date.now(),
    signature: signatureOf(watched),
    verdict: busy("slow-pattern", "can't be judged, since a pattern in agents.toml is too slow"),
    footer: footerOf(screen),
  };
  try {
    const { state, failed } = reading.verdict = verdictOn(agent, pane, screen, agent.session.published);
    if (state === "asking") reading.asker = askerOn(agent.kind, screen);
    if (state === "asking" || failed) reading.wants = wantsOf(agent.kind, failed ? "failed" : "asking", screen);
  } catch (error) {
    if (!(error instanceof SlowPattern)) throw error;
    reading.fault = error.message;
  }
  return reading;
}

export class Tracker {
  readonly #path: string;
  /** By pid. */
  #memories: Record<string, Memory>;
  #stored?: string;
  #watched = new Map<string, Watched>();
  #kinds?: Kind[];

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

  async look(view: TerminalView, kinds: Kind[]): Promise<Update> {
    if (kinds !== this.#kinds) this.#watched.clear();
    this.#kinds = kinds;
    const table = new ProcessTable();
    const watched = new Map<string, Watched>();
    for (const pane of view.panes) watched.set(pane.id, await this.#follow(pane, table, view.isThorough));
    this.#watched = watched;

    const found = [...watched.values()].filter((each): each is WithAgent => each.agent !== undefined);
    for (const { pane, agent } of found) {
      const others = found.flatMap((other) => other.agent !== agent && other.agent.session.id || []);
      await agent.session.update(pane.title, agent.reading?.footer ?? "", others, table);
    }
    const stale = found.filter((each) => needsReading(each, Date.now()));
    const screens = stale.length > 0 ? await view.screens(stale.map(({ pane }) => pane.id)) : new Map();
    for (const each of stale.filter(({ pane }) => screens.has(pane.id))) {
      each.agent.reading = read(each, screens.get(each.pane.id));
    }

    const present = found.filter(({ agent }) => agent.reading);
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

  #describe(present: WithAgent[], inSight: string[]): Update {
    const time = Date.now();
    const home = realHome(this.connection.client.env);
    const memories: Record<string, Memory> = {};
    const news = new Map<AgentRecord, AgentRecord["status"]>();

    const agents = present.map((watched): AgentRecord => {
      const { pane, agent: { kind, process: { pid }, argv, isHinted, teammate, session, reading } } = watched;
      const { verdict, wants, asker, footer } = reading!;
      const { state, reason, rule } = verdict;
      const memory = memories[pid] = this.#memories[pid] ?? { pane: pane.id, status: "idle", since: 0, stateSince: 0 };
      // An agent's own record also covers the changes that nobody was there to see.
      const published = PUBLISHED_STATES[session.published?.status ?? ""] === state
        ? session.published!.since
        : undefined;
      const stateSince = Math.min(published ?? (memory.state === state ? memory.stateSince : time), time);
      Object.assign(memory, { state, stateSince, since: memory.since || stateSince });
      const question = wants && shortHash(`${asker} ${wants}`.replace(/\s/g, ""));
      const event = advance(memory, {
        time,
        verdict,
        since: stateSince,
        question,
        isInSight: inSight.includes(pane.id),
      });
      const { status, since, isSeen = false } = memory;
      const record = {
        ...{
          pane: pane.id,
          window: pane.window,
          session: pane.session,
          tty: pane.tty,
          pid,
          isHinted,
          argv: shortHash(argv.join()),
        },
        ...{ kind: kind.name, label: kind.label, title: "", teammate, ...teamOf(watched, present) },
        ...{
          nickname: teammate?.name ?? noteOf(pane, "nickname", pid),
          isOpened: noteOf(pane, "opened", pid) === "yes",
        },
        ...{ directory: session.directory, project: projectOf(session.directory, home), sessionId: session.id },
        ...{ job: session.published?.job, mode: kind.entry.publishes === "claude-code" ? modeIn(footer) : undefined },
        ...{ state, reason, rule, stateSince, status, since, isSeen, asker },
        wants: status === "asking" || status === "failed" ? wants : undefined,
      };
      if (event) news.set(record, event);
      return record;
    });

    giveTitles(agents.map((record, at) => ({
      record,
      name: present[at].agent.session.published?.name,
      memory: memories[record.pid],
    })));
    for (const record of agents) {
      record.asker &&= agents.find(({ lead, nickname }) => lead === record.pane && nickname === record.asker)?.title;
    }
    // An agent that Ctrl-Z has stopped comes back as it was.
    const stopped = Object.entries(this.#memories).filter(([pid, { pane }]) =>
      !memories[pid] && this.#watched.has(pane) && isAlive(+pid)
    );
    this.#memories = { ...Object.fromEntries(stopped), ...memories };
    const faults = [...this.#watched.values()].flatMap(({ fault, agent }) => fault ?? agent?.reading?.fault ?? []);
    return {
      agents,
      events: [...news].map(([record, status]) => ({ ...record, status })),
      faults: [...new Set(faults)],
    };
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

/** Older versions don't record a team's lead. It is then any agent of the same kind, at best one in the same window. */
function teamOf({ pane, agent }: WithAgent, present: WithAgent[]): Pick<AgentRecord, "lead" | "isOrphan"> {
  if (!agent.teammate) return { isOrphan: false };
  const leads = present.filter((other) => other.agent.kind === agent.kind && !other.agent.teammate);
  const pid = leadOf(agent.session.home, agent.teammate);
  const lead = leads.find((each) =>
    pid === undefined ? each.pane.window === pane.window : each.agent.process.pid === pid
  );
  return { lead: lead?.pane.id, isOrphan: pid === undefined ? leads.length === 0 : !isAlive(pid) };
}
