import { listingOf } from "../agents/record.ts";
import { harmless } from "../agents/text.ts";
import { showInbox } from "../inbox/live.ts";
import { installSkill, skillText } from "../install/skill.ts";
import { jump, jumpBack } from "../marks/jump.ts";
import { decode } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { Failure, systemReason } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { signalNumber } from "../os/signals.ts";
import { readInput } from "../os/streams.ts";
import { othersIn, survey } from "../relay/caller.ts";
import { headerOf } from "../relay/envelope.ts";
import { DELIVERY_TIMEOUT, type Outcome, reply, REPLY_TIMEOUT, send, splitNames } from "../relay/exchange.ts";
import { type Goal, GOALS, WAIT_TIMEOUT, waitForAgent } from "../relay/follow.ts";
import { bodyOf, MAX_MESSAGE } from "../relay/log.ts";
import { findAnyAgent, nameAgent } from "../relay/names.ts";
import { readAgent } from "../relay/read.ts";
import { START_TIMEOUT, startAgent } from "../relay/start.ts";
import { stopAgents, stopReport } from "../relay/stop.ts";
import { parseArguments, printJson, usageFailure } from "./arguments.ts";
import { canAsk, choose } from "./choose.ts";
import { agentTable, NO_AGENTS, notice, openList, printChanges } from "./relay-list.ts";
import { printLog } from "./relay-log.ts";
import { JUMP, LIST, LOG, NAME, READ, RELAY, REPLY, SEND, SKILL, START, STOP, WAIT } from "./usage/relay.ts";
import type { Usage } from "./usage/usage.ts";

function seconds(usage: Usage, text: string | undefined, standard: number): number {
  if (text === undefined) return standard;
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text)) {
    throw usageFailure(`--timeout needs a number of seconds, not '${text}'`, usage);
  }
  return Number(text);
}

async function readBody(client: Client, usage: Usage, file: string | undefined, words: string[]): Promise<string> {
  if (file !== undefined && words.length > 0) throw usageFailure("give --file or text, not both", usage);
  if (file === undefined && words.length === 0 && Deno.stdin.isTerminal()) {
    throw usageFailure("no message given", usage);
  }
  const path = file ?? (words.length === 0 || words.join(" ") === "-" ? "-" : undefined);
  if (path === undefined) return words.join(" ");
  const bytes = await readInput(client, path, MAX_MESSAGE, "the message").catch((error) => {
    throw error instanceof Failure ? error : new Failure(`can't read ${path}: ${systemReason(error)}`);
  });
  return decode(bytes).replace(/^\ufeff/, "");
}

async function list(client: Client, args: string[]): Promise<void> {
  const { flags } = parseArguments(args, LIST);
  if (flags.json && flags.watch) throw usageFailure("give --json or --watch, not both", LIST);
  const agents = await openList(client, flags.registry);
  const watch = Deno.stdout.isTerminal() ? showInbox : printChanges;
  if (flags.watch) return await watch(agents, flags.explain ?? false);
  const others = othersIn(await survey(agents));
  if (flags.json) printJson(others.map(listingOf));
  else if (others.length === 0) err(`${NO_AGENTS}\n`);
  else out(agentTable(others, flags.explain ?? false));
}

async function goTo(client: Client, args: string[]): Promise<void> {
  const { flags, words: [name] } = parseArguments(args, JUMP, 1);
  if (flags.back && name !== undefined) throw usageFailure("give --back or a name, not both", JUMP);
  const agents = await openList(client, flags.registry);
  const pane = await (flags.back ? jumpBack(agents.connection) : jump(agents, name));
  out(`${flags.tty ? pane.tty : pane.id}\n`);
}

async function name(client: Client, args: string[]): Promise<void> {
  const { flags, words } = parseArguments(args, NAME, 2);
  const pane = words[0]?.startsWith("%") ? words.shift() : undefined;
  if (words.length !== 1) throw usageFailure("name needs one nickname, which may follow a pane such as %3", NAME);
  await nameAgent(await openList(client, flags.registry), pane, words[0]);
}

async function start(client: Client, args: string[]): Promise<void> {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const { flags, words: [kind] } = parseArguments(args.slice(0, end), START, 1);
  if (kind === undefined) throw usageFailure("start needs a kind of agent, such as codex", START);
  const timeout = seconds(START, flags.timeout, START_TIMEOUT);
  // An interrupted start has a pane to put in order before this process ends.
  const interruption = new AbortController();
  for (const name of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    Deno.addSignalListener(name, () => interruption.abort(new Failure("interrupted", 128 + signalNumber(name))));
  }
  const request = {
    kind,
    nickname: flags.name,
    directory: flags.cwd,
    inTab: flags.tab,
    args: args.slice(end + 1),
    timeout,
    notice,
    signal: interruption.signal,
  };
  out(`${await startAgent(await openList(client, flags.registry), request)}\n`);
}

function goalOf(text: string): Goal {
  const goal = GOALS.find((each) => each === text);
  if (goal === undefined) throw usageFailure(`--until takes ${GOALS.join(", ")}, not '${text}'`, WAIT);
  return goal;
}

async function wait(client: Client, args: string[]): Promise<void> {
  const { flags, words: [name] } = parseArguments(args, WAIT, 1);
  if (name === undefined) throw usageFailure("wait needs an agent's name", WAIT);
  const until = splitNames(flags.until ?? ["ready"]).map(goalOf);
  const timeout = seconds(WAIT, flags.timeout, WAIT_TIMEOUT);
  const { state } = await waitForAgent(await openList(client, flags.registry), name, until, { timeout, notice });
  out(`${state}\n`);
}

async function stop(client: Client, args: string[]): Promise<void> {
  const { flags, words } = parseArguments(args, STOP, Infinity);
  if (words.length === 0 && !flags.orphans) throw usageFailure("stop needs agents' names, or --orphans", STOP);
  const stopped = await stopAgents(await openList(client, flags.registry), splitNames(words), flags.orphans ?? false);
  for (const found of stopped) out(`${stopReport(found)}\n`);
  if (stopped.length === 0) err("No teammate has lost its lead.\n");
}

/** An agent's text is printed as it is, but never so that it could drive a terminal. */
function printText(text: string): void {
  const ended = text.replace(/(?<=[^\n])$/, "\n");
  out(Deno.stdout.isTerminal() ? harmless(ended) : ended);
}

async function read(client: Client, args: string[]): Promise<void> {
  const { flags, words: [name] } = parseArguments(args, READ, 1);
  if (name === undefined) throw usageFailure("read needs an agent's name", READ);
  const list = await openList(client, flags.registry);
  printText((await readAgent(list, await findAnyAgent(list, name), notice)).text);
}

/** Each of several replies says whose it is. */
function headingOf({ request, reply }: Outcome): string {
  return `## ${request.to.title}\n${request.isPlain ? "" : `${headerOf(reply!)}\n`}`;
}

function asJson({ request: { id, to }, reply }: Outcome, error: string | undefined): object {
  return {
    id,
    title: to.title,
    kind: to.name,
    pane: to.pane,
    reply: reply ? bodyOf(reply) : null,
    error: error ?? null,
  };
}

function lateness({ request: { id, to } }: Outcome, timeout: number): string {
  return `${to.name} in ${to.pane} has the message, but gave no reply within ${timeout} seconds. ` +
    `A later reply is delivered as usual, and kept: claude-wez relay log ${id}`;
}

async function sendRequest(client: Client, args: string[]): Promise<void> {
  const { flags, words } = parseArguments(args, SEND, Infinity);
  const wait = flags.wait ?? false;
  const timeout = seconds(SEND, flags.timeout, wait ? REPLY_TIMEOUT : DELIVERY_TIMEOUT);
  const body = await readBody(client, SEND, flags.file, words);
  const to = splitNames(flags.to ?? []);
  const outcomes = await send(await openList(client, flags.registry), {
    body,
    to,
    wait,
    isPlain: flags.plain,
    timeout,
    choose: canAsk() ? (lines) => choose(client.env, lines) : undefined,
    delivered: wait ? ({ id }) => err(`${id}\n`) : undefined,
    notice,
  });
  const problemOf = (outcome: Outcome): string | undefined =>
    outcome.failure?.message ?? (wait && !outcome.reply ? lateness(outcome, timeout) : undefined);
  if (flags.json) printJson(outcomes.map((outcome) => asJson(outcome, problemOf(outcome))));
  for (const outcome of flags.json ? [] : outcomes.filter((each) => !problemOf(each))) {
    if (outcome.reply) printText((to.length > 1 ? headingOf(outcome) : "") + bodyOf(outcome.reply));
    else out(`${outcome.request.id}\n`);
  }
  const problems = outcomes.flatMap((outcome) => problemOf(outcome) ?? []);
  if (problems.length > 0) throw new Failure(problems.join("\nclaude-wez: "));
}

async function sendReply(client: Client, args: string[]): Promise<void> {
  const { flags, words: [id, ...words] } = parseArguments(args, REPLY, Infinity);
  if (id === undefined) throw usageFailure("reply needs the id of a request", REPLY);
  const timeout = seconds(REPLY, flags.timeout, DELIVERY_TIMEOUT);
  const body = await readBody(client, REPLY, flags.file, words);
  out(`${(await reply(client, id, body, { timeout })).text}\n`);
}

function log(client: Client, args: string[]): void {
  const { flags, words: [id] } = parseArguments(args, LOG, 1);
  printLog(client.env, id, flags.json ?? false);
}

function skill(client: Client, args: string[]): void {
  const { flags } = parseArguments(args, SKILL);
  out(flags.install ? installSkill(client.env).map((path) => `Installed ${path}\n`).join("") : skillText());
}

const SUBCOMMANDS = new Map<string, (client: Client, args: string[]) => void | Promise<void>>(
  Object.entries({ list, jump: goTo, name, start, wait, stop, send: sendRequest, reply: sendReply, read, log, skill }),
);

export async function relay(client: Client, args: string[]): Promise<number> {
  // --registry may come before the subcommand too.
  const at = args[0] === "--registry" ? 2 : args[0]?.startsWith("--registry=") ? 1 : 0;
  const subcommand = SUBCOMMANDS.get(args[at]);
  if (!subcommand) {
    parseArguments(args.slice(0, at + 1), RELAY, 1);
    throw usageFailure(args[at] === undefined ? "relay needs a subcommand" : `unknown subcommand '${args[at]}'`, RELAY);
  }
  await subcommand(client, args.toSpliced(at, 1));
  return 0;
}
