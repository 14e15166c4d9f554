// The order of an MCP subscription's messages.
import { SUBSCRIPTION_ID_META_KEY } from "../../lib/mcp/sdk.ts";
import { ListeningTransport } from "../../lib/mcp/wire/listening.ts";
import { assert } from "../support/assert.ts";

const ACKNOWLEDGED = "notifications/subscriptions/acknowledged";
const about = (id, method, params) => ({ method, params: { ...params, _meta: { [SUBSCRIPTION_ID_META_KEY]: id } } });

/** A subscription whose resource is still being read when the server tells it something. */
async function subscribing() {
  const sent = [];
  const started = [];
  const reading = Promise.withResolvers();
  const inner = { start() {}, send: (message) => Promise.resolve(sent.push(message.method)) };
  const transport = new ListeningTransport(inner, {
    prepare: () => reading.promise,
    start: ({ uri }) => started.push(uri),
  });
  await transport.start();
  inner.onmessage({ id: 1, method: "subscriptions/listen" });
  const acknowledging = transport.send(about(1, ACKNOWLEDGED, { notifications: { resourceSubscriptions: ["uri"] } }));
  await transport.send(about(1, "notifications/resources/list_changed"));
  const finish = async () => {
    reading.resolve({ uri: "uri" });
    await acknowledging;
    return { sent, started };
  };
  return { inner, finish };
}

Deno.test("a subscription hears nothing before its acknowledgement", async () => {
  const { finish } = await subscribing();
  assert.deepEqual(await finish(), { sent: [ACKNOWLEDGED, "notifications/resources/list_changed"], started: ["uri"] });
});

Deno.test("a subscription that is cancelled before its acknowledgement hears nothing", async () => {
  const { inner, finish } = await subscribing();
  inner.onmessage({ method: "notifications/cancelled", params: { requestId: 1 } });
  assert.deepEqual(await finish(), { sent: [], started: [] });
});
