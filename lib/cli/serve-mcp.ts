import { serve } from "../mcp/server.ts";
import { SHELL_TYPES } from "../mcp/tracking/shell.ts";
import type { Client } from "../os/client.ts";
import { parseArguments, usageFailure } from "./arguments.ts";

const HELP =
  `Usage: claude-wez serve-mcp [--read-only] [--backend wezterm|tmux] [--shell-type bash|zsh|fish] [--registry FILE]

Serves the terminal's panes to an MCP client, on stdio. The client can read every pane, and run any command as you.

  --read-only        offer only the tools that change nothing
  --backend          the terminal to use; by default the one that the environment names, else WezTerm, else tmux
  -s, --shell-type   the language of a login shell that isn't recognised by its name
  --registry FILE    the agents.toml for the relay's tools

Add it with: claude mcp add --scope user claude-wez -- claude-wez serve-mcp
`;

function oneOf<T extends string>(flag: string, value: string | undefined, choices: readonly T[]): T | undefined {
  if (value === undefined || choices.includes(value as T)) return value as T | undefined;
  throw usageFailure(`--${flag} must be one of ${choices.join(", ")}, not '${value}'`, HELP);
}

export async function serveMcp(client: Client, args: string[]): Promise<number> {
  const { flags } = parseArguments(args, HELP, {
    "read-only": { type: "boolean" },
    "backend": { type: "string" },
    "shell-type": { type: "string", short: "s" },
    "registry": { type: "string" },
  });
  const pipes = { stdin: Deno.stdin, stdout: 1, stderr: 2 };
  await serve(client, pipes, {
    readOnly: flags["read-only"],
    backend: oneOf("backend", flags.backend, ["wezterm", "tmux"]),
    shellType: oneOf("shell-type", flags["shell-type"], SHELL_TYPES),
    registry: flags.registry,
  });
  return 0;
}
