// The program, when it is claude-wez. Anything that isn't one of its own subcommands is Claude Code's.
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { VERSION } from "../version.ts";

type Subcommand = (client: Client, args: string[]) => number | Promise<number>;

const SUBCOMMANDS = new Map<string, () => Promise<Subcommand>>([
  ["exec", async () => (await import("./exec.ts")).execCommand],
  ["shellenv", async () => (await import("./shellenv.ts")).shellenv],
  ["relay", async () => (await import("./relay.ts")).relay],
  ["serve-mcp", async () => (await import("./serve-mcp.ts")).serveMcp],
  ["checkup", async () => (await import("./checkup.ts")).checkup],
  ["--server", async () => (await import("./server.ts")).runServer],
  ["link", async () => (await import("./link.ts")).link],
  ["unlink", async () => (await import("./link.ts")).unlink],
]);

const HELP =
  `claude-wez ${VERSION}: Claude Code's agent teams, and anything else that drives tmux, in WezTerm's own panes

Usage:
  claude-wez [ARGS...]             Claude Code, with teammates in WezTerm panes
  claude-wez -- ARGS...            the same, passing every argument on (claude-wez -- --help)
  claude-wez exec -- COMMAND...    any program, with this tmux first on its PATH
  claude-wez shellenv [SHELL]      the same environment, for eval in bash, zsh or fish
  claude-wez tmux ARGS...          this tmux, under this name
  claude-wez relay list|jump|name|start|wait|stop|send|reply|log|skill
                                   the AI agents in panes, and messages between them
  claude-wez serve-mcp             an MCP server for the panes, on stdio
  claude-wez checkup [--json]      what is set up, what is wrong, and how to mend it
  claude-wez link|unlink           add or remove the tmux hardlink beside the program
  claude-wez --help|--version

Each subcommand has its own --help.
`;

export async function runProgram(client: Client, args: string[]): Promise<number> {
  try {
    if (args[0] === "--help" || args[0] === "-h" || args[0] === "--version") {
      out(args[0] === "--version" ? `claude-wez ${VERSION}\n` : HELP);
      return 0;
    }
    const load = SUBCOMMANDS.get(args[0]);
    if (load) return await (await load())(client, args.slice(1));
    return await (await import("./launch.ts")).launch(client, args[0] === "--" ? args.slice(1) : args);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    err(`claude-wez: ${error.message}\n`);
    return error.status;
  }
}
