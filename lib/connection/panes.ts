// Looking at panes and typing into them.
import { Failure } from "../os/failure.ts";
import { ancestry, isOnTty } from "../os/processes.ts";
import { NoSuchTarget } from "../tmux/queue/missing.ts";
import { type Connection, Gone } from "./connection.ts";
import { formatOf, isSet, parseRecords, query, type Shape } from "./records.ts";

export interface PaneInfo {
  id: string;
  window: string;
  session: string;
  /** Empty for a pane on another machine. */
  tty: string;
  title: string;
  width: number;
  height: number;
  cursorX: number;
  cursorY: number;
  dead: boolean;
  inputOff: boolean;
  /** In tmux's copy mode, or one like it. */
  inMode: boolean;
}

const PANE: Shape<PaneInfo> = {
  id: ["pane_id", String],
  window: ["window_id", String],
  session: ["session_id", String],
  tty: ["pane_tty", String],
  title: ["pane_title", String],
  width: ["pane_width", Number],
  height: ["pane_height", Number],
  cursorX: ["cursor_x", Number],
  cursorY: ["cursor_y", Number],
  dead: ["pane_dead", isSet],
  inputOff: ["pane_input_off", isSet],
  inMode: ["pane_in_mode", isSet],
};

const PANE_ID = /^%\d+$/;

export class NoSuchPane extends Failure {
  constructor(target: string) {
    super(`can't find pane: ${target}`);
  }
}

/** Every pane, with some more fields of the caller's choosing. */
export async function listPanesWith<T>(connection: Connection, more: Shape<T>): Promise<(PaneInfo & T)[]> {
  const panes = await query(connection, { ...PANE, ...more } as Shape<PaneInfo & T>, "list-panes", "-a");
  // A window that is linked into several sessions is listed for each.
  return [...new Map(panes.map((pane) => [pane.id, pane])).values()];
}

export function listPanes(connection: Connection): Promise<PaneInfo[]> {
  return listPanesWith(connection, {});
}

/** A pane that closes in the middle of a call makes it fail in any of several ways, so the listing is what decides. */
async function isMissing(connection: Connection, target: string, error: unknown): Promise<boolean> {
  if (error instanceof NoSuchTarget) return true;
  if (error instanceof Gone || !(error instanceof Failure) || !PANE_ID.test(target)) return false;
  return !(await listPanes(connection)).some(({ id }) => id === target);
}

/** A pane, with the output of some commands that ran at the same moment. */
async function describe(connection: Connection, target: string, ...then: string[][]): Promise<[PaneInfo, string]> {
  // To tmux an empty target is the current pane.
  if (target === "") throw new NoSuchPane('""');
  const commands = [["display-message", "-p", "-t", target, formatOf(PANE)], ...then];
  const { stdout } = await connection.runAll(commands).catch(async (error) => {
    throw await isMissing(connection, target, error) ? new NoSuchPane(target) : error;
  });
  const { records: [pane], rest } = parseRecords(PANE, stdout);
  if (!pane?.id || (PANE_ID.test(target) && pane.id !== target)) throw new NoSuchPane(target);
  return [pane, rest];
}

/** By any of tmux's target forms. */
export async function findPane(connection: Connection, target: string): Promise<PaneInfo> {
  // display-message alone would answer for some other pane.
  const check = PANE_ID.test(target) ? [] : [["capture-pane", "-p", "-E", "0", "-t", target]];
  return (await describe(connection, target, ...check))[0];
}

/** A pane, and its screen's rows with their colours. */
export async function readScreen(connection: Connection, id: string): Promise<{ pane: PaneInfo; rows: string[] }> {
  const [pane, text] = await describe(connection, id, ["capture-pane", "-p", "-e", "-t", id]);
  return { pane, rows: text.split("\n").slice(0, -1) };
}

/** Lines as they were written, from `history` rows above the screen. */
export function readLines(connection: Connection, id: string, history: number): Promise<string> {
  return connection.run("capture-pane", "-p", "-J", "-S", history === Infinity ? "-" : `${-history}`, "-t", id);
}

/** Reaches this pane alone, where send-keys would also reach those synchronized with it. */
export async function writeTo(connection: Connection, id: string, text: string, how: "type" | "paste"): Promise<void> {
  if (text === "") return;
  const name = `claude-wez-${crypto.randomUUID()}`;
  const paste = ["paste-buffer", "-d", how === "paste" ? "-p" : "-r", "-b", name, "-t", id];
  await connection.runAll([["load-buffer", "-b", name, "-"], paste], text).catch(async (error) => {
    await connection.run("delete-buffer", "-b", name).catch(() => {});
    throw error;
  });
}

/** The pane whose terminal the client, or its nearest ancestor with one, is on. */
export function ancestralPane({ client }: Connection, panes: PaneInfo[]): PaneInfo | undefined {
  return ancestry(client.pid).flatMap((process) => panes.filter(({ tty }) => tty !== "" && isOnTty(process, tty))).at(
    0,
  );
}
