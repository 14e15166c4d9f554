// A request and its reply.
import { reconnect } from "../connection/connect.ts";
import type { Connection } from "../connection/connection.ts";
import { encode } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { directoryOf } from "../os/processes.ts";
import { tooLarge } from "../os/streams.ts";
import { clock, poll } from "../os/wait.ts";
import { type Agent, compileAgent } from "../agents/kind.ts";
import { deliver, type Patience } from "./deliver.ts";
import { USER } from "../agents/entry.ts";
import { AgentGone, Follower, LOOK_INTERVAL, type Notice } from "./follow.ts";
import { showsWork } from "../agents/judge.ts";
import { markMessage, MAX_MESSAGE, type Message, readThread, storeReply, storeRequest, tryWaitLock } from "./log.ts";
import { type Chooser, findAgent } from "./names.ts";
import { type Observation, observe } from "./observe.ts";
import { type Identified, type Survey, survey } from "./survey.ts";

/** Seconds to wait for an agent to be ready, and for that and its reply together. */
export const DELIVERY_TIMEOUT = 60;
export const REPLY_TIMEOUT = 600;

/** Milliseconds that a receiver may be idle before we stop expecting its reply. It gets longer to start than to go on. */
const IDLE_AFTER_WORK = 4000;
const IDLE_BEFORE_WORK = 10_000;

export interface Request {
  body: string;
  /** Agents' names or panes. With none, the nearest other agent. */
  to: string[];
  /** Whether to wait for the replies, which are then not typed into the sender's pane. */
  wait: boolean;
  /** In seconds. */
  timeout: number;
  signal?: AbortSignal;
  choose?: Chooser;
  /** Told when the request has been typed to a receiver. */
  delivered?: (request: Message) => void;
  /** Told when a receiver is held up by a dialog, or when no reply could reach the sender. */
  notice?: Notice;
}

/** How it went with one receiver. A wait that has neither a reply nor a failure ran out of time. */
export interface Outcome {
  request: Message;
  reply?: Message;
  failure?: Failure;
}

function checkBody(body: string): void {
  if (body.trim() === "") throw new Failure("the message is empty");
  if (!body.isWellFormed()) throw new Failure("the message is not UTF-8 text; convert it, or send the file's path");
  if (encode(body).length > MAX_MESSAGE) throw tooLarge("the message", MAX_MESSAGE);
}

/** Undefined at the deadline. Fails as soon as no reply can be expected. */
async function awaitReply(follower: Follower, request: Message, patience: Patience): Promise<Message | undefined> {
  const { env } = follower.connection.client;
  const storedReply = (): Message | undefined => readThread(env, request.id)[1];
  let nextLook = 0;
  let idleSince: number | undefined;
  let hasWorked = false;

  const findTrouble = async (): Promise<string | undefined> => {
    const now = await follower.look().catch((error) => error instanceof AgentGone ? error : Promise.reject(error));
    if (now instanceof AgentGone) return `${now.message}, without replying to ${request.id}`;
    hasWorked ||= now.working || now.state === "asking";
    // An interrupted Claude Code puts the prompt back in its box, as a draft.
    const isIdle = showsWork(follower.found.agent) && (now.state === "ready" || now.rule === "draft");
    idleSince = isIdle ? idleSince ?? clock() : undefined;
    if (idleSince === undefined || clock() - idleSince < (hasWorked ? IDLE_AFTER_WORK : IDLE_BEFORE_WORK)) return;
    return `${follower.who} has gone idle without replying to ${request.id}. A later reply is delivered as usual`;
  };

  return await poll(async () => {
    if (storedReply() || clock() < nextLook) return storedReply();
    const trouble = await findTrouble();
    nextLook = clock() + LOOK_INTERVAL;
    // An agent may reply and then exit, both since the last look.
    const reply = storedReply();
    if (trouble && !reply) throw new Failure(trouble + follower.screenNote);
    return reply;
  }, { timeout: patience.deadline - clock(), interval: 100, signal: patience.signal });
}

async function sendTo(connection: Connection, seen: Survey, receiver: Identified, asked: Request): Promise<Outcome> {
  const { body, wait, timeout, signal } = asked;
  const { env } = connection.client;
  const patience = { deadline: clock() + timeout * 1000, signal };
  const sender = seen.present.find(({ pane }) => pane.id === seen.own);
  const request = storeRequest(env, {
    from: { ...seen.caller, title: sender?.title },
    to: { name: receiver.agent.name, pane: receiver.pane.id, title: receiver.title },
    route: {
      address: connection.address,
      sender: sender?.agent.entry,
      process: sender && { pid: sender.process.pid, directory: directoryOf(sender.process.pid) },
    },
  }, body);
  using _waiting = wait ? tryWaitLock(env, request.id) : undefined;
  const follower = new Follower(connection, receiver, wait ? asked.notice : undefined);
  try {
    await deliver(() => connection, request, receiver.agent, patience, () => follower.look());
    asked.delivered?.(request);
    const reply = wait ? await awaitReply(follower, request, patience) : undefined;
    if (reply) markMessage(reply, "delivered");
    return { request, reply };
  } catch (error) {
    if (error instanceof Failure) return { request, failure: error };
    throw error;
  }
}

/** Each receiver gets a request of its own, all at once. If any name is wrong, nothing is sent. */
export async function send(connection: Connection, agents: Agent[], request: Request): Promise<Outcome[]> {
  checkBody(request.body);
  const seen = await survey(connection, agents);
  const receivers = new Map<string, Identified>();
  for (const name of request.to.length > 0 ? request.to : [undefined]) {
    const found = await findAgent(connection, agents, seen, name, request.choose);
    receivers.set(found.pane.id, found);
  }
  if (seen.own === undefined && seen.caller.name !== USER && !request.wait) {
    request.notice?.("your pane is unknown, so a reply can't be typed to you; read it with claude-wez relay log ID");
  }
  return await Promise.all([...receivers.values()].map((receiver) => sendTo(connection, seen, receiver, request)));
}

/** The names in the values of `--to`, each of which may hold several, with commas between them. */
export function splitNames(values: string[]): string[] {
  return values.flatMap((value) => value.split(",")).map((name) => name.trim());
}

export function outcomeOf({ id, status, to }: Message): string {
  return status === "delivered"
    ? `Delivered to ${to.name}.`
    : `Kept for ${to.name} to read: claude-wez relay log ${id}`;
}

/** The sender may have been restarted in its pane. An agent that has taken that pane for another project is not the sender. */
async function lookAtSender(
  connection: Connection,
  agent: Agent,
  { from: { pane }, route }: Message,
): Promise<Observation> {
  const now = await observe(connection, agent, pane!);
  const asker = route?.process;
  const isRestarted = asker !== undefined && now.pid !== undefined && now.pid !== asker.pid;
  if (isRestarted && directoryOf(now.pid!) !== asker.directory) {
    throw new Failure(`${agent.name} in ${pane} is not the one that asked, so nothing was typed`);
  }
  return now;
}

/** Routed by the id alone. A reply to a sender that is no agent stays in the log, since its pane holds a shell. */
export async function reply(client: Client, id: string, body: string, patience: Patience): Promise<Message> {
  const { env } = client;
  const [request] = readThread(env, id);
  checkBody(body);
  const { bodyPath } = storeReply(env, request, body);
  // A sender that waits takes the reply before it lets go of this lock.
  const free = await poll(() => tryWaitLock(env, id), { timeout: Math.max(2000, patience.deadline - clock()) });
  free?.[Symbol.dispose]();
  const message = readThread(env, id).find((each) => each.bodyPath === bodyPath)!;
  const { address, sender } = request.route!;
  if (free && sender && message.status !== "delivered") {
    const agent = compileAgent(sender, `the registry that ${id} was sent with: ${sender.name}`);
    const look = (connection: Connection): Promise<Observation> => lookAtSender(connection, agent, request);
    await deliver(() => reconnect(client, address), message, agent, patience, look);
  }
  return message;
}
