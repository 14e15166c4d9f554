// JSON-RPC on the client's pipes. The SDK's own transport ends the server at a large request, drops the answers that are
// due when stdin closes, and keeps any amount of output for a client that has stopped reading. This one does none of that.
import { attempt } from "../../os/failure.ts";
import { chunksOf, linesOf, type LineSummary, type Source, tooLarge } from "../../os/streams.ts";
import { poll } from "../../os/wait.ts";
import {
  type JSONRPCMessage,
  type JSONRPCNotification,
  type JSONRPCRequest,
  parseJSONRPCMessage,
  ProtocolErrorCode,
  type RequestId,
  type Transport,
} from "../sdk.ts";
import { Outbox } from "./pipes.ts";

const MAX_REQUEST = 32 * 2 ** 20;
/** No more requests than this are worked on at once. The rest wait their turn. */
const MAX_RUNNING = 128;
/** With this many bytes unread, the client is behind, and no request is started until it catches up. */
const MAX_UNREAD = 2 ** 20;
/** With this many bytes of unread answers and waiting requests, no more input is read. */
const MAX_BACKLOG = 8 * 2 ** 20;
/** How long the calls that were under way when stdin closed have to be answered. */
const LAST_ANSWERS = 1500;
const [QUOTE, BACKSLASH] = new TextEncoder().encode('"\\');
const OPENERS = new TextEncoder().encode("{[");
const CLOSERS = new TextEncoder().encode("}]");
const MAX_OUTLINE = 4096;

/**
 * A JSON object with its nested parts emptied, such as `{"method":"tools/call","params":{},"id":7}`. A request's id may
 * come after its parameters, and this finds it in a request that is too large to keep.
 */
class Outline implements LineSummary {
  readonly #kept: number[] = [];
  #depth = 0;
  #isInString = false;
  #isEscaped = false;

  get bytes(): Uint8Array {
    return Uint8Array.from(this.#kept);
  }

  add(bytes: Uint8Array): void {
    for (const byte of bytes) {
      const depthBefore = this.#depth;
      this.#follow(byte);
      const isOuter = Math.min(depthBefore, this.#depth) <= 1;
      if (isOuter && this.#kept.length < MAX_OUTLINE) this.#kept.push(byte);
    }
  }

  #follow(byte: number): void {
    if (this.#isEscaped) this.#isEscaped = false;
    else if (byte === QUOTE) this.#isInString = !this.#isInString;
    else if (this.#isInString) this.#isEscaped = byte === BACKSLASH;
    else if (OPENERS.includes(byte)) this.#depth++;
    else if (CLOSERS.includes(byte)) this.#depth--;
  }
}

export class PipeTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;

  readonly #outbox: Outbox;
  readonly #waiting: { request: JSONRPCRequest; size: number }[] = [];
  #waitingSize = 0;
  readonly #running = new Set<RequestId>();
  /** The notifications that were added while the client was behind, and that it has not read yet. */
  readonly #unreadNotices = new Set<string>();
  readonly #gone = Promise.withResolvers<void>();

  /** `output` is a file descriptor. */
  constructor(readonly input: Source, output: number) {
    this.#outbox = new Outbox(output);
  }

  start(): Promise<void> {
    this.#read().catch((error) => this.onerror?.(error)).finally(this.#gone.resolve);
    return Promise.resolve();
  }

  /** Resolves when the client has gone, and has had a moment to be sent its last answers. */
  async finished(): Promise<void> {
    await this.#gone.promise;
    const isDone = (): boolean => this.#running.size + this.#waiting.length + this.#outbox.size === 0;
    await poll(() => this.#outbox.isBroken || isDone(), { timeout: LAST_ANSWERS });
  }

  close(): Promise<void> {
    this.#gone.resolve();
    this.onclose?.();
    return Promise.resolve();
  }

  /** Returns at once, whether or not the client is reading. */
  send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) {
      this.#notify(message);
    } else {
      this.#write(JSON.stringify(message));
      if (message.id !== undefined) this.#running.delete(message.id);
    }
    return Promise.resolve();
  }

  get #isBehind(): boolean {
    return this.#outbox.size > MAX_UNREAD;
  }

  /** A client that is behind has no use for progress, and needs to hear of each change only once. */
  #notify(message: JSONRPCNotification): void {
    const text = JSON.stringify(message);
    if (!this.#isBehind) {
      this.#write(text);
    } else if (message.method !== "notifications/progress" && !this.#unreadNotices.has(text)) {
      this.#unreadNotices.add(text);
      this.#write(text).then(() => this.#unreadNotices.delete(text));
    }
  }

  async #write(text: string): Promise<void> {
    await this.#outbox.add(new TextEncoder().encode(`${text}\n`));
    if (this.#outbox.isBroken) this.#gone.resolve();
    else this.#startWaiting();
  }

  async #read(): Promise<void> {
    const hasRoom = (): boolean => this.#outbox.size + this.#waitingSize <= MAX_BACKLOG;
    for await (const line of linesOf(chunksOf(this.input), MAX_REQUEST, () => new Outline())) {
      const text = new TextDecoder().decode(line.bytes);
      if (text.trim() !== "") this.#receive(text, line.size);
      await poll(hasRoom, { timeout: Infinity, interval: 100 });
    }
  }

  #receive(text: string, size: number): void {
    const json = attempt(() => JSON.parse(text));
    if (size > MAX_REQUEST) return this.#refuse(json?.id, tooLarge("the request", MAX_REQUEST).message);
    if (json === undefined) return this.#refuse(undefined, "a line of input is not JSON");
    const message = attempt(() => parseJSONRPCMessage(json));
    if (message === undefined) return this.#refuse(json?.id, "the message is not a valid JSON-RPC 2.0 request");

    if ("method" in message && "id" in message) {
      this.#waiting.push({ request: message, size });
      this.#waitingSize += size;
    } else {
      if ("method" in message && message.method === "notifications/cancelled") this.#forget(message.params?.requestId);
      this.onmessage?.(message);
    }
    this.#startWaiting();
  }

  /** Without an id there is no request to answer, so the reason only goes to the log. */
  #refuse(id: unknown, reason: string): void {
    if (typeof id !== "string" && typeof id !== "number") return this.onerror?.(new Error(reason));
    const error = { code: ProtocolErrorCode.InvalidRequest, message: reason };
    this.#write(JSON.stringify({ jsonrpc: "2.0", id, error }));
  }

  /** A cancelled request gets no answer. */
  #forget(id: unknown): void {
    this.#running.delete(id as RequestId);
    const at = this.#waiting.findIndex(({ request }) => request.id === id);
    if (at >= 0) this.#takeWaiting(at);
  }

  #takeWaiting(at: number): JSONRPCRequest {
    const [{ request, size }] = this.#waiting.splice(at, 1);
    this.#waitingSize -= size;
    return request;
  }

  #startWaiting(): void {
    while (this.#waiting.length > 0 && this.#running.size < MAX_RUNNING && !this.#isBehind) {
      const request = this.#takeWaiting(0);
      // A subscription stays unanswered for as long as it lasts, and the SDK limits how many there are.
      if (request.method !== "subscriptions/listen") this.#running.add(request.id);
      this.onmessage?.(request);
    }
  }
}
