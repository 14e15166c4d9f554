// Text into a pane. WezTerm writes text from its main thread, so one byte for a tty that is full freezes every window. Text
// is written only to a tty that was just seen empty. Anything else goes as keys or as a paste, which WezTerm queues.
import { concat, decode, encode } from "../../os/bytes.ts";
import { attempt, Failure } from "../../os/failure.ts";
import { readText } from "../../os/paths.ts";
import { discardInput, hasUnreadInput, inputRoom, isLineBuffered, longestLine, sendsSignals } from "../../os/tty.ts";
import { clock, poll, sleep } from "../../os/wait.ts";
import { privateFolder } from "../../store/files.ts";
import { lock, tryLock } from "../../store/lock.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import { unlessRefused } from "../../wezterm/errors.ts";
import { cursorKeys, keys, write } from "../../wezterm/protocol.ts";
import type { Instance } from "../instance.ts";
import { baseOf } from "../keeper/records.ts";
import type { PaneAddress } from "../model/state.ts";
import { wakeServer } from "../server-process.ts";
import { HeldInput, type Input } from "./held-input.ts";

/** How long a program may leave its input unread. */
const STALL = 3000;
/** How long a terminal's input is tried for at a time. Its next keys wait meanwhile, and may be for another pane. */
const ROUND = 100;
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
const DISCARD_QUIET = 200;
const CTRL_C = 0x03;

function stalled(pane: PaneAddress, outcome: string): Failure {
  return new Failure(`pane %${pane.id} is not reading its input: ${outcome}`);
}

function backlogPath(instance: Instance, pane: Pick<PaneAddress, "id">): string {
  privateFolder(`${instance.path}/panes`);
  return `${baseOf(instance, pane)}.input`;
}

/** One writer at a time has a pane's input, among all processes. A respawn takes the turn too. */
export function takeInputTurn(instance: Instance, pane: Pick<PaneAddress, "id">): Promise<Disposable> {
  return lock(backlogPath(instance, pane));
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
    // With no record, as on a full disk, WezTerm may be holding something.
    const [count = 0, line = 0, isQueued = 1] = (tty && readText(path)?.match(/\d+/g)?.map(Number)) || [];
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
    attempt(() => Deno.writeTextFileSync(this.path, `${this.count} ${this.line} ${Number(this.#isQueued)}`));
  }
}

/** Enter ends a line, and so do Ctrl-C, Ctrl-D and Ctrl-U. */
function endsLine(byte: number): boolean {
  return [0x03, 0x04, 0x0a, 0x0d, 0x15].includes(byte);
}

/** macOS drops the end of a long line, and its Enter, while a tty gathers lines, as it does until a shell has started. */
async function requireRoomForLines(pane: PaneAddress, backlog: Backlog, inputs: Input[]): Promise<void> {
  const { tty } = pane;
  if (!tty || longestLine() === Infinity) return;
  if (!isLineBuffered(tty)) backlog.line = 0;
  let length = backlog.line;
  let longest = 0;
  for (const byte of concat(inputs.map(({ bytes }) => bytes))) {
    length = endsLine(byte) ? 0 : length + 1;
    longest = Math.max(longest, length);
  }
  if (longest <= longestLine() || await poll(() => !isLineBuffered(tty), { timeout: PROMPT_TIMEOUT })) return;
  throw new Failure(`pane %${pane.id} takes lines of at most ${longestLine()} bytes at present, so nothing was typed`);
}

/** The start of some bytes, cut between two characters. */
function firstPart(bytes: Uint8Array, limit: number): Uint8Array {
  let end = Math.min(bytes.length, limit);
  for (let back = 0; back < 3 && (bytes[end] & 0xc0) === 0x80; back++) end--;
  return bytes.subarray(0, end);
}

function sizeOf(inputs: Input[]): number {
  return inputs.reduce((sum, { bytes }) => sum + bytes.length, 0);
}

/** Sends input to a pane whose turn its owner has. Each method gives how many bytes it has delivered. */
class Writer {
  readonly backlog: Backlog;
  /** The last input went by WezTerm's queue. Text that was written now could overtake that. */
  #followsQueue = false;

  /** A terminal's input has a `deadline`, by `clock`. A command's waits for as long as the program goes on reading. */
  constructor(instance: Instance, readonly wezterm: WezTerm, readonly pane: PaneAddress, readonly deadline?: number) {
    this.backlog = new Backlog(backlogPath(instance, pane), pane.tty);
  }

  #untilEmpty(timeout: number): Promise<boolean | undefined> {
    return poll(() => this.backlog.isEmpty(), { timeout, interval: 10, signal: this.wezterm.client.signal });
  }

  #canQueue(rest: Uint8Array, total: number): boolean {
    const isKeystrokes = this.deadline !== undefined && total <= KEY_RESERVE;
    const allowance = TYPE_AHEAD + (total <= KEY_SIZE ? KEY_RESERVE : 0);
    return (isKeystrokes || this.backlog.count + rest.length <= allowance) && decode(rest).isWellFormed();
  }

  async #write(bytes: Uint8Array): Promise<number> {
    const { wezterm, pane } = this;
    this.backlog.add(bytes, false);
    this.#followsQueue = false;
    const isWritten = await wezterm.ask([write(pane.wez, bytes)]).catch(unlessRefused);
    if (!isWritten) await wezterm.send(pane.wez, bytes, "type");
    return bytes.length;
  }

  async #queue({ kind, bytes }: Input): Promise<number> {
    const { wezterm, pane } = this;
    this.backlog.add(bytes, true);
    this.#followsQueue = true;
    if (kind === "paste") await wezterm.send(pane.wez, bytes, "paste");
    else await wezterm.ask((kind === "cursor" ? cursorKeys : keys)(pane.wez, decode(bytes)));
    return bytes.length;
  }

  /** Sends the start of some keys. `total` is the size of the input that they are the rest of. */
  async #typeSome({ kind, bytes }: Input, total: number): Promise<number> {
    if (this.#canQueue(bytes, total)) {
      const isShort = bytes.length <= KEY_RESERVE;
      const mustQueue = kind === "cursor" || (this.#followsQueue && isShort);
      // Keys cost WezTerm far more than text does, so a reader gets a moment first.
      if (mustQueue || !await this.#untilEmpty(isShort ? 0 : 5 * PASTE_QUIET)) {
        return await this.#queue({ kind, bytes });
      }
    } else if (!await this.#untilEmpty(this.deadline === undefined ? STALL : this.deadline - clock())) return 0;
    if (kind === "cursor") return await this.#queue({ kind, bytes: bytes.subarray(0, KEY_RESERVE) });
    return await this.#write(firstPart(bytes, inputRoom()));
  }

  /** A paste can't be cut without closing its brackets, so it goes whole. */
  async #paste(input: Input): Promise<number> {
    if (this.deadline !== undefined) return await this.#queue(input);
    const { backlog, pane } = this;
    const { length } = input.bytes;
    const hasRoom = async (): Promise<boolean> => await backlog.isEmpty() || backlog.count < TYPE_AHEAD;
    if (!await poll(hasRoom, { timeout: STALL })) return 0;
    await this.#queue(input);
    if (backlog.count <= TYPE_AHEAD || !pane.tty) return length;
    // The caller is told if the program takes none of a long paste. Each moment that the tty is empty shows that it reads.
    for (let lastRead = clock(); !await backlog.isEmpty(); await sleep(1)) {
      if (!hasUnreadInput(pane.tty)) lastRead = clock();
      if (clock() - lastRead < STALL) continue;
      throw stalled(pane, `all ${length} bytes were delivered to WezTerm, which holds the rest`);
    }
    return length;
  }

  async send({ kind, bytes }: Input): Promise<number> {
    let delivered = 0;
    while (delivered < bytes.length && clock() < (this.deadline ?? Infinity)) {
      const rest = { kind, bytes: bytes.subarray(delivered) };
      const count = await (kind === "paste" ? this.#paste(rest) : this.#typeSome(rest, bytes.length));
      if (count === 0) break;
      delivered += count;
    }
    return delivered;
  }

  /** Gives what is left. */
  async sendAll(inputs: Input[]): Promise<Input[]> {
    for (const [at, { kind, bytes }] of inputs.entries()) {
      const delivered = await this.send({ kind, bytes });
      if (delivered < bytes.length) return [{ kind, bytes: bytes.subarray(delivered) }, ...inputs.slice(at + 1)];
    }
    return [];
  }
}

/** Ctrl-C throws unread input away in any case. Behind a full tty it would never arrive. */
function isInterrupt({ tty }: PaneAddress, { kind, bytes }: Input): boolean {
  return kind === "type" && bytes[0] === CTRL_C && tty !== undefined && sendsSignals(tty) === true;
}

/** Throws away all that a pane's program has not read. The caller has the pane's turn. */
export async function discardUnread(instance: Instance, pane: PaneAddress): Promise<void> {
  new HeldInput(instance, pane.id).discard();
  if (pane.tty) await discardInput(pane.tty, DISCARD_QUIET);
}

/** A command's text as input. */
export function inputOf(kind: Input["kind"], text: string): Input {
  if (!text.isWellFormed()) throw new Failure("WezTerm can only send UTF-8 to a pane, and these bytes are not UTF-8");
  return { kind, bytes: encode(text) };
}

/** Sends a command's input, and waits for the pane's program to read. A paste is bracketed if the program asked for that. */
export async function sendInput(
  instance: Instance,
  wezterm: WezTerm,
  pane: PaneAddress,
  inputs: Input[],
): Promise<void> {
  const size = sizeOf(inputs);
  if (size === 0) return;
  using _turn = await takeInputTurn(instance, pane);
  if (isInterrupt(pane, inputs[0])) await discardUnread(instance, pane);
  const writer = new Writer(instance, wezterm, pane);
  const isNext = await new HeldInput(instance, pane.id).drain((input) => writer.send(input));
  await requireRoomForLines(pane, writer.backlog, inputs);
  const rest = isNext ? await writer.sendAll(inputs) : inputs;
  if (rest.length > 0) throw stalled(pane, `${size - sizeOf(rest)} of ${size} bytes were delivered`);
}

/** Sends what the user has typed, which may be any bytes. What the program doesn't take at once is held for it. */
export async function offerInput(
  instance: Instance,
  wezterm: WezTerm,
  pane: PaneAddress,
  given: Input[],
): Promise<void> {
  const at = given.findLastIndex((input) => isInterrupt(pane, input));
  if (at > 0) await offerInput(instance, wezterm, pane, given.slice(0, at));
  // Only a tty on this machine can be given bytes that aren't UTF-8, and only by typing.
  const inputs = given.slice(Math.max(0, at)).map(({ kind, bytes }) => ({
    kind,
    bytes: kind === "paste" || !pane.tty ? encode(decode(bytes).toWellFormed()) : bytes,
  }));
  using turn = at < 0 ? tryLock(backlogPath(instance, pane)) : await takeInputTurn(instance, pane);
  if (at >= 0) await discardUnread(instance, pane);
  const held = new HeldInput(instance, pane.id);
  const writer = turn && held.isEmpty ? new Writer(instance, wezterm, pane, clock() + ROUND) : undefined;
  const rest = await writer?.sendAll(inputs) ?? inputs;
  if (rest.length === 0) return;
  held.add(rest);
  wakeServer(instance);
}

/** Sends some of the input that is held for a pane. */
export async function sendHeldInput(instance: Instance, wezterm: WezTerm, pane: PaneAddress): Promise<void> {
  using _turn = await takeInputTurn(instance, pane);
  const writer = new Writer(instance, wezterm, pane, clock() + ROUND);
  await new HeldInput(instance, pane.id).drain((input) => writer.send(input));
}
