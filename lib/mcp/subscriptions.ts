// Tells the client of changes. Terminals announce none, so they are polled, and only while there is a subscription.
import { Failure } from "../os/failure.ts";
import { sleep } from "../os/wait.ts";
import { paneResources, parseUri, readResource } from "./resources.ts";
import type { Services } from "./tool.ts";
import { TrackedCommand } from "./tracking/command.ts";

const INTERVAL = 500;

export class Subscriptions {
  readonly #active = new Map<string, AbortController>();
  #list?: AbortController;

  constructor(readonly services: Services, readonly updated: (uri: string) => void) {}

  async add(uri: string): Promise<void> {
    const { command: id } = parseUri(uri);
    const command = id === undefined ? undefined : this.services.tracker.find(id);
    if (id !== undefined && !command) throw new Failure(`Command not found: ${id}`);
    if (this.#active.has(uri)) return;
    const stop = new AbortController();
    this.#active.set(uri, stop);
    if (command) {
      // A command may end before its subscription arrives, and its client would then wait for ever.
      if (command instanceof TrackedCommand) command.wait(Infinity, stop.signal).then(() => this.#last(uri), () => {});
      return;
    }
    try {
      const read = async (): Promise<string> => (await readResource(this.services, uri)).text;
      const first = await read();
      await this.#watchList();
      watch(read, first, stop.signal, (text) => {
        // A pane that has closed never comes back.
        if (text.startsWith("\0can't find pane")) this.#last(uri);
        else this.updated(uri);
      });
    } catch (error) {
      this.remove(uri);
      throw error;
    }
  }

  remove(uri: string): void {
    this.#active.get(uri)?.abort();
    this.#active.delete(uri);
    if ([...this.#active.keys()].some((each) => parseUri(each).command === undefined)) return;
    this.#list?.abort();
    this.#list = undefined;
  }

  #last(uri: string): void {
    this.updated(uri);
    if (parseUri(uri).pane) this.services.listChanged();
    this.remove(uri);
  }

  async #watchList(): Promise<void> {
    if (this.#list || this.#active.size === 0) return;
    const { signal } = this.#list = new AbortController();
    const read = async (): Promise<string> => (await paneResources(this.services)).map(({ uri }) => uri).join();
    watch(read, await read(), signal, this.services.listChanged);
  }
}

/** A failure to read is a change too. It is given as its message, after a NUL. */
async function watch(
  read: () => Promise<string>,
  last: string,
  signal: AbortSignal,
  changed: (text: string) => void,
): Promise<void> {
  while (await sleep(INTERVAL, signal).then(() => true, () => false)) {
    const text = await read().catch((error) => `\0${error.message}`);
    if (text !== last && !signal.aborted) changed(last = text);
  }
}
