// The usage of the subcommands that show the user who wants what.
import { LIST } from "./relay.ts";
import type { Usage } from "./usage.ts";

export const INBOX = {
  command: "claude-wez inbox",
  summary: "shows which agents need you, and for what, in a live list",
  details:
    "Arrows, j, k and digits choose an agent, a answers it, Enter goes there, ? lists the keys, and q leaves.\n" +
    "Into a pipe, it prints the list once.",
  flags: { json: { about: "print the list once, as JSON" }, registry: LIST.flags.registry },
} as const satisfies Usage;

export const LUA = {
  command: "claude-wez lua",
  summary: "prints the WezTerm module that adds keys, a count and notifications for the agents",
  flags: { install: { about: "write it where WezTerm finds it, and print the line to add to wezterm.lua" } },
} as const satisfies Usage;
