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
    if (!("method" in message)) this.#end(message.id);
    const isAcknowledgement = "method" in message && message.method === "notifications/subscriptions/acknowledged";
    return isAcknowledgement ? this.#acknowledge(message) : this.inner.send(message);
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
  async #acknowledge(message: JSONRPCNotification): Promise<void> {
    const filter = message.params?.notifications as { resourceSubscriptions?: string[] };
    const listener = this.#listeners.get(message.params?._meta?.[SUBSCRIPTION_ID_META_KEY]);
    if (!listener || !filter.resourceSubscriptions) return await this.inner.send(message);

    const uris = [...new Set(filter.resourceSubscriptions)];
    const outcomes = await Promise.allSettled(uris.map((uri) => this.subscriptions.prepare(uri)));
    const accepted = outcomes.filter((outcome) => outcome.status === "fulfilled").map(({ value }) => value);
    const notifications = { ...filter, resourceSubscriptions: accepted.map(({ uri }) => uri) };
    await this.inner.send({ ...message, params: { ...message.params, notifications } });
    for (const watch of accepted) this.subscriptions.start(watch, listener.signal);
  }
}
