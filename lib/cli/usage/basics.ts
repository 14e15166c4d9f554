// The usage of the subcommands that have no subcommands of their own.
import type { Usage } from "./usage.ts";

export const COMPLETING_SHELLS = ["bash", "zsh", "fish"] as const;

export const SETUP = {
  command: "claude-wez setup",
  summary: "offers WezTerm's module, the skill, the MCP server and completions",
  details:
    "It shows each change, and asks. It grants no permission, and never edits wezterm.lua or a shell's start-up\n" +
    "file. With no terminal and no --yes, it only lists.",
  flags: {
    yes: { about: "make every change without asking", short: "y" },
    undo: { about: "remove what setup has added" },
  },
} as const satisfies Usage;

export const EXEC = {
  command: "claude-wez exec",
  operands: "-- COMMAND [ARGS...]",
  summary: "runs any program with this tmux first on its PATH",
  details:
    "Its tmux calls then act on WezTerm's windows, tabs and panes. Inside real tmux, or outside WezTerm, the program\n" +
    "runs as it is.",
  flags: {},
} as const satisfies Usage;

export const SHELLENV = {
  command: "claude-wez shellenv",
  operands: "[bash|zsh|fish]",
  choices: COMPLETING_SHELLS,
  summary: "prints the commands that put a whole shell under this tmux",
  details: `Add one of these at the end of its start-up file:
  eval "$(claude-wez shellenv)"        bash and zsh
  claude-wez shellenv fish | source    fish
Outside WezTerm, and inside real tmux, it prints nothing.`,
  flags: {},
} as const satisfies Usage;

export const TMUX = {
  command: "claude-wez tmux",
  operands: "ARGS...",
  summary: "makes one call to this tmux",
  flags: {},
} as const satisfies Usage;

export const RESTORE = {
  command: "claude-wez restore",
  operands: "[N | TITLE]",
  summary: "brings back the agents of a WezTerm that has ended, each with its conversation",
  details:
    "N is a workspace's number from --list, and TITLE is one agent's. With neither, the WezTerm that ended last is\n" +
    "restored. No prompt is sent again, and a conversation that is open already is left alone. An agent that can't be\n" +
    "started as it was is held. The exit status is then 1, as it is if a folder, a program or a transcript has gone.",
  flags: {
    "dry-run": { about: "show the commands, and open nothing" },
    "list": { about: "show the saved workspaces, and the last twenty agents that ended" },
  },
} as const satisfies Usage;

export const SERVE_MCP = {
  command: "claude-wez serve-mcp",
  summary: "serves the terminal's panes to an MCP client, on stdio",
  details: "The client can read every pane, and run any command as you.\n" +
    "Add it with: claude mcp add --scope user claude-wez -- claude-wez serve-mcp",
  flags: {
    "read-only": { about: "offer only the tools that change nothing" },
    "backend": {
      value: "CHOICE",
      choices: ["wezterm", "tmux"],
      about: "the terminal to use; by default the one that the environment names, else WezTerm, else tmux",
    },
    "shell-type": {
      value: "CHOICE",
      choices: ["bash", "zsh", "fish"],
      short: "s",
      about: "the language of a login shell that isn't recognised by its name",
    },
    "registry": { value: "FILE", about: "the agents.toml for the relay's tools" },
  },
} as const satisfies Usage;

export const CHECKUP = {
  command: "claude-wez checkup",
  summary: "says what is set up, what is wrong, and how to fix it",
  details:
    "It looks at WezTerm, the server, Claude Code and its settings, PATH, the state folder, config.toml, agents.toml,\n" +
    "wezterm.lua, and the tmux calls that were not supported. The exit status is 1 for a problem, but not for a note.",
  flags: { json: { about: "print the findings as JSON" } },
} as const satisfies Usage;

export const COMPLETIONS = {
  command: "claude-wez completions",
  operands: "bash|zsh|fish",
  choices: COMPLETING_SHELLS,
  summary: "prints the script that lets a shell complete these commands",
  details: `Add one of these to its start-up file:
  eval "$(claude-wez completions bash)"   bash
  eval "$(claude-wez completions zsh)"    zsh, after compinit
  claude-wez completions fish | source    fish`,
  flags: {},
} as const satisfies Usage;

const ABOUT_LINK =
  "It answers calls that are meant for WezTerm, and hands every other call to the real tmux. A tmux that isn't\n" +
  "ours is never touched.";

export const LINK = {
  command: "claude-wez link",
  summary: "adds a tmux to the folder that holds claude-wez",
  details: ABOUT_LINK,
  flags: {},
} as const satisfies Usage;

export const UNLINK = {
  command: "claude-wez unlink",
  summary: "removes the tmux that link added",
  details: ABOUT_LINK,
  flags: {},
} as const satisfies Usage;
