// `claude-wez [ARGS…]`: becomes Claude Code, with its teammates in panes.
import type { Client } from "../os/client.ts";
import { exec } from "../os/exec.ts";
import { Failure } from "../os/failure.ts";
import { chosenTeammateMode, findClaude, HOW_TO_GET_CLAUDE } from "./claude.ts";
import { readConfig } from "./config.ts";
import { prepare } from "./exec.ts";

/** Claude Code's subcommands start no team, and some refuse a flag in front of them. */
const CLAUDE_SUBCOMMANDS =
  ("accept-program agents attach auth auto-mode config doctor gateway import install kill logs mcp " +
    "migrate-installer plugin plugins purge remote-control respawn rm setup-token stop ultrareview update upgrade")
    .split(" ");

export async function launch(client: Client, args: string[]): Promise<number> {
  const claude = findClaude(client.env);
  if (!claude) throw new Failure(`can't find claude on PATH; ${HOW_TO_GET_CLAUDE}`, 127);
  const { config, faults } = readConfig(client.env);
  for (const fault of faults) client.streams.err(`claude-wez: ${fault}\n`);
  const { env, hasPanes } = await prepare(client, "claude", config.team);
  const lead = hasPanes ? { CLAUDE_WEZ_LEAD: `${client.pid}` } : {};
  const needsMode = hasPanes && !CLAUDE_SUBCOMMANDS.includes(args[0]) && !chosenTeammateMode(client, args);
  return exec(claude, ["claude", ...needsMode ? ["--teammate-mode", "tmux"] : [], ...args], { ...env, ...lead });
}
