// An agent's conversation: its id, its name, and the folder that it works in.
import { argumentsIn } from "../os/argv.ts";
import type { Environment } from "../os/client.ts";
import { invocationOf } from "../os/invocation.ts";
import { glob, withoutDeletedMark } from "../os/paths.ts";
import { isAlive, ProcessTable } from "../os/processes.ts";
import { clock } from "../os/wait.ts";
import { directoryIn, nameInTitle, threadOf, worktreeIn } from "./codex.ts";
import { publishedBy } from "../relay/observe.ts";
import { homeOf, ID, resumedId, type ResumeEntry, SESSION_ID } from "./arguments.ts";
import { footerOf, type Screen } from "./screen.ts";
import type { Found } from "../relay/survey.ts";

/** How often a folder of sessions is searched for one agent. */
const SEARCH_INTERVAL = 3000;

export interface Session {
  /** Empty if it can't be seen. */
  directory: string;
  sessionId?: string;
  /** Only a name that the user chose. */
  sessionName?: string;
  /** The short id of a session that Claude Code's daemon holds. */
  job?: string;
}

/** What has been learnt of one agent's process. */
interface Known {
  home?: string;
  sessionId?: string;
  directory?: string;
  /** When its folder of sessions was last searched, by `clock()`. */
  searched: number;
  /** For Codex: the name in its title, and when the title was last seen with that name and without it. */
  title?: { name?: string; seen: number; unnamed?: number };
}

/** By pid. */
const known = new Map<number, Known>();

/** The path of a session's transcript, if there is one. */
export function findTranscript({ transcript }: ResumeEntry, home: string | undefined, id: string): string | undefined {
  return transcript && home ? glob(transcript.replaceAll(ID, id), home)[0] : undefined;
}

function knownOf(env: Environment, { agent: { entry }, process: { pid } }: Found): Known {
  if (known.has(pid)) return known.get(pid)!;
  for (const other of known.keys()) if (!isAlive(other)) known.delete(other);
  const { argv = [], env: own = {} } = invocationOf(pid) ?? {};
  const learnt = {
    home: homeOf(entry, own.HOME ? own : env),
    sessionId: resumedId(entry, argumentsIn(argv)),
    searched: 0,
  };
  known.set(pid, learnt);
  return learnt;
}

function isTimeToSearch(own: Known): boolean {
  if (clock() - own.searched < SEARCH_INTERVAL) return false;
  own.searched = clock();
  return true;
}

function followCodex(own: Known, home: string, { agent, pane, screen }: Found & { screen?: Screen }): void {
  const [name, last] = [nameInTitle(pane.title), own.title];
  own.title = { name, seen: Date.now(), unnamed: name === last?.name ? last?.unnamed : last?.seen };
  const taken = [...known.values()].flatMap((other) => other !== own && other.sessionId || []);
  const id = threadOf(home, { title: pane.title, former: own.sessionId, unnamed: own.title.unnamed, taken });
  // A title that loses its name, or gets one that we can't place, is another thread's. Codex clears it as it exits.
  const hasMoved = pane.title !== "" && name !== last?.name && (name ?? last?.name) !== undefined;
  if (id === undefined ? hasMoved : id !== own.sessionId) {
    Object.assign(own, { sessionId: id, directory: undefined, searched: 0 });
  }
  if (own.directory !== undefined || !isTimeToSearch(own)) return;
  const transcript = own.sessionId && findTranscript(agent.entry, home, own.sessionId);
  const footer = screen ? footerOf(screen) : "";
  own.directory = transcript && directoryIn(transcript) || worktreeIn(home, footer);
}

/** The session in whose folder the agent, or the program that it has started in its place, has put its pid. */
function markedSession(marker: string, home: string, { pid }: Found["process"]): string | undefined {
  const search = (each: number): string[] => glob(marker.replace(ID, "*").replace("{pid}", `${each}`), home);
  const children = new ProcessTable().all().filter(({ parent }) => parent === pid);
  const paths = [pid, ...children.map((child) => child.pid)].flatMap(search);
  const [before, after] = marker.replace("{pid}", "\\d+").split(ID);
  return paths.length === 1 ? paths[0].match(`${before}([^/]+)${after}$`)?.[1] : undefined;
}

/** `directory` is that of the agent's process. This is asked at every look, so it must be cheap. */
export function sessionOf(env: Environment, found: Found & { screen?: Screen }, directory: string): Session {
  const { publishes, session_marker: marker } = found.agent.entry;
  const own = knownOf(env, found);
  const published = publishedBy(env, found);
  // What Claude Code has published vanishes a moment before it does, so the last that it said is kept.
  if (published) Object.assign(own, { sessionId: published.sessionId, directory: published.directory });
  else if (own.home && publishes === "codex") followCodex(own, own.home, found);
  else if (own.home && marker && isTimeToSearch(own)) {
    own.sessionId = markedSession(marker, own.home, found.process) ?? own.sessionId;
  }
  const sessionId = SESSION_ID.test(own.sessionId ?? "") ? own.sessionId : undefined;
  return {
    directory: own.directory ?? withoutDeletedMark(directory),
    sessionId,
    sessionName: published?.name,
    job: published?.job,
  };
}
