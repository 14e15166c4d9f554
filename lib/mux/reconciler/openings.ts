// The panes that a transaction is opening. Each keeper waits until its pane's size is final before it starts its program,
// and meanwhile keeps any keys that the user meant for another pane.
import { decode } from "../../os/bytes.ts";
import { takeInput } from "../../os/tty.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import type { WezPaneId } from "../../wezterm/listing.ts";
import { keys, type Request } from "../../wezterm/protocol.ts";
import type { Instance } from "../instance.ts";
import { JobPipe, keeperCommand } from "../keeper/jobs.ts";
import { forgetPane, type Kept, recordsOf } from "../keeper/records.ts";

/** A pane that has taken the focus, and the pane that its keys belong to. */
export interface Catcher {
  pane: Kept;
  tty: string;
  owner: WezPaneId;
}

export class Openings implements Disposable {
  readonly #jobs = new Map<Kept["id"], string>();
  readonly #pipes = new Map<Kept["id"], JobPipe>();
  readonly #catchers = new Map<Kept["id"], Catcher>();

  constructor(readonly instance: Instance, readonly wezterm: WezTerm) {}

  /** `line` is the pane's program, from `jobLine`. */
  add(pane: Kept, line: string): void {
    this.#jobs.set(pane.id, line);
  }

  /** The command line with which WezTerm is to open a pane. */
  command(pane: Kept, catches: boolean = false): string[] {
    if (!this.#pipes.has(pane.id)) this.#pipes.set(pane.id, new JobPipe(this.instance, { id: pane.id }));
    return keeperCommand(this.instance, this.wezterm.client.env, pane, catches);
  }

  /** WezTerm's id for a pane whose keeper has started, whatever became of the call that opened it. */
  openedAs(pane: Kept): WezPaneId | undefined {
    return recordsOf(this.instance, pane)[0]?.wez;
  }

  /** From now on, keys that land in the catcher are passed on. */
  async catchIn(catcher: Catcher): Promise<void> {
    if (await this.#pipes.get(catcher.pane.id)?.untilIdle()) this.#catchers.set(catcher.pane.id, catcher);
  }

  /** Takes the keys that have been caught so far, as requests that type them where they belong. */
  strays(): Request[] {
    return [...this.#catchers.values()].flatMap(({ tty, owner }) => keys(owner, decode(takeInput(tty)).toWellFormed()));
  }

  async passOnStrays(): Promise<void> {
    const requests = this.strays();
    // Their pane may have closed.
    if (requests.length > 0) await this.wezterm.ask(requests).catch(() => {});
  }

  /** Starts a pane's program, and says whether it did. */
  async start(pane: Kept): Promise<boolean> {
    const [pipe, line] = [this.#pipes.get(pane.id), this.#jobs.get(pane.id)];
    await this.passOnStrays();
    this.#catchers.delete(pane.id);
    const hasStarted = pipe !== undefined && line !== undefined && await pipe.untilIdle() && await pipe.start(line);
    this.#release(pane);
    return hasStarted;
  }

  /** Gives up on a pane that has no program. If it has opened, its keeper ends. */
  abandon(pane: Kept): void {
    this.#catchers.delete(pane.id);
    this.#release(pane);
    forgetPane(this.instance, pane);
  }

  #release({ id }: Kept): void {
    this.#pipes.get(id)?.[Symbol.dispose]();
    this.#pipes.delete(id);
    this.#jobs.delete(id);
  }

  [Symbol.dispose](): void {
    for (const id of [...this.#pipes.keys()]) this.abandon({ id });
  }
}
