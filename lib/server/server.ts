// One server for each WezTerm. The state file and its lock stay the truth, so killing it loses nothing.
import { type Instance, isRunning } from "../mux/instance.ts";
import { forgetSecrets } from "../mux/secrets.ts";
import { serverFolder, wakePath } from "../mux/server-process.ts";
import { shimFolder, shimPath } from "../mux/shim-folder.ts";
import { stateDocument } from "../mux/storage.ts";
import type { Client } from "../os/client.ts";
import { makeFifo } from "../os/descriptor.ts";
import { onlyEnvironment } from "../os/exec.ts";
import { attempt } from "../os/failure.ts";
import { namesIn, readText, remove, stat } from "../os/paths.ts";
import { findProcess } from "../os/processes.ts";
import { ownCommand } from "../os/self.ts";
import { poll, sleep } from "../os/wait.ts";
import { privateFolder } from "../store/files.ts";
import { answer } from "./answer.ts";
import { Slot } from "./slot.ts";
import { type Listener, UPKEEP, Watch } from "./watch.ts";
import { Watchdog } from "./watchdog.ts";

/** Any more callers than this at one moment answer their own calls. */
const SLOTS = 12;
/** How often the server checks that it is still wanted. */
const CHECK_INTERVAL = 2000;
/** It ends after this long with no call, no listener, no pane of ours and no launched program. */
const IDLE_TIMEOUT = 10 * 60_000;
const WAKE_DELAY = 25;
/** How long the calls under way get to finish when it ends. */
const LAST_CALLS = 30_000;

export class Server {
  readonly #instance: Instance;
  readonly #client: Client;
  readonly #folder: string;
  readonly #watch: Watch;
  readonly #watchdog: Watchdog;
  readonly #slots = new Set<Slot>();
  readonly #program = ownCommand()[0];
  readonly #version: string;
  readonly #retired = Promise.withResolvers<void>();
  #isRetired = false;
  #answering = 0;
  #lastNeeded = Date.now();

  /** `client` is this process. */
  constructor(instance: Instance, client: Client, listeners: Listener[]) {
    this.#instance = instance;
    this.#client = client;
    this.#folder = `${serverFolder(instance)}/${client.pid}`;
    this.#watch = new Watch(instance, client, [UPKEEP, ...listeners]);
    this.#watchdog = new Watchdog(client);
    shimFolder(instance, client.env, true);
    this.#version = this.#installedVersion();
  }

  /** Changes when this program is upgraded, or when the launcher of another copy takes the instance over. */
  #installedVersion(): string {
    const file = stat(this.#program);
    const target = readText(shimPath(this.#instance))?.match(/ exec .* "\$@"/)?.[0];
    return `${file?.ino} ${file?.mtime?.getTime()} ${target}`;
  }

  /** Returns when this server's time is over. */
  async run(): Promise<void> {
    const root = serverFolder(this.#instance);
    for (const name of namesIn(root).filter((name) => /^\d+$/.test(name))) remove(`${root}/${name}`);
    privateFolder(this.#folder);
    for (let slot = 0; slot < SLOTS; slot++) this.#serve(`${this.#folder}/${slot}`).catch(() => this.#retire());
    this.#listenForChanges().catch(() => this.#retire());
    this.#watch.run((work) => this.#isRetired ? Promise.resolve() : this.#watchdog.guard(work));
    this.#checkUntilUnwanted().finally(() => this.#retire());

    await this.#retired.promise;
    remove(this.#folder);
    if (this.#isNamed()) remove(`${root}/pid`);
    if (this.#installedVersion() !== this.#version) this.#startSuccessor();
    await poll(() => this.#answering === 0, { timeout: LAST_CALLS });
  }

  #isNamed(): boolean {
    return Number(readText(`${serverFolder(this.#instance)}/pid`)) === this.#client.pid;
  }

  #retire(): void {
    this.#isRetired = true;
    this.#retired.resolve();
  }

  #startSuccessor(): void {
    const options = {
      args: ["-S", this.#instance.path, "start-server"],
      ...onlyEnvironment(this.#client.env),
      detached: true,
    };
    attempt(() => new Deno.Command(shimPath(this.#instance), options).spawn());
  }

  async #serve(base: string): Promise<void> {
    while (!this.#isRetired) {
      using slot = new Slot(base);
      this.#slots.add(slot);
      const request = await slot.receive();
      this.#slots.delete(slot);
      if (this.#installedVersion() !== this.#version) this.#retire();
      if (!request || this.#isRetired) continue;
      this.#answering++;
      await this.#watchdog.guard(() => answer(this.#instance, slot, request)).finally(() => this.#answering--);
      this.#lastNeeded = Date.now();
    }
  }

  async #listenForChanges(): Promise<void> {
    const path = wakePath(this.#instance, this.#client.pid);
    // The pipe gets its name only once it is open, since one that nobody has open is a dead server's.
    makeFifo(`${path}.draft`);
    using pipe = Deno.openSync(`${path}.draft`, { read: true, write: true });
    Deno.renameSync(`${path}.draft`, path);
    const buffer = new Uint8Array(4096);
    while (await pipe.read(buffer) !== null) {
      this.#lastNeeded = Date.now();
      // Calls come in bursts, and one look serves for all of a burst's changes.
      await sleep(WAKE_DELAY);
      this.#watch.wake();
    }
  }

  async #checkUntilUnwanted(): Promise<void> {
    while (true) {
      await sleep(CHECK_INTERVAL);
      if (!await isRunning(this.#instance)) return forgetSecrets(this.#instance.path);
      if (!this.#isNamed() || this.#installedVersion() !== this.#version) return;
      for (const slot of this.#slots) slot.dropStaleClaim();
      if (Date.now() - this.#lastNeeded < IDLE_TIMEOUT) continue;
      if (!this.#isNeeded()) return;
      this.#lastNeeded = Date.now();
    }
  }

  /** Programs take a change of `#{pid}` for a new tmux, so the server stays for as long as any that knows it may run. */
  #isNeeded(): boolean {
    const state = attempt(() => stateDocument(this.#instance.path).read());
    const hasPanes = state?.sessions.some(({ windows }) =>
      windows.some(({ panes }) => panes.some((pane) => pane.ours))
    );
    return this.#watch.isListening || hasPanes === true ||
      (state?.pid !== undefined && findProcess(state.pid) !== undefined);
  }
}
