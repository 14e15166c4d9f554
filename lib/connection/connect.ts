// Finding the terminal: the one that the environment names, else the user's running WezTerm, else their real tmux.
import { instanceAt, instanceFor, isInstancePath, tmuxVariable } from "../mux/instance.ts";
import type { Client, Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { basename, dirname, isExecutable, which } from "../os/paths.ts";
import { ownExecutables } from "../os/processes.ts";
import { findRealTmux, isShim } from "../tmux/shim/routing.ts";
import { discoverSocket, socketWithPanes } from "../wezterm/discover.ts";
import { Unreachable } from "../wezterm/errors.ts";
import { isListening } from "../wezterm/sockets.ts";
import { type Address, type Backend, type Connection, Gone } from "./connection.ts";
import { TmuxConnection } from "./on-tmux.ts";
import { WezTermConnection } from "./on-wezterm.ts";

/** Desktop programs start their servers with a PATH that lacks these. */
const USUAL_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"];

const ADVICE: Record<Backend | "either", string> = {
  wezterm: "no running WezTerm was found; start it, or set WEZTERM_UNIX_SOCKET to its socket",
  tmux: "no running tmux server was found; start one with: tmux new-session -d",
  either: "no running WezTerm or tmux was found; start one of them, or set WEZTERM_UNIX_SOCKET to WezTerm's socket",
};

async function namedWezTerm(client: Client): Promise<Connection | undefined> {
  const { env } = client;
  const path = tmuxVariable(env)?.path ?? env.CLAUDE_WEZ_INSTANCE ?? "";
  const launched = isInstancePath(path) ? attempt(() => instanceAt(path, env)) : undefined;
  const socket = launched?.socket ?? env.WEZTERM_UNIX_SOCKET;
  if (!socket || !await isListening(socket)) return undefined;
  if (launched) return new WezTermConnection(client, launched, true);
  // A program that the GUI itself starts is told the GUI's socket, even where all the panes are a mux server's.
  const withPanes = await socketWithPanes(client, socket);
  return new WezTermConnection(client, instanceFor(withPanes, env), withPanes === socket);
}

async function runningWezTerm(client: Client): Promise<Connection | undefined> {
  const socket = await discoverSocket(client);
  return socket === undefined ? undefined : new WezTermConnection(client, instanceFor(socket, client.env), false);
}

export function findTmux(env: Environment): string | undefined {
  return findRealTmux(env) ??
    ownExecutables().find((path) => basename(path) === "tmux" && isExecutable(path) && !isShim(path)) ??
    which("tmux", USUAL_FOLDERS, (path) => !isShim(path));
}

async function tmuxAt(client: Client, socket: string | undefined): Promise<Connection | undefined> {
  if (!socket || isInstancePath(socket) || !await isListening(socket)) return undefined;
  const program = findTmux(client.env);
  return program === undefined ? undefined : await TmuxConnection.at(client, program, socket);
}

const SEARCH: [Backend, (client: Client) => Promise<Connection | undefined>][] = [
  ["tmux", (client) => tmuxAt(client, tmuxVariable(client.env)?.path)],
  ["wezterm", namedWezTerm],
  ["wezterm", runningWezTerm],
  ["tmux", (client) => tmuxAt(client, `${client.env.TMUX_TMPDIR || "/tmp"}/tmux-${Deno.uid()}/default`)],
];

export async function connect(client: Client, only?: Backend): Promise<Connection> {
  for (const [backend, find] of SEARCH) {
    const connection = (only ?? backend) === backend && await find(client);
    if (connection) return connection;
  }
  throw new Gone(ADVICE[only ?? "either"]);
}

/** The very run of a terminal that an address came from. In any later one, its pane ids would mean other panes. */
export async function reconnect(client: Client, address: Address): Promise<Connection> {
  if (address.backend === "tmux") {
    const program = isExecutable(address.program) ? address.program : findRealTmux(client.env) ?? address.program;
    const connection = await TmuxConnection.at(client, program, address.socket);
    if (connection?.address.server === address.server) return connection;
    throw new Gone(`the tmux server at ${address.socket} has ended`);
  }
  const env = address.program ? { ...client.env, WEZTERM_EXECUTABLE_DIR: dirname(address.program) } : client.env;
  try {
    return new WezTermConnection({ ...client, env }, instanceAt(address.instance), false);
  } catch (error) {
    throw error instanceof Unreachable ? new Gone(`the WezTerm at ${address.socket} has ended`) : error;
  }
}
