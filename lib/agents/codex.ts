// Which thread a Codex is showing. A shared daemon holds every thread's files, so no process leads from a pane to its
// thread. But Codex puts the thread's name in the pane's title, and keeps an index of the names. None of this is
// documented, so whatever is missing or has another shape counts as unsaid.
import { namesIn, stampOf } from "../os/paths.ts";
import { lastLines } from "./transcript.ts";

/** Codex may write a name to its index this long before we see it in the title. */
const NAMING_DELAY = 3000;

interface Thread {
  id: string;
  name: string;
  /** When it got that name, by `Date.now()`. */
  named: number;
}

const indexes = new Map<string, { stamp: string; threads: Thread[] }>();

/** The named threads that some Codex has open, or has had lately. */
function openThreads(folder: string): Thread[] {
  const [index, locks] = [`${folder}/session_index.jsonl`, `${folder}/thread-writer-locks`];
  const stamp = stampOf(index) + stampOf(locks);
  if (indexes.get(folder)?.stamp === stamp) return indexes.get(folder)!.threads;
  const open = new Set(namesIn(locks).map((name) => name.replace(/\.lock$/, "")));
  const threads = new Map<string, Thread>();
  for (const { id, thread_name: name, updated_at: time } of lastLines(index)) {
    if (open.has(id) && typeof name === "string" && name !== "") threads.set(id, { id, name, named: Date.parse(time) });
  }
  indexes.set(folder, { stamp, threads: [...threads.values()] });
  return [...threads.values()];
}

/** A title is "NAME | PROJECT", after a spinner or a call for attention. A long name is cut short with three dots. */
export function nameInTitle(title: string): string | undefined {
  return title.replace(/^([⠁-⣿] )?((\[ . \] )?Action Required \| )?/, "").match(/^(.+) \| /)?.[1];
}

export interface ThreadClues {
  title: string;
  /** The thread that it was last known to have, or was told to resume. */
  former?: string;
  /** When its title was last seen without this name, by `Date.now()`. */
  unnamed?: number;
  /** The threads that other panes are known to have. */
  taken: string[];
}

/** The id of the one thread that fits the evidence. Undefined if none does, or several do. */
export function threadOf(folder: string, { title, former, unnamed, taken }: ThreadClues): string | undefined {
  const open = openThreads(folder);
  // The user may have set the title to show the id, of which it has room for only the start.
  const idStart = title.match(/\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]+/)?.[0];
  if (idStart) return open.find(({ id }) => id.startsWith(idStart))?.id;

  const shown = nameInTitle(title);
  if (shown === undefined) return undefined;
  const isShown = (name: string): boolean =>
    name === shown || (shown.endsWith("...") && name.startsWith(shown.slice(0, -3)));
  const fitting = open.filter(({ name }) => isShown(name.replace(/\s+/g, " ").trim()));
  if (fitting.length === 1) return fitting[0].id;
  if (fitting.some(({ id }) => id === former)) return former;
  const fresh = fitting.filter(({ id, named }) => named > (unnamed ?? Infinity) - NAMING_DELAY && !taken.includes(id));
  return fresh.length === 1 ? fresh[0].id : undefined;
}

/** The worktree that the footer names. Before its first turn, that is the only sign of it. */
export function worktreeIn(folder: string, footer: string): string | undefined {
  const place = footer.match(/\/worktrees\/(\w+)\//)?.[1];
  const names = place ? namesIn(`${folder}/worktrees/${place}`).filter((name) => !name.startsWith(".")) : [];
  return names.length === 1 ? `${folder}/worktrees/${place}/${names[0]}` : undefined;
}
