// Text into a pane. WezTerm writes text from its main thread, so one byte for a tty that is full freezes every window. Text
// is written only to a tty that was just seen empty. Anything else goes as keys or as a paste, which WezTerm queues.
import { decode, encode } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { readText } from "../../os/paths.ts";
import { discardInput, hasUnreadInput, inputRoom, isLineBuffered, longestLine, sendsSignals } from "../../os/tty.ts";
import { clock, poll, sleep } from "../../os/wait.ts";
import { privateFolder } from "../../store/files.ts";
import { lock } from "../../store/lock.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import { unlessRefused } from "../../wezterm/errors.ts";
import { keys, write } from "../../wezterm/protocol.ts";
import type { Instance } from "../instance.ts";
import { baseOf } from "../keeper/records.ts";
import type { PaneAddress } from "../model/state.ts";

/** How long a program may leave its input unread. */
const STALL = 3000;
/** How much may be typed ahead to a program that isn't reading yet. */
const TYPE_AHEAD = 8192;
/** A key or two still fits when longer text doesn't. */
const KEY_SIZE = 8;
const KEY_RESERVE = 512;
/** How long a shell may take to reach its prompt, where it reads lines of any length. */
const PROMPT_TIMEOUT = 10_000;
/** WezTerm writes what it has queued from another thread. A tty that stays empty this long has had all of it. */
const PASTE_QUIET = 15;
/** The same before a respawn, where a mistake would run the rest as commands. */
export const HELD_INPUT_QUIET = 200;
const CTRL_C = "\x03";

/** Raw input is an attached terminal's. It is typed too, but may be any bytes. */
export type InputKind = "type" | "raw" | "paste";

/** A pane's program has stopped reading. */
export class Stalled extends Failure {
  constructor(pane: PaneAddress, readonly delivered: number, outcome: string) {
    super(`pane %${pane.id} is not reading its input: ${outcome}`);
  }
}

/** One writer at a time has a pane's input, among all processes. A respawn takes the turn too. */
export function takeInputTurn(instance: Instance, pane: Pick<PaneAddress, "id">): Promise<Disposable> {
  privateFolder(`${instance.path}/panes`);
  return lock(`${baseOf(instance, pane)}.input`);
}

/** What calls have sent to a pane that it may not have read. It is a file, since the calls may be many. */
class Backlog {
  /** The bytes that were sent since the tty was last seen empty. */
  count: number;
  /** The bytes that were sent since the last line ended. */
  line: number;
  /** WezTerm may still be holding some of them. */
  #isQueued: boolean;

  constructor(readonly path: string, readonly tty: string | undefined) {
    // A pane on another machine has no tty here to look at, so each call gets one allowance.
    const [count = 0, line = 0, isQueued = 0] = (tty && readText(path)?.match(/\d+/g)?.map(Number)) || [];
    this.count = count;
    this.line = line;
    this.#isQueued = isQueued === 1;
  }

  async isEmpty(): Promise<boolean> {
    if (!this.tty) return false;
    const isWaiting = (): boolean => hasUnreadInput(this.tty!) !== false;
    if (await poll(isWaiting, { timeout: this.#isQueued ? PASTE_QUIET : 0, interval: 1 })) return false;
    this.count = 0;
    this.#isQueued = false;
    return true;
  }

  add(bytes: Uint8Array, isQueued: boolean): void {
    const lineEnd = bytes.findLastIndex(endsLine);
    this.count += bytes.length;
    this.line = lineEnd < 0 ? this.line + bytes.length : bytes.length - lineEnd - 1;
    this.#isQueued ||= isQueued;
    Deno.writeTextFileSync(this.path, `${this.count} ${this.line} ${Number(this.#isQueued)}`, { mode: 0o600 });
  }
}

/** Enter ends a line, and so do Ctrl-C, Ctrl-D and Ctrl-U. */
function endsLine(byte: number): boolean {
  return [0x03, 0x04, 0x0a, 0x0d, 0x15].includes(byte);
}

/** macOS drops the end of a long line, and its Enter, while a tty gathers lines, as it does until a shell has started. */
async function requireRoomForLines(pane: PaneAddress, backlog: Backlog, bytes: Uint8Array): Promise<void> {
  const { tty } = pane;
  if (!tty || longestLine() === Infinity) return;
  if (!isLineBuffered(tty)) backlog.line = 0;
  let length = backlog.line;
  let longest = 0;
  for (const byte of bytes) {
    length = endsLine(byte) ? 0 : length + 1;
    longest = Math.max(longest, length);
  }
  if (longest <= longestLine() || await poll(() => !isLineBuffered(tty), { timeout: PROMPT_TIMEOUT })) return;
  throw new Failure(`pane %${pane.id} takes lines of at most ${longestLine()} bytes at present, so nothing was typed`);
}

async function type(
  wezterm: WezTerm,
  pane: PaneAddress,
  backlog: Backlog,
  bytes: Uint8Array,
  isRaw: boolean,
): Promise<void> {
  for (let rest = bytes; rest.length > 0;) {
    const allowance = TYPE_AHEAD + (bytes.length <= KEY_SIZE ? KEY_RESERVE : 0);
    const canQueue = backlog.count + rest.length <= allowance && decode(rest).isWellFormed();
    // Keys cost WezTerm far more than text does, and it may spell Escape in another way. So a reader gets a moment first.
    const timeout = !canQueue ? STALL : isRaw || rest.length > KEY_RESERVE ? 5 * PASTE_QUIET : 0;
    if (await poll(() => backlog.isEmpty(), { timeout, interval: 10, signal: wezterm.client.signal })) {
      let end = Math.min(rest.length, inputRoom());
      for (let back = 0; back < 3 && (rest[end] & 0xc0) === 0x80; back++) end--;
      const part = rest.subarray(0, end);
      backlog.add(part, false);
      const isWritten = await wezterm.ask([write(pane.wez, part)]).catch(unlessRefused);
      if (!isWritten) await wezterm.send(pane.wez, part, "type");
      rest = rest.subarray(end);
    } else if (canQueue) {
      backlog.add(rest, true);
      await wezterm.ask(keys(pane.wez, decode(rest)));
      return;
    } else {
      const delivered = bytes.length - rest.length;
      throw new Stalled(pane, delivered, `${delivered} of ${bytes.length} bytes were delivered`);
    }
  }
}

/** A paste can't be cut without closing its brackets, so it goes whole. */
async function paste(wezterm: WezTerm, pane: PaneAddress, backlog: Backlog, bytes: Uint8Array): Promise<void> {
  const hasRoom = async (): Promise<boolean> => await backlog.isEmpty() || backlog.count < TYPE_AHEAD;
  if (!await poll(hasRoom, { timeout: STALL })) throw new Stalled(pane, 0, `0 of ${bytes.length} bytes were delivered`);
  backlog.add(bytes, true);
  await wezterm.send(pane.wez, bytes, "paste");
  if (backlog.count <= TYPE_AHEAD || !pane.tty) return;
  // The caller is told if the program takes none of a long paste. Each moment that the tty is empty shows that it reads.
  for (let lastRead = clock(); !await backlog.isEmpty(); await sleep(1)) {
    if (!hasUnreadInput(pane.tty)) lastRead = clock();
    if (clock() - lastRead < STALL) continue;
    throw new Stalled(pane, bytes.length, `all ${bytes.length} bytes were delivered to WezTerm, which holds the rest`);
  }
}

/** Waits for the pane's program to read. A paste is bracketed if the program asked for that. */
export async function sendInput(
  instance: Instance,
  wezterm: WezTerm,
  pane: PaneAddress,
  text: string,
  how: InputKind,
): Promise<void> {
  if (how !== "raw" && !text.isWellFormed()) {
    throw new Failure("WezTerm can only send UTF-8 to a pane, and these bytes are not UTF-8");
  }
  const bytes = encode(text);
  if (bytes.length === 0) return;
  using _turn = await takeInputTurn(instance, pane);
  const backlog = new Backlog(`${baseOf(instance, pane)}.input`, pane.tty);
  // Ctrl-C throws unread input away in any case. Behind a full tty it would never arrive.
  if (how !== "paste" && text.startsWith(CTRL_C) && pane.tty && sendsSignals(pane.tty)) {
    await discardInput(pane.tty, HELD_INPUT_QUIET);
  }
  await requireRoomForLines(pane, backlog, bytes);
  if (how === "paste") await paste(wezterm, pane, backlog, bytes);
  else await type(wezterm, pane, backlog, bytes, how === "raw");
}
