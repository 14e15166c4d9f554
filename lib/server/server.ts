// One server for each WezTerm. It runs every call, and the duties between calls. The state file and its lock stay the
// truth, so killing it loses nothing.
import { type Instance, isRunning, privatePath, removeInstance } from "../mux/instance.ts";
import { serverFolder, slotsPath, wakePath, wakeServer, writeLog } from "../mux/server-process.ts";
import { shimFolder, shimPath } from "../mux/shim-folder.ts";
import type { Client } from "../os/client.ts";
import { hasReader, makeFifo } from "../os/descriptor.ts";
import { onlyEnvironment } from "../os/exec.ts";
import { attempt, Failure, messageOf } from "../os/failure.ts";
import { namesIn, readText, remove, stampOf, stat } from "../os/paths.ts";
import { isAlive } from "../os/processes.ts";
import { ownCommand } from "../os/self.ts";
import { poll, sleep, within } from "../os/wait.ts";
import { privateFolder } from "../store/files.ts";
import { Watcher } from "../tmux/watcher/watcher.ts";
import { answer } from "./answer.ts";
import { Slot } from "./slot.ts";

/** How many slots wait for callers. Each has one of Deno's threads to itself. Any more callers at one moment queue. */
const SLOTS = 8;
/** A slot whose call takes longer than this is replaced without waiting for its end. */
const QUICK_CALL = 20;
/** How often the server checks that it is still wanted. */
const CHECK_INTERVAL = 2000;
/** How long a new server waits for the one before to stop its duties. */
const PREDECESSOR_TIMEOUT = 30_000;
/** How long the calls under way get to finish when the server is not just giving way to another. */
const LAST_CALLS = 3000;

/** Work between calls. It stops when the signal is aborted. What it passes to `finish` may go on beside a successor. */
export type Duty = (watcher: Watcher, signal: AbortSignal, finish: (work: Promise<unknown>) => void) => Promise<void>;

type Retirement = "replaced" | "upgraded" | "uninstalled" | "terminated" | "WezTerm has ended";

export class Server {
  readonly #instance: Instance;
  readonly #client: Client;
  readonly #watcher: Watcher;
  readonly #program = ownCommand()[0];
  readonly #version: string;
  /** The slots that are waiting, each with whether it had been claimed at the last check. */
  readonly #slots = new Map<Slot, boolean>();
  /** The calls and hooks that are running. */
  readonly #work = new Set<Promise<unknown>>();
  readonly #retirement = new AbortController();
  readonly #retired = Promise.withResolvers<Retirement>();
  /** Resolves when there is no point in waiting for the work. */
  readonly #ended = Promise.withResolvers<void>();
  #serial = 0;
  #lastFault?: string;
  /** Where the link to the private folder leads. */
  #privateFolder?: string;

  /** `client` is this process. */
  constructor(instance: Instance, client: Client, readonly duties: Duty[]) {
    const changed = (): void => {
      this.#watcher.wake();
      if (this.#retirement.signal.aborted) wakeServer(instance);
    };
    this.#instance = { ...instance, server: { pid: client.pid, changed } };
    this.#client = client;
    this.#watcher = new Watcher(this.#instance, client, (error) => this.report(error));
    shimFolder(instance, client.env, true);
    this.#version = this.#installedVersion();
  }

  /** Logs a fault, unless it is the same as the last. */
  report(error: unknown): void {
    const text = error instanceof Error && !(error instanceof Failure) && error.stack || messageOf(error);
    if (text !== this.#lastFault) writeLog(this.#instance, this.#client.env, "fault", text);
    this.#lastFault = text;
  }

  /** Stops taking calls. Those that have begun are finished first, if the server is only giving way to another. */
  retire(ending: Retirement): void {
    if (ending !== "replaced" && ending !== "upgraded") this.#ended.resolve();
    if (this.#retirement.signal.aborted) return;
    writeLog(this.#instance, this.#client.env, "ending", ending);
    if (this.#isNamed()) remove(`${serverFolder(this.#instance)}/pid`);
    for (const slot of this.#slots.keys()) slot.cancel();
    this.#retirement.abort();
    this.#retired.resolve(ending);
  }

  /** Returns when this server's time is over. */
  async run(): Promise<void> {
    const instance = this.#instance;
    const { pid, env } = this.#client;
    remove(`${serverFolder(instance)}/${pid}`);
    privateFolder(slotsPath(instance, pid));
    const fail = (error: unknown): void => {
      this.report(error);
      this.retire("replaced");
    };
    for (let count = 0; count < SLOTS; count++) this.#serve().catch(fail);
    this.#listenForChanges().catch(fail);
    writeLog(instance, env, "ready");
    const duties = this.#runDuties();
    this.#check();

    const ending = await this.#retired.promise;
    const lastCalls = this.#ended.promise.then(() => sleep(LAST_CALLS));
    await Promise.race([duties, lastCalls]);
    remove(wakePath(instance, pid));
    if (ending === "upgraded") this.#startSuccessor();
    await Promise.race([poll(() => this.#work.size === 0, { timeout: Infinity, interval: 100 }), lastCalls]);
    remove(`${serverFolder(instance)}/${pid}`);
    await this.#clearUp();
  }

  #isNamed(): boolean {
    return Number(readText(`${serverFolder(this.#instance)}/pid`)) === this.#client.pid;
  }

  /** Changes when this program is upgraded, or when the launcher of another copy takes the instance over. */
  #installedVersion(): string {
    return stampOf(this.#program) + stampOf(shimPath(this.#instance));
  }

  #retireIfUpgraded(): void {
    if (this.#installedVersion() !== this.#version) this.retire(stat(this.#program) ? "upgraded" : "uninstalled");
  }

  #startSuccessor(): void {
    const args = ["-S", this.#instance.path, "start-server"];
    const options = { args, ...onlyEnvironment(this.#client.env), detached: true, stderr: "null" } as const;
    attempt(() => new Deno.Command(shimPath(this.#instance), options).spawn());
  }

  #finish(work: Promise<unknown>): Promise<unknown> {
    const tracked = work.catch((error) => this.report(error)).finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
    return tracked;
  }

  async #serve(): Promise<void> {
    while (!this.#retirement.signal.aborted) {
      const slot = new Slot(slotsPath(this.#instance, this.#client.pid), ++this.#serial);
      this.#slots.set(slot, false);
      const request = await slot.receive();
      this.#slots.delete(slot);
      this.#retireIfUpgraded();
      const isTaken = request && !this.#retirement.signal.aborted;
      const call = isTaken ? answer(this.#watcher, slot, request) : Promise.resolve();
      await within(QUICK_CALL, this.#finish(call.finally(() => slot[Symbol.dispose]())));
    }
  }

  /** A caller that has had to take the lock itself says here that it has changed the state. */
  async #listenForChanges(): Promise<void> {
    const path = wakePath(this.#instance, this.#client.pid);
    // The pipe gets its name only once it is open, since one that nobody has open is a dead server's.
    makeFifo(`${path}.draft`);
    using pipe = Deno.openSync(`${path}.draft`, { read: true, write: true });
    Deno.renameSync(`${path}.draft`, path);
    const buffer = new Uint8Array(4096);
    while (await pipe.read(buffer) !== null) this.#watcher.wake();
  }

  /** Two servers that both pumped a pipe would repeat its lines, so this one first waits for any other to stop. */
  async #runDuties(): Promise<void> {
    const instance = this.#instance;
    const others = namesIn(serverFolder(instance)).map(Number).filter((pid) => pid && pid !== this.#client.pid);
    await poll(() => !others.some((pid) => hasReader(wakePath(instance, pid))), { timeout: PREDECESSOR_TIMEOUT });
    for (const pid of others.filter((each) => !isAlive(each))) remove(`${serverFolder(instance)}/${pid}`);
    const { signal } = this.#retirement;
    // A duty returns only when the server retires. A duty that throws starts again.
    await Promise.all(this.duties.map(async (duty) => {
      while (!signal.aborted) {
        await duty(this.#watcher, signal, (work) => this.#finish(work)).catch((error) => this.report(error));
        await sleep(CHECK_INTERVAL, signal).catch(() => {});
      }
    }));
  }

  async #check(): Promise<void> {
    while (true) {
      await sleep(CHECK_INTERVAL);
      this.#privateFolder ??= attempt(() => Deno.realPathSync(privatePath(this.#instance)));
      if (await this.#hasWezTermEnded()) return this.retire("WezTerm has ended");
      if (!stat(this.#instance.path)) return this.retire("uninstalled");
      this.#retireIfUpgraded();
      if (!this.#isNamed()) this.retire("replaced");
      // A caller sends its request as soon as it has claimed a slot, unless it was killed or stopped just then.
      for (const [slot, wasClaimed] of this.#slots) {
        if (wasClaimed) slot.cancel();
        else this.#slots.set(slot, slot.isClaimed);
      }
    }
  }

  /** macOS also refuses a connection while too many are waiting, so one refusal is not enough. */
  async #hasWezTermEnded(): Promise<boolean> {
    return !await poll(() => isRunning(this.#instance), { timeout: CHECK_INTERVAL / 2, interval: 200 });
  }

  /** Buffers and commands may hold keys, so they go when WezTerm does, or when the user removes the instance's folder. */
  async #clearUp(): Promise<void> {
    if (stat(this.#instance.path) && !await this.#hasWezTermEnded()) return;
    removeInstance(this.#instance.path);
    if (this.#privateFolder) remove(this.#privateFolder);
  }
}
