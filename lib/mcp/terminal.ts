// The terminal that the server works on. The server stays with the first one that it finds for as long as that lives. The
// next one gives out the same ids for other panes, so there the client's ids are refused until it has listed again.
import { connect, findTmux } from "../connection/connect.ts";
import type { Backend, Connection } from "../connection/connection.ts";
import { TmuxConnection } from "../connection/on-tmux.ts";
import { ancestralPane, listPanes, type PaneInfo } from "../connection/panes.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { TerminalRun } from "./run.ts";

/** An id that the client may have learnt from a terminal that has since ended. */
class OutdatedId extends Failure {
  constructor(id: string, remedy: string) {
    super(`the terminal has restarted, so ${id} may now mean something else, and nothing was done. ${remedy}`);
  }
}

/** What the client has seen of a terminal that replaced another. */
interface Seen {
  /** The ids that answers have given. */
  ids: Set<string>;
  hasListedResources: boolean;
}

export class Terminal {
  #backend?: Backend;
  #run?: TerminalRun;
  #search?: Promise<TerminalRun>;
  /** Present from when the terminal is replaced until the client lists its sessions. */
  #seen?: Seen;

  constructor(readonly client: Client, backend?: Backend) {
    this.#backend = backend;
  }

  /** The running terminal, for work that takes no id from the client. */
  current(): Promise<TerminalRun> {
    // Calls that come together share one search, so that they can't settle on different terminals.
    this.#search ??= this.#find().finally(() => this.#search = undefined);
    return this.#search;
  }

  /** The running terminal, for a tool that was given these ids. */
  async forTool(ids: string[]): Promise<TerminalRun> {
    const run = await this.current();
    const outdated = ids.find((id) => this.#isUnseen(id));
    if (outdated) throw new OutdatedId(outdated, "Call list-sessions, and take new ids from there on");
    return run;
  }

  /** The running terminal, for a pane's resource. */
  async forResource(pane: string): Promise<TerminalRun> {
    const run = await this.current();
    const isOutdated = this.#isUnseen(pane) && !this.#seen?.hasListedResources;
    if (isOutdated) throw new OutdatedId(pane, "List the resources again");
    return run;
  }

  /** After this, every id is taken to be from this run. */
  noteSessionsListed(run: Connection): void {
    if (run === this.#run) this.#seen = undefined;
  }

  /** This frees only the resources' ids. Clients list resources by themselves, without their model seeing the list. */
  noteResourcesListed(run: Connection): void {
    if (run === this.#run && this.#seen) this.#seen.hasListedResources = true;
  }

  /** An id that an answer has just given, such as a new session's, is good without a listing. */
  noteIdsGiven(run: Connection, ids: string[]): void {
    if (run !== this.#run) return;
    for (const id of ids) this.#seen?.ids.add(id);
  }

  /** tmux's server ends with its last session, so a new session may have to start it. Says whether it did. */
  async startTmux(sessionName: string): Promise<boolean> {
    if (this.#backend !== "tmux") return false;
    const program = this.#run?.address.program ?? findTmux(this.client.env);
    const isRunning = await this.current().then(() => true, () => false);
    if (program === undefined || isRunning) return false;
    await TmuxConnection.start(this.client, program, sessionName);
    return true;
  }

  #isUnseen(id: string): boolean {
    return this.#seen !== undefined && !this.#seen.ids.has(id);
  }

  /** Once it has found a WezTerm it never turns to tmux, or the reverse. */
  async #find(): Promise<TerminalRun> {
    if (this.#run && !await this.#run.hasEnded()) return this.#run;
    const connection = await connect(this.client, this.#backend);
    if (this.#run?.identity === connection.identity) return this.#run;
    if (this.#run) this.#seen = { ids: new Set(), hasListedResources: false };
    this.#backend = connection.address.backend;
    this.#run = new TerminalRun(connection);
    return this.#run;
  }
}

/** The panes that the server's own client may be in, by the process table and by the environment. */
export async function clientPanes(connection: Connection): Promise<PaneInfo[]> {
  const panes = await listPanes(connection);
  const [ancestral, named] = [ancestralPane(connection, panes), await connection.namedPane()];
  return panes.filter((pane) => pane === ancestral || pane.id === named);
}
