// `claude-wez --watch`, which the Lua module runs as WezTerm starts. It starts the server, and offers `restore` once.
import { readConfig } from "../config/config.ts";
import { connect } from "../connection/connect.ts";
import { listPanes } from "../connection/panes.ts";
import { decode } from "../os/bytes.ts";
import { type Client, type Environment, parseEnvironment } from "../os/client.ts";
import { run } from "../os/exec.ts";
import { attempt } from "../os/failure.ts";
import { loginShell } from "../os/users.ts";
import { poll } from "../os/wait.ts";
import { restoreOffer } from "../restore/offer.ts";
import { withoutOurVariables } from "../tmux/shim/routing.ts";
import { notification, tryToWrite } from "../wezterm/sequences.ts";

const TIMEOUT = 10_000;

/** The desktop gives WezTerm a bare environment, and the server needs the user's PATH and XDG folders. */
async function shellsEnvironment(env: Environment): Promise<Environment> {
  const args = ["-l", "-i", "-c", "/bin/sh -c 'printf \"\\0\"; exec /usr/bin/env -0'"];
  const answer = await run(env.SHELL || loginShell(), args, { env, timeout: TIMEOUT, detached: true }).catch(() =>
    undefined
  );
  return answer?.code === 0 ? { ...parseEnvironment(decode(answer.stdout).split("\0").slice(1)) } : env;
}

export async function watch(own: Client): Promise<number> {
  const { WEZTERM_UNIX_SOCKET } = own.env;
  const env = { ...withoutOurVariables(await shellsEnvironment(own.env)), WEZTERM_UNIX_SOCKET, TMUX: undefined };
  const connection = await connect({ ...own, env }, "wezterm");
  const pane = await poll(async () => (await listPanes(connection)).find(({ tty }) => tty), {
    timeout: TIMEOUT,
    interval: 500,
  });
  const offer = readConfig(env).config.restore.enabled && await restoreOffer(env);
  // Both a mux server and each GUI that attaches to it run this.
  const isFirst = attempt(() => Deno.mkdirSync(`${connection.identity}/restore-announced`) ?? true);
  if (pane && offer && isFirst) await tryToWrite(pane.tty, notification("Your agents can come back", offer));
  return 0;
}
