import { type Caller, callerFromEnvironment } from "../mux/caller.ts";
import { type Instance, tmuxVariable } from "../mux/instance.ts";
import { Transaction } from "../mux/transaction.ts";
import { concat, encode } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { runArguments } from "../tmux/queue/queue.ts";
import { findWezTerm } from "../wezterm/cli.ts";
import { Unreachable } from "../wezterm/errors.ts";
import { type Address, type Answer, Connection, Gone } from "./connection.ts";

/** The shim, in this process. */
export class WezTermConnection extends Connection {
  readonly address: Address;
  readonly #caller: Caller;

  /** `isOwn`: the environment's pane variables are about this run of WezTerm. */
  constructor(client: Client, readonly instance: Instance, isOwn: boolean) {
    super(client);
    this.address = {
      backend: "wezterm",
      socket: instance.socket,
      instance: instance.path,
      program: findWezTerm(client.env),
    };
    const { pane, wez } = callerFromEnvironment(client.env);
    this.#caller = isOwn ? { wez, pane: tmuxVariable(client.env)?.path === instance.path ? pane : undefined } : {};
  }

  async namedPane(): Promise<string | undefined> {
    return await Transaction.run({ instance: this.instance, client: this.client, caller: this.#caller }, async (tx) => {
      await tx.list();
      return tx.callerPlace && `%${tx.callerPlace.pane.id}`;
    });
  }

  protected async call(args: string[], input: Uint8Array = new Uint8Array()): Promise<Answer> {
    const stdout: Uint8Array[] = [];
    const stderr: Uint8Array[] = [];
    const { status, failures: [failure] } = await runArguments(this.instance, { ...this.#caller }, args, {
      ...this.client,
      streams: {
        out: (data) => stdout.push(typeof data === "string" ? encode(data) : data),
        err: (data) => stderr.push(typeof data === "string" ? encode(data) : data),
        input: () => ReadableStream.from([input]),
      },
    });
    return {
      status,
      stdout: concat(stdout),
      stderr: concat(stderr),
      failure: failure instanceof Unreachable ? new Gone(failure.message) : failure,
    };
  }
}
