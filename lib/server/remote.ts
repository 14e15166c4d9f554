// The process of a caller, as the server reaches it through a slot.
import { MAX_BUFFER } from "../mux/buffers.ts";
import { concat, decode, encode } from "../os/bytes.ts";
import type { Remote, Streams } from "../os/client.ts";
import { Descriptor, hasReader, makeFifo } from "../os/descriptor.ts";
import { Failure } from "../os/failure.ts";
import { worksAsMac } from "../os/libc.ts";
import { remove } from "../os/paths.ts";
import { linesOf } from "../os/streams.ts";
import { clock, poll } from "../os/wait.ts";
import type { FileAnswer, FileRequest } from "../tmux/shim/conversation.ts";
import type { Slot } from "./slot.ts";

/** How often a call that is taking a while passes on its output, and checks that its caller is still there. */
const INTERVAL = 200;
/** A shell gets longer output through the bulk pipe. */
const LONGEST_LINE = 1024;
/** What any empty pipe or socket takes. macOS doesn't say whether a shell's output is non-blocking, so more may be lost. */
const SAFE_ON_MACOS = 8192;
/** How long a shell may take to become the program. It has no pipe open meanwhile. */
const HANDOVER_TIMEOUT = 20_000;
/** Base64 makes a third more of a buffer. */
const MAX_LINE = 2 * MAX_BUFFER;

function escaped(bytes: Uint8Array): string {
  const isPlain = (byte: number): boolean => byte >= 0x20 && byte < 0x7f && byte !== 0x5c;
  return Array.from(
    bytes,
    (byte) => isPlain(byte) ? String.fromCharCode(byte) : `\\0${byte.toString(8).padStart(3, "0")}`,
  ).join("");
}

export class RemoteCaller implements Remote, Disposable {
  readonly #slot: Slot;
  readonly #gone = new AbortController();
  readonly #timer = setInterval(() => this.#tick(), INTERVAL);
  readonly #unsent: { stream: "out" | "err"; parts: Uint8Array[] }[] = [];
  /** Messages go out one at a time. This resolves when the last has. */
  #sending: Promise<unknown> = Promise.resolve();
  #isShell: boolean;
  #sentToShell = 0;
  #awayUntil = 0;

  readonly signal: AbortSignal = this.#gone.signal;
  readonly streams: Streams = {
    out: (data) => this.#add("out", data),
    err: (data) => this.#add("err", data),
    input: () => ReadableStream.from(this.#input()),
  };

  /** After this, the caller won't run the call by itself, whatever happens to the server. */
  constructor(slot: Slot, isShell: boolean) {
    this.#slot = slot;
    this.#isShell = isShell;
    if (!slot.reply?.writeSome(encode("started\n"))) this.#abort();
  }

  #abort(): void {
    this.#gone.abort(new Failure("the caller has gone"));
  }

  check(): void {
    if (hasReader(`${this.#slot.path}/reply`)) return;
    // A shell may first have to wait for a slow reader, so a handover's time counts from when it lets go of the pipe.
    this.#awayUntil = Math.min(this.#awayUntil, clock() + HANDOVER_TIMEOUT);
    if (clock() > this.#awayUntil) this.#abort();
  }

  #tick(): void {
    this.check();
    if (this.#unsent.length > 0) this.flush();
  }

  #add(stream: "out" | "err", data: string | Uint8Array): void {
    if (this.#unsent.at(-1)?.stream !== stream) this.#unsent.push({ stream, parts: [] });
    this.#unsent.at(-1)!.parts.push(typeof data === "string" ? encode(data) : data);
  }

  /** Sends the output so far, and then runs an action, after all earlier ones. */
  #inTurn<T>(action: () => Promise<T>): Promise<T> {
    const outputs = this.#unsent.splice(0);
    const result = this.#sending.then(async () => {
      for (const { stream, parts } of outputs) await this.#sendOutput(stream, concat(parts));
      return await action();
    });
    this.#sending = result.catch(() => {});
    return result;
  }

  /** The caller's own reader may be slow, and is waited for as long as the caller is there. */
  async #say(line: string): Promise<void> {
    await this.#slot.reply?.write(`${line}\n`, Infinity, this.signal);
  }

  async #sendOutput(stream: "out" | "err", bytes: Uint8Array): Promise<void> {
    const isLong = bytes.length > LONGEST_LINE;
    this.#sentToShell += bytes.length;
    if ((isLong && !this.#slot.bulk) || (worksAsMac() && this.#sentToShell > SAFE_ON_MACOS)) await this.#handOver();
    if (!this.#isShell) return await this.#say(`${stream} ${bytes.toBase64()}`);
    if (!isLong) return await this.#say(`${stream} ${escaped(bytes)}`);
    using bulk = this.#slot.bulk!;
    this.#slot.bulk = undefined;
    await this.#say(`bulk ${stream}`);
    // The shell closes this pipe if its own reader has had enough.
    while (bytes.length > 0 && hasReader(`${this.#slot.path}/bulk`)) {
      const count = await poll(() => bulk.writeSome(bytes), { timeout: INTERVAL, interval: 10 });
      bytes = bytes.subarray(count);
    }
  }

  /** Says a line, and gives the lines that then come on a pipe. It is polled, since Deno has few threads to block. */
  async *#ask(line: string, name: "request" | "answer"): AsyncGenerator<string, undefined> {
    const { signal } = this;
    const path = `${this.#slot.path}/${name}`;
    // A read-only sandbox can open any named pipe. So this one is new, and loses its name once the caller has it open.
    remove(path);
    makeFifo(path);
    using pipe = Descriptor.open(path, "read");
    const read = (): Uint8Array | undefined => [pipe!.read()].find(({ length }) => length > 0);
    const chunks = async function* (): AsyncGenerator<Uint8Array> {
      while (true) yield (await poll(read, { timeout: Infinity, signal }))!;
    };
    await (name === "request" ? this.#inTurn(() => this.#say(line)) : this.#say(line));
    for await (const { bytes } of linesOf(chunks(), MAX_LINE)) {
      if (bytes.length === 0) remove(path);
      else yield decode(bytes);
    }
  }

  async #answerTo(line: string): Promise<FileAnswer> {
    for await (const answer of this.#ask(line, "answer")) return JSON.parse(answer);
    return {};
  }

  async #handOver(): Promise<void> {
    if (!this.#isShell) return;
    this.#isShell = false;
    this.#awayUntil = Infinity;
    await this.#answerTo("handover");
    this.#awayUntil = 0;
  }

  async *#input(): AsyncGenerator<Uint8Array> {
    this.allowHangup();
    for await (const line of this.#ask("input", "request")) {
      if (line === ".") return;
      if (line.startsWith(".")) throw new Failure(line.slice(2));
      yield Uint8Array.fromBase64(line);
    }
  }

  #useFile(request: FileRequest): Promise<Uint8Array> {
    return this.#inTurn(async () => {
      await this.#handOver();
      const { bytes = "", error, isFailure } = await this.#answerTo(`file ${JSON.stringify(request)}`);
      if (error !== undefined) throw isFailure ? new Failure(error) : new Error(error);
      return Uint8Array.fromBase64(bytes);
    });
  }

  readFile(path: string, limit: number, what: string): Promise<Uint8Array> {
    return this.#useFile({ path, limit, what });
  }

  async writeFile(path: string, bytes: Uint8Array, append: boolean): Promise<void> {
    await this.#useFile({ path, bytes: bytes.toBase64(), append });
  }

  /** If the caller has gone there is nobody to tell, and the signal says so. */
  async #tell(line?: string): Promise<void> {
    await this.#inTurn(async () => line && await this.#say(line)).catch(() => {});
  }

  flush(): Promise<void> {
    return this.#tell();
  }

  allowHangup(): void {
    this.#tell("hangup");
  }

  exit(status: number): Promise<void> {
    return this.#tell(`exit ${status}`);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#abort();
  }
}
