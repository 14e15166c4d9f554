// The SDK's own clients on the real server, and a client that writes its own bytes.
import { Client as ModernClient } from "npm:@modelcontextprotocol/client@2.6.0";
import { StdioClientTransport as ModernTransport } from "npm:@modelcontextprotocol/client@2.6.0/stdio";
import { Client } from "npm:@modelcontextprotocol/sdk@1.32.3/client/index.js";
import { StdioClientTransport } from "npm:@modelcontextprotocol/sdk@1.32.3/client/stdio.js";
import { assert, eventually } from "./assert.ts";
import { toolsBin } from "./tools.ts";

const CLIENT_INFO = { name: "tests", version: "0" };
export const INITIALIZE = {
  id: "hello",
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: CLIENT_INFO },
};

/** What a desktop program gives its servers: nothing that names a terminal. */
export function bare({ plain: { HOME, XDG_RUNTIME_DIR, TMUX_TMPDIR, PATH, DENO_DIR } }) {
  return { HOME, XDG_RUNTIME_DIR, TMUX_TMPDIR, PATH, DENO_DIR };
}

/** With the SDK's 1.x client, which speaks the revisions before 2026-07-28. */
export function startServer(terminal, args = [], env = terminal.env, command = `${toolsBin()}/claude-wez`) {
  const client = new Client(CLIENT_INFO);
  const transport = new StdioClientTransport({ command, args: ["serve-mcp", ...args], env, cwd: terminal.home });
  return connect(client, transport, (params, options) => client.callTool(params, undefined, options));
}

/** With the SDK's 2.x client, held to revision 2026-07-28 unless `mode` says otherwise. */
export function startModernServer(terminal, mode = { pin: "2026-07-28" }) {
  const client = new ModernClient(CLIENT_INFO, { versionNegotiation: { mode } });
  const command = `${toolsBin()}/claude-wez`;
  const transport = new ModernTransport({ command, args: ["serve-mcp"], env: terminal.env, cwd: terminal.home });
  return connect(client, transport, (params, options) => client.callTool(params, options));
}

/** A server whose output is not read until `startReading` is called. Its stderr is never read. `wrapper` starts it. */
export function startRawServer(terminal, wrapper = []) {
  const child = terminal.spawn([...wrapper, "claude-wez", "serve-mcp"], { stdin: "piped" });
  const writer = child.stdin.getWriter();
  const messages = [];
  const write = (text) => writer.write(new TextEncoder().encode(text));
  let reading;

  async function read() {
    let rest = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + text).split("\n");
      rest = lines.pop();
      for (const line of lines) messages.push(JSON.parse(line));
    }
  }

  return {
    child,
    messages,
    write,
    send: (...all) => write(all.map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n").join("")),
    startReading: () => void (reading = read()),
    answer: (id) => eventually(() => messages.find((message) => message.id === id), `an answer to ${id}`, 60_000),
    closeInput: () => writer.close(),
    async [Symbol.asyncDispose]() {
      await writer.close().catch(() => {});
      await child.status;
      await (reading ?? child.stdout.cancel());
      await child.stderr.cancel();
    },
  };
}

async function connect(client, transport, callTool) {
  const notices = [];
  const faults = [];
  client.fallbackNotificationHandler = ({ method, params }) =>
    Promise.resolve(void notices.push(params?.uri ?? method));
  client.onerror = (error) => faults.push(error.message);
  await client.connect(transport);
  // Listing the tools makes the client check each result against its schema.
  const { tools } = await client.listTools();

  async function call(name, input = {}, options = {}) {
    const result = await callTool({ name, arguments: input }, { timeout: 120_000, ...options });
    const [text, hint] = result.content.map((part) => part.text);
    assert.equal(result.content.length, name === "create-session" && !result.isError ? 2 : 1);
    return { text, hint, data: result.structuredContent, isError: result.isError ?? false };
  }

  async function ok(name, input) {
    const result = await call(name, input);
    assert.ok(!result.isError, `${name}: ${result.text}`);
    return result;
  }

  return {
    client,
    tools,
    notices,
    pid: transport.pid,
    call,
    ok,
    async fails(name, input, message) {
      const { isError, text } = await call(name, input);
      assert.ok(isError, text);
      assert.match(text, message);
    },
    run: async (paneId, command, timeout = 30) => (await ok("run-command", { paneId, command, timeout })).data,
    read: async (uri) => (await client.readResource({ uri })).contents[0].text,
    async [Symbol.asyncDispose]() {
      await client.close();
      // A progress notice can cross a cancellation.
      assert.deepEqual(faults.filter((fault) => !fault.includes("unknown token")), []);
    },
  };
}
