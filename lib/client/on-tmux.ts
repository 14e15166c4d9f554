import { tmuxVariable } from "../mux/instance.ts";
import { decode } from "../os/bytes.ts";
import { run } from "../os/exec.ts";
import { Failure, systemReason } from "../os/failure.ts";
import { withoutOurVariables } from "../tmux/routing.ts";
import { type Address, type Answer, Client, commandLine, Gone, literal } from "./client.ts";

const TIMEOUT = 10_000;

async function runTmux(program: string, args: string[], input?: Uint8Array): Promise<Answer> {
  // A new pane takes its PATH from the client. Without -u, a bare environment turns every non-ASCII letter into "_".
  const changes = Object.entries(withoutOurVariables()).filter(([name]) => Deno.env.has(name));
  const env = Object.fromEntries(changes.map(([name, value]) => [name, value ?? ""]));
  const output = await run(program, ["-u", ...args], { input, env, timeout: TIMEOUT }).catch((error) => {
    throw new Failure(`can't run ${program}: ${systemReason(error)}`);
  });
  if (output.timedOut) throw new Gone(`tmux did not answer within ${TIMEOUT / 1000} seconds`);
  return { ...output, status: output.code };
}

/** A real tmux server. */
export class TmuxClient extends Client {
  private constructor(readonly address: Address & { backend: "tmux" }) {
    super();
  }

  /** Undefined if no server listens there. None is ever started. */
  static async at(program: string, socket: string): Promise<TmuxClient | undefined> {
    const { status, stdout } = await runTmux(program, ["-S", socket, "display-message", "-p", "#{pid},#{start_time}"]);
    return status === 0
      ? new TmuxClient({ backend: "tmux", socket, server: decode(stdout).trim(), program })
      : undefined;
  }

  /** Starts a server with one session, at the socket that tmux itself would choose. */
  static async start(program: string, name: string): Promise<void> {
    const { status, stderr } = await runTmux(program, commandLine([["new-session", "-d", "-s", literal(name)]]));
    if (status !== 0) throw new Failure(decode(stderr).trim());
  }

  namedPane(): Promise<string | undefined> {
    const own = tmuxVariable();
    const isOwn = own?.path === this.address.socket && this.address.server.startsWith(`${own.pid},`);
    return Promise.resolve(isOwn ? Deno.env.get("TMUX_PANE") : undefined);
  }

  protected call(args: string[], input?: Uint8Array): Promise<Answer> {
    return runTmux(this.address.program, ["-S", this.address.socket, ...args], input);
  }
}
