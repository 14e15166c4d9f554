// A request and its reply.
import { reconnect } from "../connection/connect.ts";
import type { Connection } from "../connection/connection.ts";
import { encode } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { tooLarge } from "../os/streams.ts";
import { poll } from "../os/wait.ts";
import { type Agent, compileAgent, USER } from "./agent.ts";
import { deliver, type Patience } from "./deliver.ts";
import { markMessage, MAX_MESSAGE, type Message, readThread, storeReply, storeRequest, tryWaitLock } from "./log.ts";
import { survey } from "./observe.ts";
import { type Chooser, findReceiver } from "./receiver.ts";

/** Seconds to wait for an agent to be ready, and for that and its reply together. */
export const DELIVERY_TIMEOUT = 60;
export const REPLY_TIMEOUT = 600;

export interface Request {
  body: string;
  /** An agent's name or a pane. Any other agent, if not given. */
  to?: string;
  /** In seconds. */
  timeout: number;
  signal?: AbortSignal;
  choose?: Chooser;
  /** Given the reply, for a sender that waits for it. The reply is then not typed into the sender's pane. */
  receive?: (reply: Message) => void;
  /** Told once the request has been typed. */
  delivered?: (request: Message) => void;
}

function checkBody(body: string): void {
  if (body.trim() === "") throw new Failure("the message is empty");
  if (!body.isWellFormed()) throw new Failure("the message is not UTF-8 text; convert it, or send the file's path");
  if (encode(body).length > MAX_MESSAGE) throw tooLarge("the message", MAX_MESSAGE);
}

export async function send(connection: Connection, agents: Agent[], request: Request): Promise<Message> {
  const { body, to, timeout, signal, choose, receive } = request;
  const { env } = connection.client;
  checkBody(body);
  const found = await survey(connection, agents);
  const receiver = await findReceiver(connection, agents, found, to, choose);
  const patience = { deadline: Date.now() + timeout * 1000, signal };
  const sender = found.present.find(({ pane }) => pane === found.own)?.agent;
  const message = storeRequest(env, {
    from: { name: sender?.name ?? USER, pane: found.own?.id },
    to: { name: receiver.agent.name, pane: receiver.pane.id },
    route: { address: connection.address, sender: sender?.entry },
  }, body);
  using _waiting = receive && tryWaitLock(env, message.id);
  await deliver(() => connection, message, receiver.agent, patience);
  request.delivered?.(message);
  if (!receive) return message;
  const left = { timeout: patience.deadline - Date.now(), interval: 100, signal };
  const reply = await poll(() => readThread(env, message.id)[1], left);
  if (reply) {
    receive(reply);
    markMessage(reply, "delivered");
  }
  return message;
}

export function outcomeOf({ id, status, to }: Message): string {
  return status === "delivered"
    ? `Delivered to ${to.name}.`
    : `Kept for ${to.name} to read: claude-wez relay log ${id}`;
}

/** Routed by the id alone. A reply to a sender that is no agent stays in the log, since its pane holds a shell. */
export async function reply(client: Client, id: string, body: string, patience: Patience): Promise<Message> {
  const { env } = client;
  const [request] = readThread(env, id);
  checkBody(body);
  const { bodyPath } = storeReply(env, request, body);
  // A sender that waits takes the reply before it lets go of this lock.
  const free = await poll(() => tryWaitLock(env, id), { timeout: Math.max(2000, patience.deadline - Date.now()) });
  free?.[Symbol.dispose]();
  const message = readThread(env, id).find((each) => each.bodyPath === bodyPath)!;
  const { address, sender } = request.route!;
  if (free && sender && message.status !== "delivered") {
    await deliver(() => reconnect(client, address), message, compileAgent(sender), patience);
  }
  return message;
}
