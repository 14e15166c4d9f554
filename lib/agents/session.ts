// An agent's conversation: its id, the folder that it works in, and what it says of itself.
import { argumentsIn } from "../os/argv.ts";
import type { Environment } from "../os/client.ts";
import { invocationOf } from "../os/invocation.ts";
import { absolute, glob, stat, withoutDeletedMark } from "../os/paths.ts";
import type { ProcessTable } from "../os/processes.ts";
import { home } from "../os/users.ts";
import { clock } from "../os/wait.ts";
import { resumedId, SESSION_ID } from "./arguments.ts";
import { type Published, readPublished, type Teammate, teammatesSession } from "./claude-code.ts";
import { nameInTitle, threadOf, worktreeIn } from "./codex.ts";
import type { Detected } from "./detect.ts";
import { type Entry, ID } from "./entry.ts";
import { Transcript } from "./transcript.ts";
import { DIALECTS } from "./turns.ts";

/** How often a folder of sessions is searched for one agent, while that is quiet and while it prints. */
const SEARCH_INTERVAL = 10_000;
const ACTIVE_SEARCH_INTERVAL = 900;
/** A teammate that has been idle for longer than this when it is first seen is judged by its screen, until it works. */
const TEAMMATE_AGE = 3_600_000;
/** How often its process's folder is read. On macOS that takes another program. */
const DIRECTORY_INTERVAL = 30_000;

/** The folder in which an agent that has this environment keeps its sessions. */
export function sessionsFolder(entry: Entry, env: Environment): string | undefined {
  const named = env[entry.home_variable ?? ""];
  return named ? absolute(named, env.PWD ?? "/") : entry.home?.replace(/^~/, () => home(env)) || undefined;
}

/** The path of a session's transcript, if there is one. */
export function findTranscript({ transcript }: Entry, home: string | undefined, id: string): string | undefined {
  return transcript && home ? glob(transcript.replaceAll(ID, id), home)[0] : undefined;
}

/** Follows the session of one process. */
export class Session {
  readonly home?: string;
  published?: Published;
  /** The path of its transcript, and what has been read of that if its lines are known. */
  path?: string;
  transcript?: Transcript;
  readonly #teammate?: Teammate;
  readonly #started = Date.now();
  readonly #entry: Entry;
  readonly #pid: number;
  readonly #args: string[];
  #id?: string;
  /** The id that `path` is for. */
  #pathsId?: string;
  /** The folder that its files name, and that of its process. */
  #directory?: string;
  #own = { directory: "", time: -Infinity };
  #searched = -Infinity;
  /** For Codex: the name in its title, and when the title was last seen with that name and without it. */
  #title?: { name?: string; seen: number; unnamed?: number };

  /** `env` stands in for the agent's own, if that can't be read. An agent behind ssh has no files here. */
  constructor(
    { kind: { entry }, process: { pid }, isHinted, teammate }: Pick<
      Detected,
      "kind" | "process" | "isHinted" | "teammate"
    >,
    env: Environment,
  ) {
    const { argv = [], env: own = {} } = invocationOf(pid) ?? {};
    this.#entry = entry;
    this.#pid = pid;
    this.#teammate = teammate;
    this.#args = argumentsIn(argv);
    this.#id = resumedId(entry, this.#args);
    this.home = isHinted ? undefined : sessionsFolder(entry, own.HOME ? own : env);
  }

  get id(): string | undefined {
    return SESSION_ID.test(this.#id ?? "") ? this.#id : undefined;
  }

  get directory(): string {
    return this.#directory ?? this.#own.directory;
  }

  readPublished(): Published | undefined {
    const publishes = this.home !== undefined && this.#entry.publishes === "claude-code";
    return publishes ? readPublished(this.home!, this.#pid, this.#args) : undefined;
  }

  /** Whether its turns can be read. Codex's thread is known only once it has had one. */
  get hasTurns(): boolean {
    const { publishes } = this.#entry;
    if (!publishes || !this.home || this.transcript?.isUnderstood) return this.transcript !== undefined;
    const isExpected = publishes === "codex"
      ? stat(`${this.home}/thread-writer-locks`)
      : this.published ?? this.#teammate;
    return isExpected !== undefined;
  }

  /** The session's own title. */
  get title(): string | undefined {
    return this.#title?.name ?? this.transcript?.conversation.title;
  }

  /**
   * It runs at every look, so it must be cheap. `taken` are the ids of the other agents' sessions, and `isActive` says that
   * the agent has printed lately.
   */
  async update(
    clues: { title: string; footer: string; taken: string[]; isActive: boolean },
    table: ProcessTable,
  ): Promise<void> {
    const { publishes, session_marker: marker } = this.#entry;
    const isTimeToSearch = clock() - this.#searched >= (clues.isActive ? ACTIVE_SEARCH_INTERVAL : SEARCH_INTERVAL);
    if (isTimeToSearch) this.#searched = clock();
    this.published = this.readPublished();
    // What Claude Code has published vanishes a moment before it does, so the last that it said is kept.
    if (this.published) [this.#id, this.#directory] = [this.published.sessionId, this.published.directory];
    else if (this.home && publishes === "codex") this.#followCodex(this.home, clues.title, clues.footer, clues.taken);
    else if (this.home && marker && isTimeToSearch) {
      this.#id = this.#markedSession(marker, this.home, await table.load()) ?? this.#id;
    }
    if (this.#directory === undefined && clock() - this.#own.time >= DIRECTORY_INTERVAL) {
      const directory = (await table.load(this.#pid)).directory(this.#pid) ?? "";
      this.#own = { directory: withoutDeletedMark(directory), time: clock() };
    }
    if (this.home && this.#teammate && this.#id === undefined && isTimeToSearch) {
      this.#id = teammatesSession(this.home, this.directory, this.#teammate, this.#started - TEAMMATE_AGE);
    }
    this.#followTranscript(isTimeToSearch);
  }

  #followTranscript(isTimeToSearch: boolean): void {
    const { id } = this;
    // Claude Code moves a transcript when its session enters a worktree.
    const isLost = this.path === undefined || (isTimeToSearch && !stat(this.path));
    if (id !== this.#pathsId || (isLost && isTimeToSearch)) {
      const dialect = DIALECTS[this.#entry.publishes ?? ""];
      this.#pathsId = id;
      this.path = id && findTranscript(this.#entry, this.home, id);
      this.transcript = this.path && dialect ? new Transcript(this.path, dialect) : undefined;
    }
    this.transcript?.update();
  }

  #followCodex(home: string, title: string, footer: string, taken: string[]): void {
    const [name, last] = [nameInTitle(title), this.#title];
    this.#title = { name, seen: Date.now(), unnamed: name === last?.name ? last?.unnamed : last?.seen };
    const id = threadOf(home, { title, former: this.#id, unnamed: this.#title.unnamed, taken });
    // A title that loses its name, or gets one that we can't place, is another thread's. Codex clears it as it exits.
    const hasMoved = title !== "" && name !== last?.name && (name ?? last?.name) !== undefined;
    if (id !== undefined || hasMoved) this.#id = id;
    this.#directory = this.transcript?.conversation.directory ?? this.#directory ?? worktreeIn(home, footer);
  }

  /** The session in whose folder the agent, or the program that it has started in its place, has put its pid. */
  #markedSession(marker: string, home: string, table: ProcessTable): string | undefined {
    const search = (pid: number): string[] => glob(marker.replace(ID, "*").replace("{pid}", `${pid}`), home);
    const children = table.all().filter(({ parent }) => parent === this.#pid);
    const paths = [this.#pid, ...children.map(({ pid }) => pid)].flatMap(search);
    const [before, after] = marker.replace("{pid}", "\\d+").split(ID);
    return paths.length === 1 ? paths[0].match(`${before}([^/]+)${after}$`)?.[1] : undefined;
  }
}
