import { serve } from "../mcp/server.ts";
import { SHELL_TYPES } from "../mcp/tracking/shell.ts";
import type { Client } from "../os/client.ts";
import { parseArguments, usageFailure } from "./arguments.ts";
import { SERVE_MCP } from "./usage/basics.ts";

function oneOf<T extends string>(flag: string, value: string | undefined, choices: readonly T[]): T | undefined {
  if (value === undefined || choices.includes(value as T)) return value as T | undefined;
  throw usageFailure(`--${flag} must be one of ${choices.join(", ")}, not '${value}'`, SERVE_MCP);
}

export async function serveMcp(client: Client, args: string[]): Promise<number> {
  const { flags } = parseArguments(args, SERVE_MCP);
  const pipes = { stdin: Deno.stdin, stdout: 1, stderr: 2 };
  await serve(client, pipes, {
    readOnly: flags["read-only"],
    backend: oneOf("backend", flags.backend, SERVE_MCP.flags.backend.choices),
    shellType: oneOf("shell-type", flags["shell-type"], SHELL_TYPES),
    registry: flags.registry,
  });
  return 0;
}
