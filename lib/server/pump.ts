// Moves text between one pane and its pipe's command. A command that stops reading stops the pump, and the pane's
// scrollback then holds what it has yet to get. So at most one reading is ever held, and that is saved for the next server.
import { inputOf, sendInput } from "../mux/effects/input.ts";
import type { PaneAddress, Pipe } from "../mux/model/state.ts";
import { OutputFollower } from "../mux/output/follower.ts";
import { pipeFolder, type PipeProgress, releasePipe, savedProgress, saveProgress } from "../mux/output/pipes.ts";
import { Descriptor, hasReader } from "../os/descriptor.ts";
import { attempt } from "../os/failure.ts";
import { remove, stat } from "../os/paths.ts";
import { hasUnreadInput } from "../os/tty.ts";
import { poll } from "../os/wait.ts";
import { writeAtomically } from "../store/files.ts";
import type { Call } from "../tmux/queue/call.ts";

/** How long a command may leave its input unread before the pump rests. */
const UNREAD_TIMEOUT = 50;
/** How many characters are typed at a time. Even of the longest kind, they fit in what may be typed ahead. */
const INPUT_STEP = /^.{1,2000}/su;

export class Pump {
  readonly #call: Call;
  readonly #folder: string;
  readonly #decoder = new TextDecoder();
  #follower?: OutputFollower;
  #progress?: PipeProgress;
  /** What has been read and is in no file yet, as when the disk is full. */
  #unsaved = "";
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
    this.#folder = pipeFolder(call.instance, pipe.id);
  }

  /** Tells it how things stand in the model. */
  update(pane: PaneAddress | undefined, isDead: boolean, isClosing: boolean): void {
    this.#pane = pane;
    this.#takesInput = !isDead;
    this.#isClosing = isClosing || !pane;
    if (!pane || !this.pipe.takesOutput || this.#follower?.pane.wez === pane.wez) return;
    // A respawn may have put another of WezTerm's panes in the pane's place.
    const position = this.#progress?.wez === pane.wez ? this.#progress.position : undefined;
    this.#follower = new OutputFollower(this.#call.wezterm, pane, position);
  }

  /** The pipe was closed, or its pane was, or its command has ended and has had its say. */
  get isOver(): boolean {
    if (this.#isClosing) return true;
    return !this.#hasReader() && !this.#isTyping && !this.#hasInput();
  }

  /** Besides that, the command has taken all that it will. */
  get isDone(): boolean {
    const hasAll = this.#isTaken() && (!this.#follower || this.#progress?.isComplete === true);
    return this.isOver && (hasAll || !this.#hasReader());
  }

  #hasReader(): boolean {
    return hasReader(`${this.#folder}/running`);
  }

  get isDue(): boolean {
    return this.#unsaved !== "" || !this.#isTaken() || this.#follower?.isDue === true;
  }

  /** Has the pipe's shell look at its files. */
  #ring(name: "printed" | "taken"): void {
    using pipe = Descriptor.open(`${this.#folder}/${name}`, "write");
    pipe?.writeSome(Uint8Array.of(0x0a));
  }

  #hasInput(): boolean {
    if (this.#untyped !== "" || !this.pipe.givesInput) return this.#untyped !== "";
    const path = `${this.#folder}/in`;
    const bytes = stat(path) && attempt(() => Deno.readFileSync(path));
    if (bytes) {
      this.#untyped = this.#decoder.decode(bytes, { stream: true });
      remove(path);
      this.#ring("taken");
    }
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
      if (tty && !await poll(() => !hasUnreadInput(tty), { timeout: UNREAD_TIMEOUT })) return;
      const [text] = this.#untyped.match(INPUT_STEP)!;
      this.#untyped = this.#untyped.slice(text.length);
      if (this.#takesInput) await sendInput(instance, wezterm, pane, [inputOf("type", text)]);
    }
  }

  #piece(name: "out" | "draft", number: number = this.#progress?.pieces ?? 0): string {
    return `${this.#folder}/${name}.${number}`;
  }

  #isTaken(): boolean {
    return !stat(this.#piece("draft")) && !stat(this.#piece("out"));
  }

  #save(progress: Partial<PipeProgress>): void {
    const saved = { ...this.#progress, ...progress };
    saveProgress(this.#call.instance, this.pipe.id, saved);
    this.#progress = saved;
  }

  /** A piece is a draft until the position after it is saved. So a server that is killed neither loses nor repeats it. */
  #publish(): void {
    if (stat(this.#piece("draft"))) Deno.renameSync(this.#piece("draft"), this.#piece("out"));
    this.#ring("printed");
  }

  /** Says whether the command has taken everything. */
  async #send(): Promise<boolean> {
    if (this.#isTaken()) return true;
    this.#publish();
    return await poll(() => this.#isTaken(), { timeout: UNREAD_TIMEOUT }) === true;
  }

  async #read(follower: OutputFollower, isLast: boolean): Promise<void> {
    this.#unsaved += await follower.read(isLast);
    if (this.#unsaved === "") return;
    this.#publish();
    const pieces = (this.#progress?.pieces ?? 0) + 1;
    writeAtomically(this.#piece("draft", pieces), this.#unsaved);
    this.#save({ wez: follower.pane.wez, position: follower.position, pieces });
    this.#unsaved = "";
  }

  /** Passes on what the pane has printed. */
  async pass(): Promise<void> {
    const follower = this.#follower;
    if (follower && this.isOver && !this.#progress?.isComplete) {
      if (!this.#hasReader()) return;
      if (this.#pane) await this.#read(follower, true).catch(() => {});
      this.#save({ isComplete: true });
    }
    if (!await this.#send() || !follower || this.isOver) return;
    const goesOn = (): boolean => follower.isFlooding && !this.#isClosing && !this.signal.aborted;
    do await this.#read(follower, false); while (await this.#send() && goesOn());
  }

  /** The command then reads the end of its input. */
  release(): void {
    releasePipe(this.#call.instance, this.pipe.id);
    this.stop();
  }

  /** Types no more. */
  stop(): void {
    this.#isClosing = true;
  }
}
