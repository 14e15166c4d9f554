// Finding the terminal: the one that the environment names, else the user's running WezTerm, else their real tmux.
import { instanceAt, instanceFor, isInstancePath, tmuxVariable } from "../mux/instance.ts";
import { attempt } from "../os/failure.ts";
import { basename, dirname, isExecutable, which } from "../os/paths.ts";
import { ownExecutables } from "../os/processes.ts";
import { findRealTmux, isShim } from "../tmux/routing.ts";
import { Unreachable } from "../wezterm/cli.ts";
import { discoverSocket, isListening } from "../wezterm/sockets.ts";
import { type Address, type Backend, type Client, Gone } from "./client.ts";
import { TmuxClient } from "./on-tmux.ts";
import { WezTermClient } from "./on-wezterm.ts";

/** Desktop programs start their servers with a PATH that lacks these. */
const USUAL_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"];

const ADVICE: Record<Backend | "either", string> = {
  wezterm: "no running WezTerm was found; start it, or set WEZTERM_UNIX_SOCKET to its socket",
  tmux: "no running tmux server was found; start one with: tmux new-session -d",
  either: "no running WezTerm or tmux was found; start one of them, or set WEZTERM_UNIX_SOCKET to WezTerm's socket",
};

async function namedWezTerm(): Promise<Client | undefined> {
  const path = tmuxVariable()?.path ?? Deno.env.get("CLAUDE_WEZ_INSTANCE") ?? "";
  const launched = isInstancePath(path) ? attempt(() => instanceAt(path)) : undefined;
  const socket = launched?.socket ?? Deno.env.get("WEZTERM_UNIX_SOCKET");
  if (!socket || !await isListening(socket)) return undefined;
  return new WezTermClient(launched ?? instanceFor(socket), true);
}

async function runningWezTerm(): Promise<Client | undefined> {
  const socket = await discoverSocket();
  return socket === undefined ? undefined : new WezTermClient(instanceFor(socket), false);
}

export function findTmux(): string | undefined {
  return findRealTmux() ??
    ownExecutables().find((path) => basename(path) === "tmux" && isExecutable(path) && !isShim(path)) ??
    which("tmux", (path) => !isShim(path), USUAL_FOLDERS);
}

async function tmuxAt(socket: string | undefined): Promise<Client | undefined> {
  if (!socket || isInstancePath(socket) || !await isListening(socket)) return undefined;
  const program = findTmux();
  return program === undefined ? undefined : await TmuxClient.at(program, socket);
}

const SEARCH: [Backend, () => Promise<Client | undefined>][] = [
  ["tmux", () => tmuxAt(tmuxVariable()?.path)],
  ["wezterm", namedWezTerm],
  ["wezterm", runningWezTerm],
  ["tmux", () => tmuxAt(`${Deno.env.get("TMUX_TMPDIR") || "/tmp"}/tmux-${Deno.uid()}/default`)],
];

export async function connect(only?: Backend): Promise<Client> {
  for (const [backend, find] of SEARCH) {
    const client = (only ?? backend) === backend && await find();
    if (client) return client;
  }
  throw new Gone(ADVICE[only ?? "either"]);
}

/** The very run of a terminal that an address came from. In any later one, its pane ids would mean other panes. */
export async function reconnect(address: Address): Promise<Client> {
  if (address.backend === "tmux") {
    const program = isExecutable(address.program) ? address.program : findRealTmux() ?? address.program;
    const client = await TmuxClient.at(program, address.socket);
    if (client?.address.server === address.server) return client;
    throw new Gone(`the tmux server at ${address.socket} has ended`);
  }
  if (address.program) Deno.env.set("WEZTERM_EXECUTABLE_DIR", dirname(address.program));
  try {
    return new WezTermClient(instanceAt(address.instance), false);
  } catch (error) {
    throw error instanceof Unreachable ? new Gone(`the WezTerm at ${address.socket} has ended`) : error;
  }
}
