// Types one message to one agent: look, paste, see it arrive, look again, and press Enter once. These looks are at the
// screen itself, since the list of agents may be a second old.
import { describesBox } from "../agents/box.ts";
import { detect, programIn } from "../agents/detect.ts";
import { busy, type Evidence, hasNewDialog, hasSigns, type Verdict, verdictOn } from "../agents/judge.ts";
import type { Kind } from "../agents/kind.ts";
import { parseScreen } from "../agents/screen.ts";
import { Session } from "../agents/session.ts";
import type { Connection } from "../connection/connection.ts";
import { readScreen, writeTo } from "../connection/panes.ts";
import { tryTurn } from "../connection/turns.ts";
import { Failure } from "../os/failure.ts";
import { ProcessTable } from "../os/processes.ts";
import { hasUnreadInput, isLineBuffered } from "../os/tty.ts";
import { poll, sleep } from "../os/wait.ts";
import { envelope } from "./envelope.ts";
import { bodyOf, markMessage, type Message } from "./log.ts";

/** An Enter that comes sooner after a paste is taken for part of it. */
export const PASTE_PAUSE = 150;
/** How long an agent has to show that it got some input. One without signs may never show it. */
const ECHO_TIMEOUT = 10_000;
const BLIND_TIMEOUT = 500;

export interface Observation extends Verdict, Evidence {
  tty: string;
  /** The screen with its colours. */
  rows: string[];
  /** Missing unless the agent is in front. */
  pid?: number;
}

export async function observe(connection: Connection, kind: Kind, id: string): Promise<Observation> {
  const { pane, rows } = await readScreen(connection, id);
  const screen = parseScreen(rows, pane.cursorX, pane.cursorY);
  // An agent changes its title as it works, so the one that it was found by may be gone.
  const known = kind.match_process ? { ...kind, match_current_command: undefined, match_pane_title: undefined } : kind;
  const table = await new ProcessTable().load();
  const found = detect([known], pane, table);
  const published = found && new Session(found, connection.client.env).readPublished();
  const verdict = found
    ? verdictOn(found, pane, screen, published)
    : busy("not-in-front", `is not in front, where there is ${programIn(pane, table)}`);
  const evidence = { screen, title: pane.title, published: published?.status, waitingFor: published?.waitingFor };
  return { ...verdict, ...evidence, rows, tty: pane.tty, pid: found?.process.pid };
}

/** What changes when input arrives. Around the input box, a clock or a spinner changes anyway. */
function boxOf(kind: Kind, { screen: { rows, cursorX, cursorY } }: Observation): string {
  return JSON.stringify(describesBox(kind) ? [cursorX, rows[cursorY]?.text] : [cursorX, cursorY, rows]);
}

/**
 * Gives the reason if nothing was typed, and a later try may do. Otherwise the message is marked as delivered, or this
 * fails. `check` is given the agent's process, and may fail too.
 */
export async function deliver(
  connection: Connection,
  message: Message,
  kind: Kind,
  check: (pid: number | undefined, reason?: string) => void,
): Promise<string | undefined> {
  const id = message.to.pane!;
  const look = (): Promise<Observation> => observe(connection, kind, id);
  using turn = tryTurn(connection, id, "relay");
  if (!turn) return "is being sent another message";
  const before = await look();
  check(before.pid, before.reason);
  if (before.state !== "ready") return before.reason;

  const { tty } = before;
  const text = envelope(message, bodyOf(message), kind, isLineBuffered(tty) === true);
  const changeFrom = async (old: Observation, timeout: number): Promise<Observation | undefined> =>
    await poll(async () => {
      const now = await look();
      const isChanged = now.pid !== old.pid || boxOf(kind, now) !== boxOf(kind, old);
      return isChanged && !hasUnreadInput(tty) && now;
    }, { timeout, interval: 50 });
  const timeout = hasSigns(kind) ? ECHO_TIMEOUT : BLIND_TIMEOUT;

  // If this process is killed from here on, no other may type the message again.
  markMessage(message, "failed", "its delivery was cut off");
  await writeTo(connection, id, text, "paste");
  const pasted = await changeFrom(before, timeout);
  await sleep(PASTE_PAUSE);
  const last = await look();
  const obstacle = last.pid !== before.pid
    ? "left the foreground"
    : hasNewDialog(kind, before.screen, last, text)
    ? "opened a dialog"
    : hasUnreadInput(tty) || (!pasted && hasSigns(kind))
    ? "did not show the text"
    : undefined;
  if (obstacle) throw new Failure(`${kind.name} in ${id} ${obstacle} after the paste, so Enter was not pressed`);

  // Never a second time: that one could land on a dialog.
  await writeTo(connection, id, "\r", "type");
  markMessage(message, "delivered");
  // The next sender must not judge the screen from before the Enter. The agent may close its pane on being told to.
  await changeFrom(last, Math.min(timeout, 2000)).catch(() => {});
  return undefined;
}

/** Logs why a message was not delivered, and gives the error that says so, and where the message can be read. */
export function undelivered(message: Message, error: unknown): unknown {
  if (!(error instanceof Failure)) return error;
  markMessage(message, "failed", error.message);
  return new Failure(`${error.message}. The message is kept: claude-wez relay log ${message.id}`);
}
