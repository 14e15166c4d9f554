// The MCP server, on stdio.
import type { Backend } from "../connection/connection.ts";
import type { Client } from "../os/client.ts";
import { messageOf } from "../os/failure.ts";
import { VERSION } from "../version.ts";
import { listResources, readResource, TEMPLATES } from "./resources.ts";
import { serveStdio } from "./stdio.ts";
import { Subscriptions } from "./subscriptions.ts";
import { Terminal } from "./terminal.ts";
import { register, type Services, type Tool } from "./tool.ts";
import type { ShellType } from "./tracking/shell.ts";
import { Tracker } from "./tracking/tracker.ts";
import * as sdk from "./sdk.ts";
import * as agents from "./tools/agents.ts";
import * as arranging from "./tools/arranging.ts";
import * as killing from "./tools/killing.ts";
import * as reading from "./tools/reading.ts";
import * as typing from "./tools/typing.ts";

export interface ServerOptions {
  backend?: Backend;
  shellType?: ShellType;
  registry?: string;
  readOnly?: boolean;
}

/** A tools file exports its records and nothing else. */
const TOOLS: Tool[] = [reading, arranging, killing, typing, agents].flatMap((file) => Object.values(file));

function serveResources({ server }: sdk.McpServer, services: Services): void {
  const subscriptions = new Subscriptions(services, (uri) => void server.sendResourceUpdated({ uri }).catch(() => {}));
  const refuse = (error: unknown): never => {
    throw new sdk.McpError(sdk.ErrorCode.InvalidParams, messageOf(error));
  };
  server.setRequestHandler(sdk.ListResourcesRequestSchema, async () => ({ resources: await listResources(services) }));
  server.setRequestHandler(sdk.ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: TEMPLATES }));
  server.setRequestHandler(sdk.ReadResourceRequestSchema, async ({ params: { uri } }) => ({
    contents: [{ uri, ...await readResource(services, uri).catch(refuse) }],
  }));
  server.setRequestHandler(sdk.SubscribeRequestSchema, async ({ params: { uri } }) => {
    await subscriptions.add(uri).catch(refuse);
    return {};
  });
  server.setRequestHandler(sdk.UnsubscribeRequestSchema, ({ params: { uri } }) => {
    subscriptions.remove(uri);
    return {};
  });
}

/** Returns when stdin closes. */
export async function serve(client: Client, { backend, shellType, registry, readOnly }: ServerOptions): Promise<void> {
  const capabilities = { resources: { subscribe: true, listChanged: true } };
  const server = new sdk.McpServer({ name: "claude-wez", version: VERSION }, { capabilities });
  const listChanged = (): void => void server.server.sendResourceListChanged().catch(() => {});
  using tracker = new Tracker(client, shellType, listChanged);
  const services: Services = { client, terminal: new Terminal(client, backend), tracker, registry, listChanged };
  for (const record of TOOLS) if (!readOnly || record.effect === "reads") register(server, services, record);
  serveResources(server, services);
  await serveStdio(client, server);
}
