// Moves text between one pane and its pipe's command. A command that stops reading stops the pump, and the pane's
// scrollback then holds what it has yet to get. So at most one reading is ever held, and that is saved for the next server.
import { inputOf, sendInput } from "../mux/effects/input.ts";
import type { PaneAddress, Pipe } from "../mux/model/state.ts";
import { Follower } from "../mux/output/follower.ts";
import { pipeBase, type PipeProgress, releasePipe, savedProgress, saveProgress } from "../mux/output/pipes.ts";
import { concat, encode } from "../os/bytes.ts";
import { Descriptor, hasReader } from "../os/descriptor.ts";
import { hasUnreadInput } from "../os/tty.ts";
import { poll } from "../os/wait.ts";
import type { Call } from "../tmux/queue/call.ts";

/** How long a command may leave its input unread before the pump rests. */
const PATIENCE = 50;
/** How many characters are typed at a time. Even of the longest kind, they fit in what may be typed ahead. */
const INPUT_STEP = /^.{1,2000}/su;

export class Pump implements Disposable {
  readonly #call: Call;
  readonly #base: string;
  readonly #output?: Descriptor;
  readonly #input?: Descriptor;
  readonly #decoder = new TextDecoder();
  #follower?: Follower;
  #progress?: PipeProgress;
  #unsent: Uint8Array;
  #untyped = "";
  #isTyping = false;
  /** Undefined once the pane has closed. */
  #pane?: PaneAddress;
  #takesInput = true;
  #isClosing = false;

  /** `signal` says that the server is giving way. */
  constructor(call: Call, readonly pipe: Pipe, readonly signal: AbortSignal) {
    this.#call = call;
    this.#progress = savedProgress(call.instance, pipe.id);
    this.#unsent = Uint8Array.fromBase64(this.#progress?.unsent ?? "");
    this.#base = pipeBase(call.instance, pipe.id);
    this.#output = Descriptor.open(`${this.#base}.out`, "write");
    this.#input = pipe.givesInput ? Descriptor.open(`${this.#base}.in`, "read") : undefined;
  }

  /** Tells it how things stand in the model. */
  update(pane: PaneAddress | undefined, isDead: boolean, isClosing: boolean): void {
    this.#pane = pane;
    this.#takesInput = !isDead;
    this.#isClosing = isClosing || !pane;
    if (!pane || !this.pipe.takesOutput || this.#follower?.pane.wez === pane.wez) return;
    // A respawn may have put another of WezTerm's panes in the pane's place.
    const position = this.#progress?.wez === pane.wez ? this.#progress.position : undefined;
    this.#follower = new Follower(this.#call.wezterm, pane, position);
  }

  /** The pipe was closed, or its pane was, or its command has ended and has had its say. */
  get isOver(): boolean {
    if (this.#isClosing) return true;
    return !this.#hasReader() && !this.#isTyping && !this.#hasInput();
  }

  /** Besides that, the command has taken all that it will. */
  get isDone(): boolean {
    const hasAll = this.#unsent.length === 0 && (!this.#follower || this.#progress?.isComplete === true);
    return this.isOver && (hasAll || !this.#hasReader());
  }

  #hasReader(): boolean {
    return hasReader(`${this.#base}.out`);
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
    if (this.#isTyping || this.#isClosing || !this.#hasInput()) return;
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
      if (this.#takesInput) await sendInput(instance, wezterm, pane, [inputOf("type", text)]);
    }
  }

  /** Gives the command what it has room for. The next server goes on from what is saved, so nothing may come between. */
  #write(progress: Partial<PipeProgress> = {}): boolean {
    const count = this.#output?.writeSome(this.#unsent) ?? 0;
    this.#unsent = this.#unsent.subarray(count);
    if (count === 0 && Object.keys(progress).length === 0) return false;
    this.#progress = { ...this.#progress, ...progress, unsent: this.#unsent.toBase64() };
    saveProgress(this.#call.instance, this.pipe.id, this.#progress);
    return true;
  }

  /** Says whether the command has taken everything. */
  async #send(): Promise<boolean> {
    while (this.#unsent.length > 0 && await poll(() => this.#write(), { timeout: PATIENCE }));
    return this.#unsent.length === 0;
  }

  async #read(follower: Follower, isLast: boolean): Promise<void> {
    const text = await follower.read(isLast);
    if (text === "") return;
    this.#unsent = concat([this.#unsent, encode(text)]);
    this.#write({ wez: follower.pane.wez, position: follower.position });
  }

  /** Passes on what the pane has printed. */
  async pass(): Promise<void> {
    const follower = this.#follower;
    if (follower && this.isOver && !this.#progress?.isComplete) {
      if (this.#pane && this.#hasReader()) await this.#read(follower, true).catch(() => {});
      this.#write({ isComplete: true });
    }
    if (!await this.#send() || !follower || this.isOver) return;
    const goesOn = (): boolean => follower.isFlooding && !this.#isClosing && !this.signal.aborted;
    do await this.#read(follower, false); while (await this.#send() && goesOn());
  }

  /** The command then reads the end of its input. */
  release(): void {
    releasePipe(this.#call.instance, this.pipe.id);
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.#isClosing = true;
    this.#input?.[Symbol.dispose]();
    this.#output?.[Symbol.dispose]();
  }
}
