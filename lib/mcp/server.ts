// The MCP server. It speaks revision 2026-07-28 of the protocol and those before it; the client's first message decides.
import type { Backend } from "../connection/connection.ts";
import { encode } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { messageOf } from "../os/failure.ts";
import { VERSION } from "../version.ts";
import { callTool, definitionOf, errorResult } from "./calls.ts";
import { Typed } from "./new-lines.ts";
import { listResources, readResource, TEMPLATES } from "./resources.ts";
import { ProtocolError, ProtocolErrorCode, Server, serveStdio } from "./sdk.ts";
import { Subscriptions } from "./subscriptions.ts";
import { Terminal } from "./terminal.ts";
import { echo, type Services, type Tool } from "./tool.ts";
import * as agents from "./tools/agents.ts";
import * as arranging from "./tools/arranging.ts";
import * as killing from "./tools/killing.ts";
import * as reading from "./tools/reading.ts";
import * as typing from "./tools/typing.ts";
import * as waiting from "./tools/waiting.ts";
import type { ShellType } from "./tracking/shell.ts";
import { CommandTracker } from "./tracking/tracker.ts";
import { ListeningTransport } from "./wire/listening.ts";
import { Outbox, type Pipes } from "./wire/pipes.ts";
import { PipeTransport } from "./wire/transport.ts";

export interface ServerOptions {
  backend?: Backend;
  shellType?: ShellType;
  registry?: string;
  readOnly?: boolean;
}

/** A tools file exports its records and nothing else. */
const TOOLS: Tool[] = [reading, waiting, arranging, killing, typing, agents].flatMap((file) => Object.values(file));
const CAPABILITIES = { tools: { listChanged: true }, resources: { subscribe: true, listChanged: true } };
/** With this many bytes of the log unread, further lines are dropped. */
const MAX_UNREAD_LOG = 2 ** 16;

function refuse(error: unknown): never {
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, echo(messageOf(error)));
}

function serveTools(server: Server, services: Services, tools: Tool[], era: "legacy" | "modern"): void {
  server.setRequestHandler("tools/list", () => ({ tools: tools.map(definitionOf) }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
    const record = tools.find(({ name }) => name === params.name);
    if (record) return callTool(services, record, params.arguments, mcpReq);
    // The protocol asks for an error here, but programs that use the earlier revisions rely on getting a result.
    const message = `Tool ${params.name} not found`;
    return era === "legacy" ? errorResult(message) : refuse(message);
  });
}

function serveResources(server: Server, services: Services, subscriptions: Subscriptions): void {
  server.setRequestHandler("resources/list", async () => ({ resources: await listResources(services) }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: TEMPLATES }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }) => ({
    contents: [{ uri, ...await readResource(services, uri).catch(refuse) }],
  }));
  server.setRequestHandler("resources/subscribe", async ({ params: { uri } }) => {
    await subscriptions.subscribe(uri).catch(refuse);
    return {};
  });
  server.setRequestHandler("resources/unsubscribe", ({ params: { uri } }) => {
    subscriptions.unsubscribe(uri);
    return {};
  });
}

/** The client as the layers below see it. Whatever they print goes to the log, and never waits for a reader. */
function withLog(client: Client, stderr: number): Client {
  const outbox = new Outbox(stderr);
  const log = (data: string | Uint8Array): void => {
    if (outbox.size < MAX_UNREAD_LOG) outbox.add(typeof data === "string" ? encode(data) : data.slice());
  };
  return { ...client, streams: { out: log, err: log, input: () => ReadableStream.from([]) } };
}

/** Returns when the client has gone. */
export async function serve(caller: Client, pipes: Pipes, options: ServerOptions): Promise<void> {
  const { backend, shellType, registry, readOnly } = options;
  const client = withLog(caller, pipes.stderr);
  const logError = (error: Error): void => client.streams.err(`claude-wez: ${echo(error.message).split("\n")[0]}\n`);

  // A client may try the new revision and then turn to an earlier one. Each gets a server, and the last is the one in use.
  let server: Server | undefined;
  const listChanged = (): void => void server?.sendResourceListChanged().catch(() => {});
  const updated = (uri: string): void => void server?.sendResourceUpdated({ uri }).catch(() => {});

  using tracker = new CommandTracker(client, shellType, listChanged);
  const terminal = new Terminal(client, backend);
  const services: Services = { client, terminal, tracker, typed: new Typed(), registry, listChanged };
  const subscriptions = new Subscriptions(services, updated);
  const tools = TOOLS.filter(({ effect }) => !readOnly || effect === "reads");

  const transport = new PipeTransport(pipes.stdin, pipes.stdout);
  serveStdio(({ era }) => {
    server = new Server({ name: "claude-wez", version: VERSION }, { capabilities: CAPABILITIES });
    serveTools(server, services, tools, era);
    serveResources(server, services, subscriptions);
    return server;
  }, { transport: new ListeningTransport(transport, subscriptions), onerror: logError });
  await transport.finished();
}
