// In revision 2026-07-28 a client subscribes with `subscriptions/listen`. The SDK answers that itself, and doesn't tell the
// server which resources were asked for. Ours have to be polled, so this learns them from the messages that pass.
import { type JSONRPCMessage, type JSONRPCNotification, SUBSCRIPTION_ID_META_KEY, type Transport } from "../sdk.ts";
import type { Subscriptions } from "../subscriptions.ts";

export class ListeningTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;

  /** What ends each `subscriptions/listen` request's polling, by the request's id. */
  readonly #listeners = new Map<unknown, AbortController>();
  /** The messages that wait for a subscription's acknowledgement to be sent, by the same id. */
  readonly #held = new Map<unknown, JSONRPCMessage[]>();

  constructor(readonly inner: Transport, readonly subscriptions: Subscriptions) {}

  start(): Promise<void> {
    this.inner.onmessage = (message) => this.#receive(message);
    this.inner.onerror = (error) => this.onerror?.(error);
    this.inner.onclose = () => this.onclose?.();
    return this.inner.start();
  }

  close(): Promise<void> {
    return this.inner.close();
  }

  send(message: JSONRPCMessage): Promise<void> {
    // An answer to a listen request, such as an error, ends it.
    if (!("method" in message)) {
      this.#end(message.id);
      return this.inner.send(message);
    }
    const id = message.params?._meta?.[SUBSCRIPTION_ID_META_KEY];
    if (message.method === "notifications/subscriptions/acknowledged") return this.#acknowledge(message, id);
    const held = this.#held.get(id);
    held?.push(message);
    return held ? Promise.resolve() : this.inner.send(message);
  }

  #receive(message: JSONRPCMessage): void {
    if ("method" in message && "id" in message && message.method === "subscriptions/listen") {
      this.#listeners.set(message.id, new AbortController());
    } else if ("method" in message && message.method === "notifications/cancelled") {
      this.#end(message.params?.requestId);
    }
    this.onmessage?.(message);
  }

  #end(id: unknown): void {
    this.#listeners.get(id)?.abort();
    this.#listeners.delete(id);
  }

  /** The protocol refuses a resource by leaving it out of the acknowledgement, which must come before any update. */
  async #acknowledge(message: JSONRPCNotification, id: unknown): Promise<void> {
    const filter = message.params?.notifications as { resourceSubscriptions?: string[] };
    const listener = this.#listeners.get(id);
    if (!listener) return;
    if (!filter.resourceSubscriptions) return await this.inner.send(message);

    const held: JSONRPCMessage[] = [];
    this.#held.set(id, held);
    const uris = [...new Set(filter.resourceSubscriptions)];
    const outcomes = await Promise.allSettled(uris.map((uri) => this.subscriptions.prepare(uri)));
    const accepted = outcomes.filter((outcome) => outcome.status === "fulfilled").map(({ value }) => value);
    const notifications = { ...filter, resourceSubscriptions: accepted.map(({ uri }) => uri) };
    this.#held.delete(id);
    if (listener.signal.aborted) return;
    for (const each of [{ ...message, params: { ...message.params, notifications } }, ...held]) this.inner.send(each);
    for (const watch of accepted) this.subscriptions.start(watch, listener.signal);
  }
}
