// Lends the inbox's keyboard to one agent, for one dialog or one prompt. A key goes to the agent only straight after a look
// has found the same dialog that the user was shown when they pressed it.
import { type Dialog, dialogOn } from "../agents/dialog.ts";
import type { Kind } from "../agents/kind.ts";
import type { AgentRecord } from "../agents/record.ts";
import type { Connection } from "../connection/connection.ts";
import { writeTo } from "../connection/panes.ts";
import { hasUnreadInput } from "../os/tty.ts";
import { clock, poll, sleep, within } from "../os/wait.ts";
import { type Observation, observe, PASTE_PAUSE } from "../relay/deliver.ts";
import { Deafness, isDecisive, type Key } from "./keys.ts";

/** Ctrl-]. */
const LEAVE_KEY = "\x1d";
/** These are milliseconds: between two looks while no key comes, and for a key to show its effect. */
const LOOK_INTERVAL = 120;
const EFFECT_TIMEOUT = 1000;
/** Nobody reads a dialog and answers it in less. */
const READING_TIME = 250;

/** What the user is shown of the agent. */
export interface Sight extends Observation {
  dialog?: Dialog;
}

/** The user left, or answered; the agent moved on by itself; or its dialog can't be shown whole. */
export type Ending = "left" | "answered" | "changed" | "too large";

/** The cursor keys, Tab and Backspace answer nothing. */
function isMovement({ text, isPaste }: Key): boolean {
  return !isPaste && /^(\x1b\[[\d;]*[A-DFHZ]|\t|\x7f)$/.test(text);
}

function isText({ text, isPaste }: Key): boolean {
  return !isPaste && !/\p{Cc}/u.test(text);
}

/** What a key changes. Above a dialog, the conversation may blink by itself. */
function pictureOf({ rows, dialog, screen: { cursorX, cursorY } }: Sight): string {
  return JSON.stringify([rows.slice(dialog?.top), cursorX, cursorY]);
}

export class Answering {
  /** What was last drawn. */
  sight?: Sight;
  #keys: Key[] = [];
  readonly #deafness = new Deafness();
  /** Ends the pause before the next look. */
  #wake = (): void => {};
  /** These two are times, by `clock`: when the present question was first drawn, and when a key was last sent. */
  #shown = Infinity;
  #sent = -Infinity;

  /** `show` draws a sight, and says whether all of its dialog fitted. */
  constructor(
    readonly connection: Connection,
    readonly agent: AgentRecord,
    readonly kind: Kind,
    readonly show: (sight: Sight) => boolean,
  ) {}

  take(key: Key): void {
    if (key.text !== LEAVE_KEY && this.#deafness.drops(key)) return;
    this.#keys.push(key);
    this.#wake();
  }

  /** The keys that are still waiting at the end are dropped. */
  async run(): Promise<Ending> {
    let sight = await this.#look();
    let last: Key | undefined;
    while (true) {
      const ending = this.#endingAt(sight, last);
      if (ending) return ending;
      if (sight.dialog?.question !== this.sight?.dialog?.question) this.#shown = clock();
      if (!this.show(sight)) return "too large";
      this.sight = sight;

      this.#keys = this.#keys.filter(({ text, time }) =>
        !sight.dialog || time > this.#shown + READING_TIME || text === LEAVE_KEY
      );
      if (this.#keys[0]?.text === LEAVE_KEY) return "left";
      last = this.#nextKey(sight);
      sight = last ? await this.#send(last, sight) : await this.#awaitKey();
    }
  }

  async #look(): Promise<Sight> {
    const seen = await observe(this.connection, this.kind, this.agent.pane);
    return { ...seen, dialog: seen.state === "asking" ? dialogOn(seen.screen) : undefined };
  }

  /** `last` is the key that was sent since the look before. */
  #endingAt({ pid, dialog, rule }: Sight, last: Key | undefined): Ending | undefined {
    if (pid !== this.agent.pid) return "changed";
    if (!this.sight) return undefined;
    const former = this.sight.dialog;
    const wasDecisive = last !== undefined && isDecisive(last);
    // After a backslash, Enter only starts another line.
    if (!former) {
      return dialog ? "changed" : wasDecisive && last.text === "\r" && rule !== "draft" ? "answered" : undefined;
    }
    if (former.tabs !== undefined && former.tabs === dialog?.tabs) return undefined;
    // The next dialog may look just like this one, so Enter is the end even if nothing seems to have changed.
    if (dialog?.question === former.question && !wasDecisive) return undefined;
    return clock() - this.#sent < 2 * EFFECT_TIMEOUT ? "answered" : "changed";
  }

  /** In a dialog any letter may be the answer, so each goes by itself. At a prompt they go together. */
  #nextKey({ dialog }: Sight): Key | undefined {
    const [first] = this.#keys;
    if (!first || (!dialog && first.text === "\r" && clock() - this.#sent < PASTE_PAUSE)) return undefined;
    this.#keys.shift();
    let { text } = first;
    while (!dialog && isText(first) && this.#keys.length > 0 && isText(this.#keys[0])) text += this.#keys.shift()!.text;
    return { ...first, text };
  }

  async #awaitKey(): Promise<Sight> {
    if (this.#keys.length > 0) await sleep(PASTE_PAUSE - (clock() - this.#sent));
    else await within(LOOK_INTERVAL, new Promise<void>((resolve) => this.#wake = resolve));
    return await this.#look();
  }

  /** Gives a look from after the key has had its effect. */
  async #send(key: Key, before: Sight): Promise<Sight> {
    await writeTo(this.connection, this.agent.pane, key.text, key.isPaste ? "paste" : "type");
    this.#sent = clock();
    const mayAnswer = isDecisive(key) || (before.dialog !== undefined && !isMovement(key));
    if (!mayAnswer) return await this.#look();
    const after = await poll(async () => {
      const wasRead = !hasUnreadInput(before.tty);
      const now = await this.#look();
      return wasRead && pictureOf(now) !== pictureOf(before) && now;
    }, { timeout: EFFECT_TIMEOUT, interval: 20 });
    // The keys behind it were pressed before the user could see what it did.
    if (before.dialog && (!after || isDecisive(key) || after.dialog?.question !== before.dialog.question)) {
      this.#keys = this.#keys.filter(({ text }) => text === LEAVE_KEY);
      this.#deafness.begin("brief");
    }
    return after ?? await this.#look();
  }
}
