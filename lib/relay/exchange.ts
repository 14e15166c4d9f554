// A request and its reply.
import { USER } from "../agents/entry.ts";
import { showsWork } from "../agents/judge.ts";
import type { AgentList } from "../agents/list.ts";
import type { AgentRecord } from "../agents/record.ts";
import { reconnect } from "../connection/connect.ts";
import type { Connection } from "../connection/connection.ts";
import { encode } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { directoryOf } from "../os/processes.ts";
import { tooLarge } from "../os/streams.ts";
import { clock, poll, sleep } from "../os/wait.ts";
import { type Survey, survey } from "./caller.ts";
import { deliver, undelivered } from "./deliver.ts";
import { MAX_INLINE } from "./envelope.ts";
import { AgentGone, Follower, type Waiting } from "./follow.ts";
import {
  bodyOf,
  markMessage,
  MAX_MESSAGE,
  type Message,
  readThread,
  storeReply,
  storeRequest,
  tryWaitLock,
} from "./log.ts";
import { type Chooser, findAgent, findKind } from "./names.ts";
import { deliverReplies, putInOutbox, takeAnswers } from "./outbox.ts";
import { readAgent } from "./read.ts";

/** Seconds to wait for an agent to be ready, and for that and its reply together. */
export const DELIVERY_TIMEOUT = 60;
export const REPLY_TIMEOUT = 600;

/** Milliseconds that a receiver may be idle before we stop expecting its reply. It gets longer to start than to go on. */
const IDLE_AFTER_WORK = 4000;
const IDLE_BEFORE_WORK = 10_000;
/** The pause after a last look has found the receiver not ready after all. */
const RETRY_PAUSE = 200;
/** How long a sender that waits gets to take its reply. */
const TAKING_TIMEOUT = 5000;

export interface Request extends Waiting {
  body: string;
  /** Agents' names or panes. With none, the nearest other agent. */
  to: string[];
  /** Whether to wait for the replies, which are then not typed into the sender's pane. */
  wait: boolean;
  /** Whether to type just the body, as if the user had. */
  isPlain?: boolean;
  choose?: Chooser;
  /** Told when the request has been typed to a receiver. */
  delivered?: (request: Message) => void;
}

/** How it went with one receiver. A wait that has neither a reply nor a failure ran out of time. */
export interface Outcome {
  request: Message;
  reply?: Message;
  failure?: Failure;
}

class Unanswered extends Failure {}

function checkBody(body: string): void {
  if (body.trim() === "") throw new Failure("the message is empty");
  if (!body.isWellFormed()) throw new Failure("the message is not UTF-8 text; convert it, or send the file's path");
  if (encode(body).length > MAX_MESSAGE) throw tooLarge("the message", MAX_MESSAGE);
}

/** Such a message is taken for the user's own word, so it is the user's alone to send. */
function checkPlain(body: string, { caller }: Survey): void {
  if (caller !== USER) {
    throw new Failure("an agent can't send a plain message, which would pass for the user's; leave --plain out");
  }
  if (body.trimStart().startsWith("!")) {
    throw new Failure("a plain message can't start with !, which would run it as a shell command");
  }
  if (encode(body).length > MAX_INLINE) {
    throw new Failure(`a plain message can be up to ${MAX_INLINE / 1024} KB; leave --plain out`);
  }
}

/** Types a request once its receiver is ready. */
async function deliverRequest(follower: Follower, request: Message): Promise<void> {
  const { list, agent: { kind, pid } } = follower;
  const isSameProcess = (now: number | undefined): void => {
    if (now !== undefined && now !== pid) throw new AgentGone(`${follower.who} has gone: it has exited`);
  };
  while (true) {
    await follower.until(() => follower.agent.state === "ready");
    const reason = await deliver(list.connection, request, findKind(list, kind), isSameProcess);
    if (reason === undefined) return;
    if (clock() >= follower.deadline) {
      throw new Failure(`${kind} in ${request.to.pane} ${reason}, so nothing was typed`);
    }
    await sleep(RETRY_PAUSE, follower.waiting.signal);
  }
}

/** Undefined at the deadline. Fails as soon as no reply can be expected. */
async function awaitReply(follower: Follower, request: Message): Promise<Message | undefined> {
  const { list, who } = follower;
  const { env } = list.connection.client;
  const storedReply = (): Message | undefined => readThread(env, request.id)[1];
  const canTell = showsWork(findKind(list, request.to.name));
  let idleSince: number | undefined;
  let hasWorked = false;
  const checkAtWork = (): undefined => {
    const { status, state, rule } = follower.agent;
    hasWorked ||= status === "working" || status === "asking";
    // An interrupted Claude Code puts the prompt back in its box, as a draft.
    idleSince = canTell && (state === "ready" || rule === "draft") ? idleSince ?? clock() : undefined;
    if (idleSince === undefined || clock() - idleSince < (hasWorked ? IDLE_AFTER_WORK : IDLE_BEFORE_WORK)) return;
    throw new Unanswered(`${who} has gone idle without replying to ${request.id}. A later reply is delivered as usual`);
  };
  try {
    return await follower.until(() => storedReply() ?? checkAtWork());
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // A command such as /compact has no answer.
    if (error instanceof Unanswered && request.isPlain) {
      const isCommand = bodyOf(request).trimStart().startsWith("/");
      if (isCommand || !follower.agent.hasTurns) {
        return storeReply(
          env,
          request,
          isCommand ? "" : (await readAgent(list, follower.agent, follower.waiting.notice)).text,
        );
      }
    }
    const trouble = error instanceof AgentGone ? `${error.message}, without replying to ${request.id}` : error.message;
    throw new Failure(trouble + await follower.screenNote());
  }
}

async function sendTo(list: AgentList, seen: Survey, receiver: AgentRecord, asked: Request): Promise<Outcome> {
  const { address, client: { env } } = list.connection;
  const sender = seen.agents.find(({ pane }) => pane === seen.own?.id);
  const request = storeRequest(env, {
    from: { name: seen.caller, pane: seen.own?.id, title: sender?.title },
    to: { name: receiver.kind, pane: receiver.pane, title: receiver.title },
    route: {
      address,
      receiver: receiver.hasTurns && (address.backend === "wezterm" || asked.wait) ? receiver.pid : undefined,
      sender: sender && findKind(list, sender.kind).entry,
      process: sender && { pid: sender.pid, directory: directoryOf(sender.pid) },
    },
    isPlain: asked.isPlain,
  }, asked.body);
  putInOutbox(list.connection, request);
  using _waiting = asked.wait ? tryWaitLock(env, request.id) : undefined;
  using follower = new Follower(list, receiver, asked.wait ? asked : { ...asked, notice: undefined });
  try {
    await deliverRequest(follower, request).catch((error) => Promise.reject(undelivered(request, error)));
    asked.delivered?.(request);
    const reply = asked.wait ? await awaitReply(follower, request) : undefined;
    if (reply) markMessage(reply, "delivered");
    return { request, reply };
  } catch (error) {
    if (error instanceof Failure) return { request, failure: error };
    throw error;
  }
}

/** Each receiver gets a request of its own, all at once. If any name is wrong, nothing is sent. */
export async function send(list: AgentList, request: Request): Promise<Outcome[]> {
  checkBody(request.body);
  const seen = await survey(list);
  if (request.isPlain) checkPlain(request.body, seen);
  list.onOwnUpdate = (update) => takeAnswers(list.connection, update);
  const receivers = new Set<AgentRecord>();
  for (const name of request.to.length > 0 ? request.to : [undefined]) {
    receivers.add(await findAgent(list, seen, name, request.choose));
  }
  if (seen.own === undefined && seen.caller !== USER && !request.wait) {
    request.notice?.("your pane is unknown, so a reply can't be typed to you; read it with claude-wez relay log ID");
  }
  return await Promise.all([...receivers].map((receiver) => sendTo(list, seen, receiver, request)));
}

/** The names in the values of `--to`, each of which may hold several, with commas between them. */
export function splitNames(values: string[]): string[] {
  return values.flatMap((value) => value.split(",")).map((name) => name.trim());
}

function outcomeOf({ id, status, to }: Message, isQueued: boolean): string {
  if (status === "delivered") return `Delivered to ${to.name}.`;
  return isQueued
    ? `Queued for ${to.name}, which gets it once it is ready.`
    : `Kept for ${to.name} to read: claude-wez relay log ${id}`;
}

/**
 * Routed by the id alone. A reply to a sender that is no agent stays in the log, since its pane holds a shell. WezTerm's
 * server delivers one whose asker is not ready, however long that takes.
 */
export async function reply(
  client: Client,
  id: string,
  body: string,
  waiting: Waiting,
): Promise<{ status: Message["status"]; text: string }> {
  const { env } = client;
  const [request] = readThread(env, id);
  checkBody(body);
  const stored = storeReply(env, request, body);
  const latest = (): Message => readThread(env, id).find(({ bodyPath }) => bodyPath === stored.bodyPath)!;
  // A sender that waits takes the reply before it lets go of this lock.
  (await poll(() => tryWaitLock(env, id), { timeout: TAKING_TIMEOUT }))?.[Symbol.dispose]();
  const { address, sender } = request.route!;
  if (sender && latest().status === "stored") {
    const connection = await reconnect(client, address).catch((error) => Promise.reject(undelivered(stored, error)));
    putInOutbox(connection, request);
    await awaitDelivery(connection, latest, waiting);
  }
  const message = latest();
  if (message.status === "failed") throw undelivered(message, new Failure(message.reason!));
  return { status: message.status, text: outcomeOf(message, sender !== undefined) };
}

/** Delivers a reply if its asker is ready. Only real tmux has no server to go on trying, so there this waits. */
async function awaitDelivery(
  connection: Connection,
  latest: () => Message,
  { timeout, signal }: Waiting,
): Promise<void> {
  const isTmux = connection.address.backend === "tmux";
  // Any request about the agents starts the server, and has it look at the outbox.
  if (!isTmux) await connection.run("--agents", JSON.stringify({ registry: "none" }));
  const isSettled = async (): Promise<boolean> => {
    await deliverReplies(connection, []);
    return latest().status !== "stored";
  };
  await poll(isSettled, { timeout: isTmux ? timeout * 1000 : 0, interval: RETRY_PAUSE, signal });
  // The server may be typing it just now.
  (await poll(() => tryWaitLock(connection.client.env, latest().id), { timeout: DELIVERY_TIMEOUT * 1000, signal }))
    ?.[Symbol.dispose]();
  if (isTmux && latest().status === "stored") {
    const { to } = latest();
    throw undelivered(
      latest(),
      new Failure(`${to.name} in ${to.pane} was not ready within ${timeout} seconds, so nothing was typed`),
    );
  }
}
