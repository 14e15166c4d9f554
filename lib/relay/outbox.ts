// The requests that still await an answer, and the replies that await their askers. Each has a file in one folder, named
// for its id, so the work outlasts the process that began it. The server sees to them. Where there is none, the command
// that is waiting does.
import type { Consumer } from "../agents/consumer.ts";
import { compileKind } from "../agents/kind.ts";
import type { AgentEvent, AgentRecord } from "../agents/record.ts";
import { harmless } from "../agents/text.ts";
import type { Update } from "../agents/tracker.ts";
import { type Connection, Gone } from "../connection/connection.ts";
import { homeStateFolder } from "../connection/turns.ts";
import { shortHash } from "../os/bytes.ts";
import { attempt, Failure, systemReason } from "../os/failure.ts";
import { namesIn, remove } from "../os/paths.ts";
import { directoryOf, isAlive } from "../os/processes.ts";
import { privateFolder } from "../store/files.ts";
import { deliver, undelivered } from "./deliver.ts";
import { headerOf } from "./envelope.ts";
import { bodyOf, type Message, readThread, storeReply, tryWaitLock } from "./log.ts";

export function outboxOf({ address, identity, client }: Connection): string {
  if (address.backend === "wezterm") return `${address.instance}/outbox`;
  return `${homeStateFolder(client.env, "turns")}/${shortHash(identity)}-outbox`;
}

/** The file has no draft, since the server removes whatever here is not a request. */
export function putInOutbox(connection: Connection, { id }: Message): void {
  const path = `${privateFolder(outboxOf(connection))}/${id}`;
  try {
    Deno.writeTextFileSync(path, "", { mode: 0o600 });
  } catch (error) {
    throw new Failure(`can't write ${path}: ${systemReason(error)}`);
  }
}

/** Whether a turn's last prompt was this request, and neither an earlier one nor a later. */
function answers({ pane, turn }: AgentEvent, request: Message): boolean {
  if (pane !== request.to.pane || !turn?.said || turn.ended < Date.parse(request.time)) return false;
  const squeezed = (text: string): string => text.replace(/\s/g, "");
  if (request.isPlain) return squeezed(turn.prompt ?? "") === squeezed(harmless(bodyOf(request)));
  return turn.prompt?.includes(headerOf(request)) ?? false;
}

/** The asker may have been restarted in its pane. An agent that has taken that pane for another project is not the asker. */
function checkAsker({ from: { name, pane }, route }: Message, pid: number | undefined, reason?: string): void {
  const asker = route?.process;
  // One that Ctrl-Z has stopped will be back.
  if (pid === undefined && !(asker && isAlive(asker.pid))) {
    throw new Failure(`${name} in ${pane} ${reason}, so nothing was typed`);
  }
  if (asker && pid !== undefined && pid !== asker.pid && directoryOf(pid) !== asker.directory) {
    throw new Failure(`${name} in ${pane} is not the one that asked, so nothing was typed`);
  }
}

/** Takes each turn that answers a request as its reply, unless the agent has run `relay reply` already. */
export function takeAnswers(connection: Connection, { agents, events }: Update): void {
  const { env } = connection.client;
  for (const id of namesIn(outboxOf(connection))) {
    const [request, ...replies] = attempt(() => readThread(env, id)) ?? [];
    const answer = request && replies.length === 0 && events.find((event) => answers(event, request));
    if (answer) storeReply(env, request, answer.turn!.said!);
    const isAwaited = replies.length === 0 && request?.route?.receiver !== undefined &&
      (agents.some(({ pid }) => pid === request.route!.receiver) || isAlive(request.route.receiver));
    const isUntyped = request?.route?.sender && (answer || replies.some(({ status }) => status === "stored"));
    if (!isAwaited && !isUntyped) remove(`${outboxOf(connection)}/${id}`);
  }
}

/** Types the oldest reply to each asker that is ready for one. */
export async function deliverReplies(connection: Connection, agents: AgentRecord[]): Promise<void> {
  const { env } = connection.client;
  const threads = namesIn(outboxOf(connection)).flatMap((id) => [attempt(() => readThread(env, id)) ?? []]);
  const waiting = threads.flatMap(([request, ...replies]) =>
    replies.filter(({ status }) => status === "stored" && request!.route?.sender).map((reply) => ({
      request: request!,
      reply,
    }))
  ).sort((a, b) => a.reply.time.localeCompare(b.reply.time));

  await Promise.all(
    [...Map.groupBy(waiting, ({ reply }) => reply.to.pane)].map(async ([pane, [{ request, reply }]]) => {
      const asker = agents.find((each) => each.pane === pane && each.pid === request.route!.process?.pid);
      if (asker && asker.state !== "ready") return;
      // A sender that waits holds this, and takes the reply itself.
      using free = tryWaitLock(env, request.id);
      const now = readThread(env, request.id).find(({ bodyPath }) => bodyPath === reply.bodyPath);
      if (!free || now?.status !== "stored") return;
      const sender = request.route!.sender!;
      try {
        const kind = compileKind(sender, `the registry that ${request.id} was sent with: ${sender.name}`);
        await deliver(connection, reply, kind, (pid, reason) => checkAsker(request, pid, reason));
      } catch (error) {
        // A terminal that is only slow gets another try, unless the typing had begun.
        if (!(error instanceof Gone)) undelivered(reply, error);
      }
    }),
  );
}

/** Answers are taken at every update, however long a delivery takes. */
export function outboxConsumers(connection: Connection): Consumer[] {
  return [
    { update: (scene) => Promise.resolve(takeAnswers(connection, scene)) },
    {
      update: ({ agents }) => deliverReplies(connection, agents),
      get hasWorkLeft(): boolean {
        return namesIn(outboxOf(connection)).length > 0;
      },
    },
  ];
}
