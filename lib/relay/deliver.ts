// Types one message to one agent: paste, see it arrive, look again, and press Enter once.
import type { Connection } from "../connection/connection.ts";
import { writeTo } from "../connection/panes.ts";
import { tryTurn } from "../connection/turns.ts";
import { Failure, messageOf } from "../os/failure.ts";
import { hasUnreadInput, isLineBuffered } from "../os/tty.ts";
import { clock, poll, sleep } from "../os/wait.ts";
import type { Agent } from "../agents/kind.ts";
import { describesBox } from "../agents/box.ts";
import { envelope } from "./envelope.ts";
import { hasNewDialog, hasSigns } from "../agents/judge.ts";
import { bodyOf, markMessage, type Message } from "./log.ts";
import { noteStates } from "../agents/notes.ts";
import { type Observation, observe } from "./observe.ts";

/** An Enter that comes sooner after a paste is taken for part of it. */
const PASTE_PAUSE = 150;
/** How long an agent has to show that it got some input. One without signs may never show it. */
const ECHO_TIMEOUT = 10_000;
const BLIND_TIMEOUT = 500;

export interface Patience {
  /** When to stop waiting, by `clock()`. */
  deadline: number;
  signal?: AbortSignal;
}

/** One look at the receiver. It may throw a Failure to give up. */
export type Look = (connection: Connection) => Promise<Observation>;

/** Logs the outcome. A failure says why, and where the message can be read. With no `look`, the agent is just observed. */
export async function deliver(
  connect: () => Connection | Promise<Connection>,
  message: Message,
  agent: Agent,
  patience: Patience,
  look?: Look,
): Promise<void> {
  try {
    const connection = await connect();
    await typeMessage(
      connection,
      message,
      agent,
      patience,
      () => look?.(connection) ?? observe(connection, agent, message.to.pane!),
    );
  } catch (error) {
    markMessage(message, "failed", messageOf(error));
    if (!(error instanceof Failure)) throw error;
    throw new Failure(`${error.message}. The message is kept: claude-wez relay log ${message.id}`);
  }
  markMessage(message, "delivered");
}

async function typeMessage(
  connection: Connection,
  message: Message,
  agent: Agent,
  patience: Patience,
  lookAhead: () => Promise<Observation>,
): Promise<void> {
  const id = message.to.pane!;
  const who = `${agent.name} in ${id}`;
  const look = (): Promise<Observation> => observe(connection, agent, id);
  const waiting = (interval: number): Parameters<typeof poll>[1] => ({
    timeout: patience.deadline - clock(),
    signal: patience.signal,
    interval,
  });

  using turn = await poll(() => tryTurn(connection, id, "relay"), waiting(25));
  let before = await lookAhead();
  if (!turn) throw new Failure(`${who} ${before.reason ?? "is being sent another message"}, so nothing was typed`);
  if (before.state !== "ready") {
    await poll(async () => {
      before = await lookAhead();
      return before.state === "ready";
    }, waiting(250));
  }
  if (before.state !== "ready") throw new Failure(`${who} ${before.reason}, so nothing was typed`);
  patience.signal?.throwIfAborted();

  const { tty } = before.pane;
  const text = envelope(message, bodyOf(message), agent, isLineBuffered(tty) === true);
  const changeFrom = async (old: Observation, timeout: number): Promise<Observation | undefined> =>
    await poll(async () => {
      const now = await look();
      const isChanged = now.pid !== old.pid || boxOf(agent, now) !== boxOf(agent, old);
      return isChanged && !hasUnreadInput(tty) && now;
    }, { timeout, interval: 50 });
  const timeout = hasSigns(agent) ? ECHO_TIMEOUT : BLIND_TIMEOUT;

  await writeTo(connection, id, text, "paste");
  const pasted = await changeFrom(before, timeout);
  await sleep(PASTE_PAUSE);
  const last = await look();
  const obstacle = last.pid !== before.pid
    ? "left the foreground"
    : hasNewDialog(agent, before.screen, last, text)
    ? "opened a dialog"
    : hasUnreadInput(tty) || (!pasted && hasSigns(agent))
    ? "did not show the text"
    : undefined;
  if (obstacle) throw new Failure(`${who} ${obstacle} after the paste, so Enter was not pressed`);

  // Never a second time: that one could land on a dialog.
  await writeTo(connection, id, "\r", "type");
  // The next sender must not judge the screen from before the Enter. The agent may close its pane on being told to.
  await changeFrom(last, Math.min(timeout, 2000)).catch(() => {});
  // Its turn may be over before anyone looks again, and it would then seem to have been ready all along.
  await noteStates(connection, [{ pane: id, pid: before.pid!, state: "busy", since: Date.now() }]).catch(() => {});
}

/** What changes when input arrives. Around the input box, a clock or a spinner changes anyway. */
function boxOf(agent: Agent, { screen: { rows, cursorX, cursorY } }: Observation): string {
  return JSON.stringify(describesBox(agent) ? [cursorX, rows[cursorY]?.text] : [cursorX, cursorY, rows]);
}
