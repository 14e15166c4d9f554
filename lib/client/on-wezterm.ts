import { type Instance, tmuxVariable } from "../mux/instance.ts";
import { type Caller, callerFromEnvironment, Mux } from "../mux/mux.ts";
import { concat } from "../os/bytes.ts";
import { tooLarge } from "../os/streams.ts";
import { runArguments } from "../tmux/queue.ts";
import { findWezTerm } from "../wezterm/cli.ts";
import { type Address, type Answer, Client } from "./client.ts";

/** The shim, in this process. */
export class WezTermClient extends Client {
  readonly address: Address;
  readonly #caller: Caller;

  /** `isOwn`: the environment's pane variables are about this run of WezTerm. */
  constructor(readonly instance: Instance, isOwn: boolean) {
    super();
    this.address = { backend: "wezterm", socket: instance.socket, instance: instance.path, program: findWezTerm() };
    const { pane, wez } = callerFromEnvironment();
    this.#caller = isOwn ? { wez, pane: tmuxVariable()?.path === instance.path ? pane : undefined } : {};
  }

  async namedPane(): Promise<string | undefined> {
    using mux = await Mux.open(this.instance, this.#caller);
    await mux.refresh();
    return mux.callerPlace && `%${mux.callerPlace.pane.id}`;
  }

  protected async call(args: string[], input: Uint8Array = new Uint8Array()): Promise<Answer> {
    const stdout: Uint8Array[] = [];
    const stderr: Uint8Array[] = [];
    const status = await runArguments(this.instance, { ...this.#caller }, args, {
      out: (bytes) => stdout.push(bytes),
      err: (bytes) => stderr.push(bytes),
      read: (limit, what) => input.length > limit ? Promise.reject(tooLarge(what, limit)) : Promise.resolve(input),
    });
    return { status, stdout: concat(stdout), stderr: concat(stderr) };
  }
}
