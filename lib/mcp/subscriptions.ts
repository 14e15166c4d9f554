// Tells the client of changes. WezTerm's server says when there may be one. Real tmux is polled.
import { findPane, listPanes, NoSuchPane } from "../connection/panes.ts";
import { Failure } from "../os/failure.ts";
import { sleep } from "../os/wait.ts";
import { listSessions } from "./listings.ts";
import { parseUri, readPane } from "./resources.ts";
import type { TerminalRun } from "./run.ts";
import type { Services } from "./tool.ts";
import { TrackedCommand } from "./tracking/command.ts";

/** The least time between two readings of a resource. */
const INTERVAL = 500;
const CLOSED = Symbol("the pane has closed");

/** A resource whose present state has been noted, so that no later change can be missed. */
export interface Watch {
  uri: string;
  /** The run of the terminal that the URI is about, if it could mean something else in another. */
  run?: string;
  /** Reports changes until the signal is aborted, or until there can be no more. */
  follow(signal: AbortSignal): Promise<void>;
}

export class Subscriptions {
  /** One watch for each resource, however many subscriptions share it. */
  readonly #active = new Map<string, { uri: string; stop: AbortController; holders: Set<AbortSignal> }>();
  /** What ends each subscription that `resources/subscribe` made. */
  readonly #subscribed = new Map<string, AbortController>();

  constructor(readonly services: Services, readonly updated: (uri: string) => void) {}

  /** `resources/subscribe`, which the revisions before 2026-07-28 have. */
  async subscribe(uri: string): Promise<void> {
    const holder = this.#subscribed.get(uri) ?? new AbortController();
    this.#subscribed.set(uri, holder);
    try {
      this.start(await this.prepare(uri), holder.signal);
    } catch (error) {
      this.#forgetIfUnwatched(uri);
      throw error;
    }
  }

  unsubscribe(uri: string): void {
    this.#subscribed.get(uri)?.abort();
    this.#subscribed.delete(uri);
  }

  /** Fails if there is no such resource. Nothing is reported until the watch is started. */
  async prepare(uri: string): Promise<Watch> {
    const { pane, command } = parseUri(uri);
    if (command !== undefined) return this.#commandWatch(uri, command);
    const watch = pane === undefined
      ? await this.#terminalWatch(uri, listSessions, () => this.updated(uri))
      : await this.#paneWatch(uri, pane);
    const list = await this.#terminalWatch("", paneIds, this.services.listChanged);
    const follow = (signal: AbortSignal): Promise<void> => {
      // The list of panes is polled while any resource is.
      this.start(list, signal);
      return watch.follow(signal);
    };
    return { ...watch, follow };
  }

  /** Reports a resource's changes until `holder` is aborted. */
  start({ uri, run, follow }: Watch, holder: AbortSignal): void {
    if (holder.aborted) return;
    const key = `${uri} ${run}`;
    const entry = this.#active.get(key) ?? { uri, stop: new AbortController(), holders: new Set() };
    if (entry.holders.has(holder)) return;
    const end = (): void => {
      entry.stop.abort();
      if (this.#active.get(key) !== entry) return;
      this.#active.delete(key);
      this.#forgetIfUnwatched(uri);
    };
    entry.holders.add(holder);
    holder.addEventListener("abort", () => {
      entry.holders.delete(holder);
      if (entry.holders.size === 0) end();
    }, { signal: entry.stop.signal });
    if (this.#active.has(key)) return;
    this.#active.set(key, entry);
    // Following ends by rejecting when it is stopped.
    follow(entry.stop.signal).then(end, end);
  }

  #forgetIfUnwatched(uri: string): void {
    if (![...this.#active.values()].some((entry) => entry.uri === uri)) this.#subscribed.delete(uri);
  }

  #commandWatch(uri: string, id: string): Watch {
    const command = this.services.tracker.find(id);
    if (!command) throw new Failure(`Command not found: ${id}`);
    const follow = async (signal: AbortSignal): Promise<void> => {
      if (!(command instanceof TrackedCommand)) return;
      // This reports even a command that ended before its subscription came, whose client would else wait for ever.
      await command.wait(Infinity, signal);
      this.updated(uri);
    };
    return { uri, follow };
  }

  /** For what holds no id, and so goes on into the next terminal. */
  async #terminalWatch(uri: string, list: (run: TerminalRun) => Promise<unknown>, changed: () => void): Promise<Watch> {
    const read = async (): Promise<string> => {
      const run = await this.services.terminal.current();
      return JSON.stringify([run.identity, await list(run)]);
    };
    const first = await read();
    const follow = async (signal: AbortSignal): Promise<void> => {
      for await (const _text of this.#changes(read, first, signal)) changed();
    };
    return { uri, follow };
  }

  /** The watch ends with the pane, or with the pane's terminal. */
  async #paneWatch(uri: string, pane: string): Promise<Watch> {
    const run = await this.services.terminal.forResource(pane);
    const first = await readPane(run, pane);
    const follow = async (signal: AbortSignal): Promise<void> => {
      const read = (): Promise<string | symbol> =>
        readPane(run, pane).catch(async (error) => {
          if (await isClosed(run, pane)) return CLOSED;
          throw error;
        });
      for await (const reading of this.#changes(read, first, signal)) {
        this.updated(uri);
        if (reading === CLOSED) return this.services.listChanged();
      }
    };
    return { uri, run: run.identity, follow };
  }

  /** Each reading that differs from the one before. A failure reads as undefined. It rejects when the signal is aborted. */
  async *#changes<T>(read: () => Promise<T>, first: T, signal: AbortSignal): AsyncGenerator<T | undefined> {
    let last: T | undefined = first;
    let stamp = "";
    while (true) {
      await sleep(INTERVAL, signal);
      stamp = await this.services.terminal.current().then((run) => run.changeAfter(stamp)).catch(() => "");
      signal.throwIfAborted();
      const reading = await read().catch(() => undefined);
      signal.throwIfAborted();
      if (reading !== last) yield reading;
      last = reading;
    }
  }
}

async function paneIds(run: TerminalRun): Promise<string[]> {
  return (await listPanes(run)).map(({ id }) => id);
}

/** Whether a pane is gone for good, and not just unreadable for the moment. */
async function isClosed(run: TerminalRun, pane: string): Promise<boolean> {
  try {
    await findPane(run, pane);
    return false;
  } catch (error) {
    return error instanceof NoSuchPane || await run.hasEnded();
  }
}
