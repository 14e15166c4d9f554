// The panes that a transaction is opening. Each keeper waits until its pane's size is final before it starts its program,
// and meanwhile keeps any keys that the user meant for another pane.
import { isLineBuffered } from "../../os/tty.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import type { WezPane, WezPaneId } from "../../wezterm/listing.ts";
import type { Instance } from "../instance.ts";
import { inheritanceScript, JobPipe, keeperCommand } from "../keeper/jobs.ts";
import { forgetPane, type Kept, recordsOf } from "../keeper/records.ts";
import { Strays } from "./strays.ts";

export class Openings implements Disposable {
  readonly strays: Strays = new Strays();
  /** A pane has been given up on, and its program never ran. */
  hasFailed = false;
  readonly #jobs = new Map<Kept["id"], string>();
  readonly #pipes = new Map<Kept["id"], JobPipe>();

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

  /** From now on, keys that land in a pane are passed on to `owner`. */
  async catchIn(pane: Kept, { pane_id: wez, tty_name: tty }: WezPane, owner: WezPaneId): Promise<void> {
    if (!tty || !await this.#pipes.get(pane.id)?.untilIdle()) return;
    const keeper = recordsOf(this.instance, pane).at(0)?.keeper;
    // A tty that gathers lines gives nothing until Enter. The keeper turns that off, unless the machine lacks `stty`.
    if (keeper !== undefined && isLineBuffered(tty) === false) this.strays.catchIn(pane, { wez, tty, keeper, owner });
  }

  async passOnStrays(): Promise<void> {
    if (!this.strays.hasCatchers) return;
    using protocol = await this.wezterm.connect();
    await this.strays.passOn(protocol);
  }

  /** Starts a pane's program, and says whether it did. */
  async start(pane: Kept): Promise<boolean> {
    const [pipe, line] = [this.#pipes.get(pane.id), this.#jobs.get(pane.id)];
    await this.passOnStrays();
    this.strays.stopCatchingIn(pane);
    const hasStarted = pipe !== undefined && line !== undefined && await pipe.untilIdle() &&
      await pipe.start(line, inheritanceScript(this.wezterm.client.env));
    if (hasStarted) this.#release(pane);
    return hasStarted;
  }

  /** Gives up on a pane that has no program. If it has opened, its keeper ends. */
  abandon(pane: Kept): void {
    this.hasFailed ||= this.#jobs.has(pane.id);
    this.strays.stopCatchingIn(pane);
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
