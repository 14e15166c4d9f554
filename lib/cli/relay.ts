import { connect } from "../connection/connect.ts";
import { decode } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { Failure, systemReason } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { readInput } from "../os/streams.ts";
import type { Agent } from "../relay/agent.ts";
import { harmless, MAX_INLINE } from "../relay/envelope.ts";
import { DELIVERY_TIMEOUT, outcomeOf, reply, REPLY_TIMEOUT, send } from "../relay/exchange.ts";
import { bodyOf, KEPT_DAYS, MAX_MESSAGE, type Message } from "../relay/log.ts";
import { listAgents } from "../relay/observe.ts";
import { loadRegistry } from "../relay/registry.ts";
import { parseArguments, usageFailure } from "./arguments.ts";
import { canAsk, choose } from "./choose.ts";
import { printLog } from "./relay-log.ts";
import { installSkill, skillText } from "./relay-skill.ts";
import { json, table } from "./table.ts";

const HELP = `Usage: claude-wez relay list [--json]
       claude-wez relay send [--to NAME|%PANE] [--wait] [--timeout SECONDS] [--file FILE | - | TEXT...]
       claude-wez relay reply ID [--timeout SECONDS] [--file FILE | - | TEXT...]
       claude-wez relay log [ID] [--json]
       claude-wez relay skill [--install]

Messages between the AI agents in panes. Nothing is typed into a dialog, a shell or a half-written draft.

  list    each agent's pane, name, directory and state: ready, busy or asking
  send    waits until the agent is ready, types the message, and prints its id
  reply   answers the request with that id
  log     the messages of the last ${KEPT_DAYS} days, delivered or not
  skill   prints or installs the skill that teaches Claude Code and Codex all this

  --wait              block until the reply comes, and print only its body
  --timeout SECONDS   how long to wait (${DELIVERY_TIMEOUT}, or ${REPLY_TIMEOUT} with --wait)
  --registry FILE     the agents.toml to use (default ~/.config/claude-wez/agents.toml)

A message over ${MAX_INLINE / 1024} KB goes by file. The limit is ${
  MAX_MESSAGE / 2 ** 20
} MB. Put -- before text that starts with a dash.
`;

const COMMON = { registry: { type: "string" } } as const;
const AS_JSON = { ...COMMON, json: { type: "boolean" } } as const;
const SENDING = { ...COMMON, timeout: { type: "string" }, file: { type: "string" } } as const;

function agentsFrom({ env }: Client, path: string | undefined): Agent[] {
  const { agents, warnings } = loadRegistry(env, path);
  for (const warning of warnings) err(`claude-wez: ${warning}\n`);
  return agents;
}

function seconds(text: string | undefined, standard: number): number {
  if (text === undefined) return standard;
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text)) throw usageFailure(`--timeout needs a number of seconds, not '${text}'`, HELP);
  return Number(text);
}

async function readBody(client: Client, file: string | undefined, words: string[]): Promise<string> {
  if (file !== undefined && words.length > 0) throw usageFailure("give --file or text, not both", HELP);
  if (file === undefined && words.length === 0 && Deno.stdin.isTerminal()) throw usageFailure("no message given", HELP);
  const path = file ?? (words.length === 0 || words.join(" ") === "-" ? "-" : undefined);
  if (path === undefined) return words.join(" ");
  const bytes = await readInput(client, path, MAX_MESSAGE, "the message").catch((error) => {
    throw error instanceof Failure ? error : new Failure(`can't read ${path}: ${systemReason(error)}`);
  });
  return decode(bytes).replace(/^\ufeff/, "");
}

async function list(client: Client, args: string[]): Promise<void> {
  const { flags } = parseArguments(args, HELP, AS_JSON);
  const agents = agentsFrom(client, flags.registry);
  const all = await listAgents(await connect(client), agents);
  if (flags.json) return out(json(all));
  if (all.length === 0) return err("No other pane is running an agent.\n");
  const rows = all.map(({ pane, name, directory, state, reason }) => [
    pane,
    name,
    harmless(directory).replaceAll("\n", " "),
    state === "busy" && reason !== "is busy" ? `busy (${reason})` : state,
  ]);
  out(table([["PANE", "AGENT", "DIRECTORY", "STATE"], ...rows]));
}

async function sendRequest(client: Client, args: string[]): Promise<void> {
  const spec = { ...SENDING, to: { type: "string" }, wait: { type: "boolean" } } as const;
  const { flags, words } = parseArguments(args, HELP, spec, Infinity);
  const timeout = seconds(flags.timeout, flags.wait ? REPLY_TIMEOUT : DELIVERY_TIMEOUT);
  const agents = agentsFrom(client, flags.registry);
  const body = await readBody(client, flags.file, words);
  let isAnswered = false;
  const receive = (answer: Message): void => {
    const text = bodyOf(answer).replace(/(?<!\n)$/, "\n");
    out(Deno.stdout.isTerminal() ? harmless(text) : text);
    isAnswered = true;
  };
  const { id, to } = await send(await connect(client), agents, {
    body,
    to: flags.to,
    timeout,
    choose: canAsk() ? (lines) => choose(client.env, lines) : undefined,
    receive: flags.wait ? receive : undefined,
    delivered: ({ id }) => (flags.wait ? err : out)(`${id}\n`),
  });
  if (!flags.wait || isAnswered) return;
  throw new Failure(
    `${to.name} in ${to.pane} has the message, but gave no reply within ${timeout} seconds. ` +
      `A later reply is delivered as usual, and kept: claude-wez relay log ${id}`,
  );
}

async function sendReply(client: Client, args: string[]): Promise<void> {
  const { flags, words: [id, ...words] } = parseArguments(args, HELP, SENDING, Infinity);
  if (id === undefined) throw usageFailure("reply needs the id of a request", HELP);
  const timeout = seconds(flags.timeout, DELIVERY_TIMEOUT);
  const body = await readBody(client, flags.file, words);
  out(`${outcomeOf(await reply(client, id, body, { deadline: Date.now() + timeout * 1000 }))}\n`);
}

function log(client: Client, args: string[]): void {
  const { flags, words: [id] } = parseArguments(args, HELP, AS_JSON, 1);
  printLog(client.env, id, flags.json ?? false);
}

function skill(client: Client, args: string[]): void {
  const { flags } = parseArguments(args, HELP, { ...COMMON, install: { type: "boolean" } });
  out(flags.install ? installSkill(client.env).map((path) => `Installed ${path}\n`).join("") : skillText());
}

const SUBCOMMANDS = new Map<string, (client: Client, args: string[]) => void | Promise<void>>(
  Object.entries({ list, send: sendRequest, reply: sendReply, log, skill }),
);

export async function relay(client: Client, args: string[]): Promise<number> {
  // --registry may come before the subcommand too.
  const at = args[0] === "--registry" ? 2 : args[0]?.startsWith("--registry=") ? 1 : 0;
  const subcommand = SUBCOMMANDS.get(args[at]);
  if (!subcommand) {
    parseArguments(args.slice(0, at + 1), HELP, COMMON, 1);
    throw usageFailure(args[at] === undefined ? "relay needs a subcommand" : `unknown subcommand '${args[at]}'`, HELP);
  }
  await subcommand(client, args.toSpliced(at, 1));
  return 0;
}
