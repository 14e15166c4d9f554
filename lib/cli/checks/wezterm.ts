import { readConfig } from "../../config/config.ts";
import { isInsideRealTmux, REMOTE_PAGE, remoteReason } from "../../launcher/environment.ts";
import { callerFromEnvironment } from "../../mux/caller.ts";
import type { Client } from "../../os/client.ts";
import { Failure } from "../../os/failure.ts";
import { isMac } from "../../os/libc.ts";
import { findWezTerm, versionOf, WezTerm } from "../../wezterm/cli.ts";
import { discoverSocket } from "../../wezterm/discover.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

async function checkSocket(client: Client): Promise<Finding> {
  const { env } = client;
  const socket = env.WEZTERM_UNIX_SOCKET;
  if (!socket) {
    const running = await discoverSocket(client);
    return problem(
      `WEZTERM_UNIX_SOCKET is not set, so no socket can be reached${running ? ` (a WezTerm runs at ${running})` : ""}`,
      `run claude-wez in a WezTerm pane; for a WezTerm on another machine, see ${REMOTE_PAGE}`,
    );
  }
  try {
    const rows = await new WezTerm(socket, client).list();
    if (rows.some((row) => row.pane_id === callerFromEnvironment(env).wez)) {
      return ok(`the socket ${socket} answers, with ${rows.length} ${rows.length === 1 ? "pane" : "panes"}`);
    }
    return problem(`WEZTERM_PANE names no pane of the socket ${socket}`, "run claude-wez in a new WezTerm tab");
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return problem(
      `the socket ${socket} is of no use: ${error.message}`,
      "open a new WezTerm window; after an upgrade, restart WezTerm and its mux server",
    );
  }
}

/** WezTerm's version starts with its date. */
function checkBanners({ env }: Client, version: string): Finding[] {
  const { notifications, command } = readConfig(env).config.marks;
  const isOld = Number(version.match(/\b(20\d\d)\d{4}-/)?.[1]) < 2026;
  if (!isMac || !isOld || !notifications || command.length > 0) return [];
  return [note(
    "on macOS, this WezTerm shows no banner while it is the application in front",
    "use a nightly from 2026 on, or give [marks] a command that shows one, as docs/inbox.md does",
  )];
}

export async function checkWezTerm(client: Client): Promise<Finding[]> {
  const remote = isInsideRealTmux(client.env) ? undefined : remoteReason(client.env);
  if (remote) {
    return [problem(remote, `install WezTerm here too, and connect your own to its mux server: see ${REMOTE_PAGE}`)];
  }
  const program = findWezTerm(client.env);
  if (!program) {
    return [problem("can't find the wezterm program", "install WezTerm, or set WEZTERM_EXECUTABLE_DIR to its folder")];
  }
  const version = await versionOf(program);
  const found = ok(`${version} at ${program}`);
  if (!isInsideRealTmux(client.env)) return [found, await checkSocket(client), ...checkBanners(client, version)];
  return [found, note("this is inside real tmux, which keeps the panes", "leave tmux to get WezTerm's own panes")];
}
