// The usage of `claude-wez relay` and its subcommands.
import { MAX_INLINE } from "../../relay/envelope.ts";
import { DELIVERY_TIMEOUT, REPLY_TIMEOUT } from "../../relay/exchange.ts";
import { GOALS, WAIT_TIMEOUT } from "../../relay/follow.ts";
import { KEPT_DAYS, MAX_MESSAGE } from "../../relay/log.ts";
import { START_TIMEOUT } from "../../relay/start.ts";
import type { Flag, Usage } from "./usage.ts";

const registry = { value: "FILE", about: "the agents.toml to use (default ~/.config/claude-wez/agents.toml)" } as const;
const json = { about: "print JSON" } as const;
const file = { value: "FILE", about: "take the message from a file" } as const;

function timeout(standard: string | number): Flag & { value: string } {
  return { value: "SECONDS", about: `how long to wait (default ${standard})` };
}

const ABOUT_NAMES =
  "A NAME is a nickname, a kind of agent such as codex, a pane such as %3, or a title as the inbox shows it.";
const ABOUT_MESSAGES =
  `A message over ${MAX_INLINE / 1024} KB goes by file, and the limit is ${MAX_MESSAGE / 2 ** 20} MB. ` +
  "With - or no text, it is read from stdin.\nPut -- before text that starts with a dash.";

export const LIST = {
  command: "claude-wez relay list",
  summary: "lists each agent's pane, kind, directory, state (ready, busy or asking), time in that state, and nickname",
  flags: {
    json,
    watch: { about: "show the inbox; into a pipe, print the list at each change" },
    explain: { about: "name the rule that decided each state" },
    registry,
  },
} as const satisfies Usage;

export const JUMP = {
  command: "claude-wez relay jump",
  operands: "[NAME]",
  summary: "goes to an agent's pane, and prints it; by default, to the next agent that needs you",
  details: ABOUT_NAMES,
  flags: {
    back: { about: "return to where you were before the last jumps" },
    tty: { about: "print the pane's tty in place of its id" },
    registry,
  },
} as const satisfies Usage;

export const NAME = {
  command: "claude-wez relay name",
  operands: "[%PANE] NICKNAME",
  summary: "gives an agent a nickname; by default, the agent that runs the command",
  flags: { registry },
} as const satisfies Usage;

export const START = {
  command: "claude-wez relay start",
  operands: "KIND [-- ARGS...]",
  summary: "opens an agent beside you, waits until it is ready or has taken its task, and prints its pane",
  flags: {
    name: { value: "NICKNAME", about: "its nickname" },
    tab: { about: "open it in a tab of its own" },
    cwd: { value: "DIR", about: "the folder that it starts in (default yours)" },
    timeout: timeout(START_TIMEOUT),
    registry,
  },
} as const satisfies Usage;

export const WAIT = {
  command: "claude-wez relay wait",
  operands: "NAME",
  summary: "waits until an agent is ready, and prints its state",
  details: ABOUT_NAMES,
  flags: {
    until: { value: "STATE,...", choices: GOALS, multiple: true, about: `wait for any of ${GOALS.join(", ")}` },
    timeout: timeout(WAIT_TIMEOUT),
    registry,
  },
} as const satisfies Usage;

export const STOP = {
  command: "claude-wez relay stop",
  operands: "[NAME...]",
  summary: "closes agents that start opened; one that is idle first gets to exit by itself",
  details: ABOUT_NAMES,
  flags: { orphans: { about: "close the teammates whose lead has died" }, registry },
} as const satisfies Usage;

export const SEND = {
  command: "claude-wez relay send",
  operands: "[- | TEXT...]",
  summary: "waits until the agent is ready, types the message, and prints its id",
  details: `${ABOUT_NAMES}\n${ABOUT_MESSAGES}`,
  flags: {
    to: { value: "NAME,...", multiple: true, about: "who gets it; by default, the one other agent" },
    wait: { about: "block until the reply comes, and print only its body" },
    plain: { about: "type just the text, as you would yourself" },
    json: { about: "print each receiver's id, reply and error as JSON" },
    timeout: timeout(`${DELIVERY_TIMEOUT}, or ${REPLY_TIMEOUT} with --wait`),
    file,
    registry,
  },
} as const satisfies Usage;

export const REPLY = {
  command: "claude-wez relay reply",
  operands: "ID [- | TEXT...]",
  summary: "answers the request with that id",
  details: ABOUT_MESSAGES,
  flags: { timeout: timeout(DELIVERY_TIMEOUT), file },
} as const satisfies Usage;

export const READ = {
  command: "claude-wez relay read",
  operands: "NAME",
  summary: "prints an agent's last answer, whole; or its screen, if it keeps no transcript",
  details: ABOUT_NAMES,
  flags: { registry },
} as const satisfies Usage;

export const LOG = {
  command: "claude-wez relay log",
  operands: "[ID]",
  summary: `shows the messages of the last ${KEPT_DAYS} days, delivered or not`,
  flags: { json },
} as const satisfies Usage;

export const SKILL = {
  command: "claude-wez relay skill",
  summary: "prints the skill that teaches Claude Code and Codex all this",
  flags: { install: { about: "install it for both" } },
} as const satisfies Usage;

export const RELAY = {
  command: "claude-wez relay",
  summary: "finds the AI agents in panes, and carries messages between them",
  details: "Nothing is typed into a dialog, a shell or a half-written draft.",
  flags: { registry },
  subcommands: [LIST, JUMP, NAME, START, WAIT, STOP, SEND, REPLY, READ, LOG, SKILL],
} as const satisfies Usage;
