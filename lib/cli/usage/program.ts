import { CHECKUP, COMPLETIONS, EXEC, LINK, RESTORE, SERVE_MCP, SETUP, SHELLENV, TMUX, UNLINK } from "./basics.ts";
import { INBOX, LUA } from "./inbox.ts";
import { RELAY } from "./relay.ts";
import type { Usage } from "./usage.ts";

export const PROGRAM: Usage = {
  command: "claude-wez",
  operands: "[SUBCOMMAND] [ARGS...]",
  summary: "starts Claude Code with its teammates in WezTerm's own panes, or runs one of these",
  details: "Any other arguments are Claude Code's. After --, they all are: claude-wez -- --help",
  flags: { version: { about: "print the version" } },
  subcommands: [SETUP, EXEC, SHELLENV, TMUX, INBOX, LUA, RESTORE, RELAY, SERVE_MCP, CHECKUP, COMPLETIONS, LINK, UNLINK],
};
