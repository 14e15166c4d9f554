// Keys that the user typed into a pane that had taken the focus as it opened. They are read from that pane's tty, which has
// no program yet, and typed again in the pane that they were meant for.
import { decode } from "../../os/bytes.ts";
import { takeInput } from "../../os/tty.ts";
import { poll } from "../../os/wait.ts";
import { Refused } from "../../wezterm/errors.ts";
import type { WezPaneId } from "../../wezterm/listing.ts";
import { keys, type Message, type Protocol } from "../../wezterm/protocol.ts";
import { type Kept, leadsGroup } from "../keeper/records.ts";

/**
 * WezTerm writes a pane's keys from a thread of their own, which a busy machine can hold up. So we queue this character
 * behind them, and once it has been read, all of them have. Unicode reserves it for such uses, and no keyboard has it.
 */
const END_MARK = "\ufdd0";
/** How long a tty may stay empty before the mark is given up on. */
const SILENCE = 20_000;
/** Someone who has typed nothing for this long has paused. */
const PAUSE = 150;
/** How many times the focus waits for the next key, before it goes back regardless. */
const MAX_WAITS = 8;

/** A pane that has taken the focus. Its tty gives each key as it comes. */
export interface Catcher {
  wez: WezPaneId;
  tty: string;
  /** The pid of its keeper. */
  keeper: number;
  /** The pane that its keys belong to. */
  owner: WezPaneId;
}

/** False if WezTerm refuses, as it does when the pane has closed. */
async function tryToType(protocol: Protocol, pane: WezPaneId, text: string): Promise<boolean> {
  try {
    if (text !== "") await protocol.ask(keys(pane, text));
    return true;
  } catch (error) {
    if (error instanceof Refused) return false;
    throw error;
  }
}

function take({ tty }: Catcher): string {
  return decode(takeInput(tty)).toWellFormed();
}

/** Passes on every key that WezTerm has given to a catcher so far, and says whether there was any. */
async function empty(protocol: Protocol, catcher: Catcher): Promise<boolean> {
  let typed = take(catcher);
  let hadKeys = typed !== "";
  await tryToType(protocol, catcher.owner, typed);
  let isAwaited = await tryToType(protocol, catcher.wez, END_MARK);
  // Nothing more comes to a pane that has closed.
  const next = (): string | false => take(catcher) || (!leadsGroup(catcher.keeper) && END_MARK);
  while (isAwaited) {
    const text = await poll(next, { timeout: SILENCE, interval: 2 }) ?? END_MARK;
    isAwaited = !text.includes(END_MARK);
    typed = text.replaceAll(END_MARK, "");
    hadKeys ||= typed !== "";
    await tryToType(protocol, catcher.owner, typed);
  }
  return hadKeys;
}

export class Strays {
  readonly #catchers = new Map<Kept["id"], Catcher>();

  get hasCatchers(): boolean {
    return this.#catchers.size > 0;
  }

  catchIn({ id }: Kept, catcher: Catcher): void {
    this.#catchers.set(id, catcher);
  }

  stopCatchingIn({ id }: Kept): void {
    this.#catchers.delete(id);
  }

  /** Passes on every key that has strayed so far, and says whether any had. */
  async passOn(protocol: Protocol): Promise<boolean> {
    let hadKeys = false;
    for (const catcher of this.#catchers.values()) {
      if (await empty(protocol, catcher)) hadKeys = true;
    }
    return hadKeys;
  }

  /**
   * Sends a request that moves the focus. A key that strays while it is on its way could be overtaken by the next. So if
   * the user is typing, it goes just after a key, which is when the next one is furthest off.
   */
  async passOnAround(protocol: Protocol, focus: Message): Promise<void> {
    let nextKey: Message[] = [];
    // No key comes while WezTerm is busy drawing, either. Passing on waits for WezTerm, and so tells that from a pause.
    for (let tries = 0; tries < MAX_WAITS && nextKey.length === 0; tries++) {
      const isTyping = await this.passOn(protocol);
      if (!isTyping) break;
      nextKey = await this.#nextKey();
    }
    await protocol.ask([...nextKey, focus]);
    await this.passOn(protocol);
  }

  /** Waits for a key, and gives the requests that pass it on. There are none if it doesn't come soon. */
  async #nextKey(): Promise<Message[]> {
    const waiting = (): Message[] | false => {
      const requests = [...this.#catchers.values()].flatMap((catcher) => keys(catcher.owner, take(catcher)));
      return requests.length > 0 && requests;
    };
    return await poll(waiting, { timeout: PAUSE, interval: 1 }) ?? [];
  }
}
