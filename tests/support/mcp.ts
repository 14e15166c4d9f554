// The SDK's own client, on the real server.
import { Client } from "npm:@modelcontextprotocol/sdk@1.32.3/client/index.js";
import { StdioClientTransport } from "npm:@modelcontextprotocol/sdk@1.32.3/client/stdio.js";
import { assert } from "./assert.ts";
import { toolsBin } from "./tools.ts";

export async function startServer(terminal, args = [], env = terminal.env, command = `${toolsBin()}/claude-wez`) {
  const client = new Client({ name: "tests", version: "0" });
  const notices = [];
  const faults = [];
  client.fallbackNotificationHandler = ({ method, params }) =>
    Promise.resolve(void notices.push(params?.uri ?? method));
  client.onerror = (error) => faults.push(error.message);
  const transport = new StdioClientTransport({ command, args: ["serve-mcp", ...args], env, cwd: terminal.home });
  await client.connect(transport);
  // Listing the tools makes the client check each result against its schema.
  const { tools } = await client.listTools();

  async function call(name, input = {}, options = {}) {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 120_000, ...options });
    assert.equal(result.content.length, 1);
    return { text: result.content[0].text, data: result.structuredContent, isError: result.isError ?? false };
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
