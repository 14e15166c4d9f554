import { tmuxVariable } from "../mux/instance.ts";
import { decode } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { run } from "../os/exec.ts";
import { Failure, systemReason } from "../os/failure.ts";
import { withoutOurVariables } from "../tmux/shim/routing.ts";
import { type Address, type Answer, commandLine, Connection, Gone, literal } from "./connection.ts";

const TIMEOUT = 10_000;

async function runTmux(client: Client, program: string, args: string[], input?: Uint8Array): Promise<Answer> {
  // A new pane takes its PATH from the client. Without -u, a bare environment turns every non-ASCII letter into "_".
  const env = withoutOurVariables(client.env);
  const output = await run(program, ["-u", ...args], { input, env, timeout: TIMEOUT }).catch((error) => {
    throw new Failure(`can't run ${program}: ${systemReason(error)}`);
  });
  if (output.timedOut) throw new Gone(`tmux did not answer within ${TIMEOUT / 1000} seconds`);
  return { ...output, status: output.code };
}

/** A real tmux server. */
export class TmuxConnection extends Connection {
  private constructor(client: Client, readonly address: Address & { backend: "tmux" }) {
    super(client);
  }

  /** Undefined if no server listens there. None is ever started. */
  static async at(client: Client, program: string, socket: string): Promise<TmuxConnection | undefined> {
    const { status, stdout } = await runTmux(client, program, [
      "-S",
      socket,
      "display-message",
      "-p",
      "#{pid},#{start_time}",
    ]);
    return status === 0
      ? new TmuxConnection(client, { backend: "tmux", socket, server: decode(stdout).trim(), program })
      : undefined;
  }

  /** Starts a server with one session, at the socket that tmux itself would choose. */
  static async start(client: Client, program: string, name: string): Promise<void> {
    const { status, stderr } = await runTmux(
      client,
      program,
      commandLine([["new-session", "-d", "-s", literal(name)]]),
    );
    if (status !== 0) throw new Failure(decode(stderr).trim());
  }

  namedPane(): Promise<string | undefined> {
    const own = tmuxVariable(this.client.env);
    const isOwn = own?.path === this.address.socket && this.address.server.startsWith(`${own.pid},`);
    return Promise.resolve(isOwn ? this.client.env.TMUX_PANE : undefined);
  }

  protected call(args: string[], input?: Uint8Array): Promise<Answer> {
    return runTmux(this.client, this.address.program, ["-S", this.address.socket, ...args], input);
  }
}
