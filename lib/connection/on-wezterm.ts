import { type Instance, tmuxVariable } from "../mux/instance.ts";
import { concat, encode } from "../os/bytes.ts";
import type { Client, Environment } from "../os/client.ts";
import { askServer } from "../tmux/shim/conversation.ts";
import { findWezTerm } from "../wezterm/cli.ts";
import { type Address, type Answer, Connection } from "./connection.ts";

/** A WezTerm, whose server runs the commands. */
export class WezTermConnection extends Connection {
  readonly address: Address;
  readonly #env: Environment;
  /** Callers that wait for the same change share one request. */
  #change?: { stamp: string; next: Promise<string> };

  /** `isOwn`: the environment's pane variables are about this run of WezTerm. */
  constructor(client: Client, readonly instance: Instance, isOwn: boolean) {
    super(client);
    const { env } = client;
    this.address = { backend: "wezterm", socket: instance.socket, instance: instance.path, program: findWezTerm(env) };
    this.#env = {
      ...env,
      WEZTERM_PANE: isOwn ? env.WEZTERM_PANE : undefined,
      TMUX_PANE: isOwn && tmuxVariable(env)?.path === instance.path ? env.TMUX_PANE : undefined,
    };
  }

  async namedPane(): Promise<string | undefined> {
    return (await this.run("--caller")).trim() || undefined;
  }

  override changeAfter(stamp: string): Promise<string> {
    if (this.#change?.stamp === stamp) return this.#change.next;
    const next = this.run("--changed", stamp).then((text) => text.trim()).finally(() => {
      if (this.#change?.next === next) this.#change = undefined;
    });
    this.#change = { stamp, next };
    return next;
  }

  protected async call(args: string[], input: Uint8Array = new Uint8Array()): Promise<Answer> {
    const { instance } = this;
    const stdout: Uint8Array[] = [];
    const stderr: Uint8Array[] = [];
    const client: Client = {
      ...this.client,
      env: this.#env,
      streams: {
        out: (data) => stdout.push(typeof data === "string" ? encode(data) : data),
        err: (data) => stderr.push(typeof data === "string" ? encode(data) : data),
        input: () => ReadableStream.from([input]),
      },
    };
    // The marks use a connection too, from inside the server.
    const served = instance.server ? undefined : await askServer(instance, client, args);
    // Loading every command would slow the launcher, which nearly always has a server to run them.
    const status = served ?? await (await import("../tmux/shim/requests.ts")).runHere(instance, client, args);
    return { status, stdout: concat(stdout), stderr: concat(stderr) };
  }
}
