// `attach-session` in a pty that is no WezTerm pane's, such as an editor's. This runs in the caller's own process. It gets
// the window's geometry from the server, reads the panes' text from WezTerm, and has the server type its input.
import type { Size } from "../../layout/cell.ts";
import type { Input } from "../../mux/effects/held-input.ts";
import { concat, decode, encode } from "../../os/bytes.ts";
import type { Client } from "../../os/client.ts";
import { attempt, Failure, messageOf } from "../../os/failure.ts";
import { DEFAULT_SIZE, ownSize, RawTerminal } from "../../os/own-terminal.ts";
import { clock, within } from "../../os/wait.ts";
import { WezTerm } from "../../wezterm/cli.ts";
import { unlessRefused, Unreachable } from "../../wezterm/errors.ts";
import { mouse } from "../../wezterm/protocol.ts";
import { drawWindow, type Frame } from "./frame.ts";
import { type Action, Keyboard } from "./keyboard.ts";
import { mouseEventOf } from "./mouse.ts";
import { ENTER, LEAVE, redraw, RESET } from "./redraw.ts";
import type { Requests, View } from "./requests.ts";
import { Screens } from "./screens.ts";
import { Typist } from "./typist.ts";

/** The panes are looked at after a quarter of the time that they have been quiet, within these milliseconds. */
const PAUSE = { afterKey: 2, afterOutput: 30, longest: 250 };
/** claude-squad's detach waits for a read of the pty to return, so something is written at least this often. */
const HEARTBEAT = 500;
/** How long half a character, or a paste, may wait for its rest. */
const INPUT_TIMEOUT = 300;
/** How long a pty that nobody reads may hold up the end. */
const LEAVE_TIMEOUT = 1000;
/** A server that was killed is replaced at the next request. */
const VIEW_TRIES = 3;

/** tmux's words for each signal that ends a client. */
const SIGNALS = { SIGHUP: "lost tty", SIGINT: "terminated", SIGTERM: "terminated" } as const;

/** Has the server run a call for a client, and gives the exit status. */
export type Run = (client: Client, args: string[]) => Promise<number>;

interface Ending {
  reason: string;
  status: number;
}

class Terminal {
  readonly #screens: Screens;
  readonly #keyboard = new Keyboard();
  readonly #typist = new Typist((inputs) => this.#type(inputs));
  readonly #ended = Promise.withResolvers<Ending>();
  #hasEnded = false;
  #view?: View;
  /** What the terminal has been sent, and the view that this was drawn from. */
  #drawn?: { frame: Frame; view: View };
  #unwritten: Uint8Array = new Uint8Array();
  /** These three are times, by `clock`. */
  #lastKey = -Infinity;
  #lastChange = 0;
  #lastWrite = 0;
  /** Ends the pause before the next look. */
  #wake = (): void => {};

  constructor(readonly client: Client, readonly wezterm: WezTerm, readonly run: Run) {
    this.#screens = new Screens(wezterm);
  }

  async ask<Verb extends keyof Requests>(
    verb: Verb,
    argument: Requests[Verb][0],
    parts: Uint8Array[] = [],
  ): Promise<Requests[Verb][1]> {
    let text = "";
    const take = (data: string | Uint8Array): void => void (text += typeof data === "string" ? data : decode(data));
    const input = (): ReadableStream<Uint8Array> => ReadableStream.from(parts);
    const client = { ...this.client, streams: { input, out: take, err: take } };
    if (await this.run(client, ["--terminal", verb, JSON.stringify(argument)]) !== 0) throw new Failure(text.trim());
    return text === "" ? undefined : JSON.parse(text);
  }

  #end(reason: string, status: number): void {
    this.#hasEnded = true;
    this.#ended.resolve({ reason, status });
    this.#wake();
  }

  #fail(error: unknown): void {
    const isGone = error instanceof Unreachable || messageOf(error).startsWith("no server running");
    this.#end(isGone ? "server exited" : messageOf(error), 1);
  }

  #show(view: View): void {
    this.#view = view;
    this.#keyboard.prefixes = view.prefixes.map(encode);
    this.#wake();
  }

  async #followViews(first: string): Promise<void> {
    for (let stamp = first, failures = 0; !this.#hasEnded;) {
      const news = await this.ask("view", { stamp }).catch((error) => {
        if (++failures >= VIEW_TRIES) throw error;
      });
      if (!news) continue;
      failures = 0;
      if (!news.view) return this.#end(news.ending ?? "exited", 0);
      if (news.stamp !== stamp) this.#show(news.view);
      stamp = news.stamp;
    }
  }

  async #type(inputs: Input[]): Promise<void> {
    const pieces = inputs.map(({ kind, bytes }) => ({ kind, size: bytes.length }));
    // A server that died may have typed it already, so it is not sent again. The bell says that it may be lost.
    await this.ask("type", pieces, inputs.map(({ bytes }) => bytes)).catch(() => this.#write("\x07"));
    this.#lastKey = clock();
    this.#wake();
  }

  async #point(report: string): Promise<void> {
    if (!this.#drawn || this.#drawn.view.isReadOnly) return;
    const { view, frame } = this.#drawn;
    const pointed = mouseEventOf(report, view.window, frame.corner);
    if (!pointed) return;
    const { wez } = view.panes.find(({ id }) => id === pointed.pane)!;
    await this.wezterm.ask([mouse(wez, pointed.event)]).catch(unlessRefused);
    this.#lastKey = clock();
    this.#wake();
  }

  /** Says whether the user has detached. */
  async #pass(inputs: Action[]): Promise<boolean> {
    for (const input of inputs) {
      if (input.kind === "detach") return true;
      if (input.kind === "mouse") await this.#point(input.report);
      else await this.#typist.add(input);
    }
    return false;
  }

  async #readInput(typeAhead: Uint8Array): Promise<void> {
    const reader = this.client.streams.input().getReader();
    // Reading a pty that has closed gives an error on Linux, and the end on macOS.
    const read = (): Promise<Uint8Array | undefined> => reader.read().then(({ value }) => value, () => undefined);
    for (let bytes: Uint8Array | undefined = typeAhead; bytes && !this.#hasEnded;) {
      if (await this.#pass(this.#keyboard.read(bytes))) {
        await this.#typist.finish();
        return await this.ask("leave", { isDetaching: true });
      }
      const next = read();
      const isLate = this.#keyboard.isWaiting && !await within(INPUT_TIMEOUT, next.then(() => true));
      if (isLate) await this.#pass(this.#keyboard.flush());
      bytes = await next;
    }
    this.#end(SIGNALS.SIGHUP, 1);
  }

  #write(text: string): void {
    this.#unwritten = concat([this.#unwritten, encode(text)]);
    this.#lastWrite = clock();
  }

  async #draw(size: Size): Promise<void> {
    const view = this.#view!;
    if (await this.#screens.renew(view.panes) || view !== this.#drawn?.view) {
      const frame = drawWindow(view.window, this.#screens.all, size);
      this.#write(redraw(this.#drawn?.frame, frame));
      this.#drawn = { frame, view };
      this.#lastChange = clock();
    } else if (clock() - this.#lastWrite >= HEARTBEAT) this.#write(RESET);
  }

  get #pause(): number {
    const afterKey = Math.max(PAUSE.afterKey, (clock() - this.#lastKey) / 4);
    return Math.min(afterKey, Math.max(PAUSE.afterOutput, (clock() - this.#lastChange) / 4), PAUSE.longest);
  }

  /** claude-squad reads a pty only while its user looks at it. Meanwhile nothing is drawn, but sizes and keys still count. */
  async #keepDrawing({ output }: RawTerminal, first: Size): Promise<void> {
    for (let size = first; !this.#hasEnded;) {
      const woken = new Promise<void>((resolve) => this.#wake = resolve);
      const present = ownSize() ?? size;
      if (present.width !== size.width || present.height !== size.height) {
        size = present;
        this.#drawn = undefined;
        await this.ask("resize", size);
      }
      if (this.#unwritten.length === 0) await this.#draw(size);
      const count = this.#unwritten.length > 0 ? output.writeSome(this.#unwritten) : 0;
      this.#unwritten = this.#unwritten.subarray(count);
      // A frame may be larger than a pty holds. While its reader keeps up, the rest follows at once.
      await within(count > 0 && this.#unwritten.length > 0 ? 1 : this.#pause, woken);
    }
  }

  /** Runs until the terminal is to end, and leaves the tty as it was. */
  async serve(tty: string, size: Size, view: View, stamp: string): Promise<Ending> {
    using terminal = new RawTerminal(tty);
    for (const [signal, reason] of Object.entries(SIGNALS)) {
      Deno.addSignalListener(signal as Deno.Signal, () => this.#end(reason, 1));
    }
    Deno.addSignalListener("SIGWINCH", () => this.#wake());
    this.#write(ENTER);
    this.#show(view);
    const work = [this.#followViews(stamp), this.#readInput(terminal.typeAhead), this.#keepDrawing(terminal, size)];
    for (const each of work) each.catch((error) => this.#fail(error));
    const ending = await this.#ended.promise;
    await this.#pass(this.#keyboard.flush());
    await this.#typist.finish();
    await this.ask("leave", { isDetaching: false }).catch(() => {});
    await terminal.output.write(concat([this.#unwritten, encode(LEAVE)]), LEAVE_TIMEOUT);
    return ending;
  }
}

/** Runs a command line that attaches, for a caller whose input is a tty. Gives the exit status. */
export async function runTerminal(
  client: Client,
  socket: string,
  tty: string,
  args: string[],
  run: Run,
): Promise<number> {
  const size = ownSize() ?? DEFAULT_SIZE;
  const status = await run(client, ["--tty", JSON.stringify({ tty, size }), ...args]);
  // Its looks at the panes would flood the call log.
  const unlogged = { ...client, env: { ...client.env, CLAUDE_WEZ_LOG: undefined } };
  const terminal = new Terminal(unlogged, new WezTerm(socket, unlogged), run);
  // The call may have closed WezTerm's last pane.
  const news = await terminal.ask("view", {}).catch(() => undefined);
  const ending = news?.view
    ? await terminal.serve(tty, size, news.view, news.stamp)
    : news?.ending && { reason: news.ending, status: 0 };
  if (!ending) return status;
  attempt(() => client.streams.out(`[${ending.reason}]\n`));
  return ending.status || status;
}
