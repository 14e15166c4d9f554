// Text into a pane. WezTerm writes typed text from its main thread, so text that a program doesn't read freezes every
// window. Nothing is sent beyond what the pane's tty is known to hold.
import { encode } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { readText } from "../os/paths.ts";
import { hasUnreadInput, INPUT_ROOM } from "../os/tty.ts";
import { poll, sleep } from "../os/wait.ts";
import { privateFolder } from "../store/files.ts";
import { lock } from "../store/lock.ts";
import { WezTerm } from "../wezterm/cli.ts";
import type { Instance } from "./instance.ts";
import { baseOf } from "./keeper.ts";
import type { Pane } from "./state.ts";

/** How long a program may leave its input unread. */
const STALL = 3000;
/** A key or two, such as Ctrl-C, still fits when longer text doesn't. */
const KEY_SIZE = 8;
const KEY_RESERVE = INPUT_ROOM / 16;
/** WezTerm writes a paste from another thread. A tty that stays empty this long has had all of it. */
const PASTE_QUIET = 15;

/** The bytes that may be waiting in a pane's tty: all that were sent, by any call, since it was last seen empty. */
class Backlog {
  #count: number;

  constructor(readonly path: string, readonly tty: string | undefined) {
    // A pane on another machine has no tty here to look at, so each call gets one allowance.
    this.#count = tty ? Number(readText(path)) || 0 : 0;
  }

  isEmpty(): boolean {
    if (this.tty && hasUnreadInput(this.tty) === false) this.#count = 0;
    return this.#count === 0;
  }

  room(): number {
    return this.isEmpty() ? INPUT_ROOM : INPUT_ROOM - this.#count;
  }

  add(count: number): void {
    this.#count += count;
    Deno.writeTextFileSync(this.path, `${this.#count}`.padEnd(12), { mode: 0o600 });
  }
}

function stalled(pane: Pane, delivered: number, total: number): Failure {
  return new Failure(`pane %${pane.id} is not reading its input: ${delivered} of ${total} bytes were delivered`);
}

/** Call this without the instance's lock: it waits for the reader. A paste is bracketed if the program asked for that. */
export async function sendInput(
  instance: Instance,
  client: Client,
  pane: Pane,
  text: string,
  how: "type" | "paste",
): Promise<void> {
  if (!text.isWellFormed()) throw new Failure("WezTerm can only send UTF-8 to a pane, and these bytes are not UTF-8");
  const bytes = encode(text);
  if (bytes.length === 0) return;
  privateFolder(`${instance.path}/panes`);
  const path = `${baseOf(instance, pane)}.input`;
  using _turn = await lock(path);
  const backlog = new Backlog(path, pane.tty);
  const wezterm = new WezTerm(instance.socket, client);
  const reserve = bytes.length <= KEY_SIZE ? KEY_RESERVE : 0;

  for (let at = 0; at < bytes.length;) {
    const nextEnd = (): number => {
      let end = Math.min(bytes.length, at + backlog.room() + reserve);
      while (end > at && (bytes[end] & 0xc0) === 0x80) end--;
      return end > at ? end : 0;
    };
    const end = await poll(nextEnd, { timeout: STALL, interval: 10 });
    if (!end) throw stalled(pane, at, bytes.length);
    // A paste never blocks WezTerm, and can't be cut without closing its brackets.
    const part = how === "paste" ? bytes : bytes.subarray(at, end);
    backlog.add(part.length);
    await wezterm.send(pane.wez!, part, how);
    at += part.length;
    if (how === "type") continue;
    await sleep(PASTE_QUIET);
    if (end < bytes.length && pane.tty) await drained(pane, backlog, bytes.length);
  }
}

/** Typed text would overtake the rest of a long paste. */
async function drained(pane: Pane, backlog: Backlog, total: number): Promise<void> {
  let lastEmpty = Date.now();
  for (let quietSince = Date.now(); Date.now() - quietSince < PASTE_QUIET; await sleep(1)) {
    if (hasUnreadInput(backlog.tty!)) quietSince = Date.now();
    else lastEmpty = Date.now();
    if (Date.now() - lastEmpty > STALL) {
      throw new Failure(
        `pane %${pane.id} is not reading its input: all ${total} bytes were delivered to WezTerm, which holds the rest`,
      );
    }
  }
}
