// Moves text between one pane and its pipe's command. A command that stops reading stops the pump, and the pane's
// scrollback then holds what it has yet to get. So at most one reading is ever held here.
import { sendInput } from "../mux/effects/input.ts";
import type { PaneAddress, Pipe } from "../mux/model/state.ts";
import { Follower } from "../mux/output/follower.ts";
import { pipeBase, releasePipe, savedPosition, savePosition } from "../mux/output/pipes.ts";
import { concat, encode } from "../os/bytes.ts";
import { Descriptor } from "../os/descriptor.ts";
import { hasUnreadInput } from "../os/tty.ts";
import { poll } from "../os/wait.ts";
import type { Call } from "../tmux/queue/call.ts";

/** How long a command may leave its input unread before the pump rests. */
const PATIENCE = 50;
/** The same once the pipe is closed, after which the rest is dropped. */
const LAST_PATIENCE = 10_000;
/** How many characters are typed at a time. Even of the longest kind, they fit in what may be typed ahead. */
const INPUT_STEP = /^.{1,2000}/su;

export class Pump {
  readonly #call: Call;
  readonly #pipe: Pipe;
  readonly #base: string;
  readonly #output?: Descriptor;
  readonly #input?: Descriptor;
  readonly #decoder = new TextDecoder();
  #follower?: Follower;
  #unsent: Uint8Array = new Uint8Array();
  #untyped = "";
  #isTyping = false;
  /** Undefined once the pane has closed. */
  #pane?: PaneAddress;
  #takesInput = true;
  #isClosing = false;

  constructor(call: Call, pipe: Pipe) {
    this.#call = call;
    this.#pipe = pipe;
    this.#base = pipeBase(call.instance, pipe.id);
    this.#output = Descriptor.open(`${this.#base}.out`, "write");
    this.#input = pipe.givesInput ? Descriptor.open(`${this.#base}.in`, "read") : undefined;
  }

  /** Tells it how things stand in the model. */
  update(pane: PaneAddress | undefined, isDead: boolean, isClosing: boolean): void {
    this.#pane = pane;
    this.#takesInput = !isDead;
    this.#isClosing = isClosing || !pane;
    if (!pane || !this.#pipe.takesOutput || this.#follower?.pane.wez === pane.wez) return;
    this.#follower = new Follower(this.#call.wezterm, pane, savedPosition(this.#base, pane.wez));
  }

  /** The pipe was closed, or its pane was, or its command has ended and has had its say. */
  get isOver(): boolean {
    if (this.#isClosing) return true;
    return !this.#output?.hasReader() && !this.#isTyping && !this.#hasInput();
  }

  get isDue(): boolean {
    return this.#unsent.length > 0 || this.#follower?.isDue === true;
  }

  #hasInput(): boolean {
    if (this.#untyped === "" && this.#input) this.#untyped = this.#decoder.decode(this.#input.read(), { stream: true });
    return this.#untyped !== "";
  }

  /** Starts typing what the command has printed, for as long as the pane's program reads it. */
  type(): void {
    if (this.#isTyping || !this.#hasInput()) return;
    this.#isTyping = true;
    this.#typeAll().catch(() => {}).finally(() => this.#isTyping = false);
  }

  async #typeAll(): Promise<void> {
    const { instance, wezterm } = this.#call;
    for (let pane = this.#pane; pane && !this.#isClosing && this.#hasInput(); pane = this.#pane) {
      const { tty } = pane;
      if (tty && !await poll(() => !hasUnreadInput(tty), { timeout: PATIENCE })) return;
      const [text] = this.#untyped.match(INPUT_STEP)!;
      this.#untyped = this.#untyped.slice(text.length);
      if (this.#takesInput) await sendInput(instance, wezterm, pane, text, "type");
    }
  }

  /** Says whether the command has taken everything. */
  async #send(patience: number): Promise<boolean> {
    const output = this.#output;
    while (this.#unsent.length > 0 && output?.hasReader()) {
      const count = await poll(() => output.writeSome(this.#unsent), { timeout: patience });
      if (!count) return false;
      this.#unsent = this.#unsent.subarray(count);
    }
    return this.#unsent.length === 0;
  }

  async #read(follower: Follower, isLast: boolean): Promise<void> {
    const text = await follower.read(isLast);
    if (text === "") return;
    const bytes = concat([this.#unsent, encode(text)]);
    // The next server goes on from the saved position, so nothing may come between these two steps.
    this.#unsent = bytes.subarray(this.#output?.writeSome(bytes));
    savePosition(this.#base, follower.pane.wez, follower.position);
  }

  /** Passes on what the pane has printed. */
  async pass(): Promise<void> {
    const follower = this.#follower;
    if (!follower || !await this.#send(PATIENCE)) return;
    do await this.#read(follower, false); while (await this.#send(PATIENCE) && follower.isFlooding && !this.#isClosing);
  }

  /** Passes on the last of the output. The command may go on reading that after this has returned. */
  async close(): Promise<void> {
    if (this.#pane && this.#follower && this.#output?.hasReader()) {
      await this.#read(this.#follower, true).catch(() => {});
    }
    this.#isClosing = true;
    this.#input?.[Symbol.dispose]();
    releasePipe(this.#base);
    this.#send(LAST_PATIENCE).finally(() => this.#output?.[Symbol.dispose]());
  }
}
