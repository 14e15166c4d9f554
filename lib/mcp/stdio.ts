import process from "node:process";
import type { Client } from "../os/client.ts";
import { poll } from "../os/wait.ts";
import { type McpServer, StdioServerTransport } from "./sdk.ts";

/** How long the calls that were under way when stdin closed have to be answered. */
const LAST_ANSWERS = 1500;

/** Returns when the client has gone. The SDK's transport doesn't notice that by itself. */
export async function serveStdio(client: Client, server: McpServer): Promise<void> {
  const gone = Promise.withResolvers<void>();
  process.stdin.on("end", gone.resolve).on("error", () => gone.resolve());
  process.stdout.on("error", () => gone.resolve());
  server.server.onclose = gone.resolve;
  server.server.onerror = (error) => client.streams.err(`claude-wez: ${error.message.split("\n")[0]}\n`);

  const transport = new StdioServerTransport();
  const unanswered = new Set<unknown>();
  const send = transport.send.bind(transport);
  transport.onmessage = (message) => void ("method" in message && "id" in message && unanswered.add(message.id));
  transport.send = async (message) => {
    await send(message);
    if (!("method" in message)) unanswered.delete(message.id);
  };
  await server.connect(transport);
  await gone.promise;
  await poll(() => unanswered.size === 0, { timeout: LAST_ANSWERS });
}
