// The protocol's revisions, and clients that send too much or stop reading.
import { assert, eventually } from "../support/assert.ts";
import { INITIALIZE, startModernServer, startRawServer, startServer } from "../support/mcp.ts";
import { test, TEST_ALL } from "../support/needs.ts";
import { Sandbox, testOnBoth, testOnWezTerm } from "../support/terminal.ts";

const MB = 2 ** 20;

function toolCall(id, name, input) {
  return { id, method: "tools/call", params: { name, arguments: input } };
}

testOnBoth("a client that speaks only revision 2026-07-28 calls tools and listens for changes", async (terminal) => {
  await using mcp = await startModernServer(terminal);
  assert.equal(mcp.client.getNegotiatedProtocolVersion(), "2026-07-28");
  assert.equal((await mcp.run("%0", "echo 日本")).output, "日本");
  await mcp.fails("capture-pane", { paneId: 3 }, /Invalid arguments[^]*paneId/);
  await assert.rejects(mcp.call("no-such-tool"), /not found/);

  const pane = await terminal.open("cat");
  const uri = `tmux://pane/${pane}`;
  const command = "until [ -e go ]; do sleep 0.1; done";
  const result = (await mcp.ok("execute-command", { paneId: "%0", command })).data.uri;
  const first = await mcp.client.listen({ resourceSubscriptions: [uri] });
  const second = await mcp.client.listen({
    resourceSubscriptions: [uri, result, "tmux://pane/%99"],
    resourcesListChanged: true,
  });
  assert.deepEqual(second.honoredFilter.resourceSubscriptions, [uri, result]);
  await first.close();

  await terminal.tmux("send-keys", "-t", pane, "news");
  await eventually(() => mcp.notices.includes(uri));
  assert.deepEqual([await mcp.read(uri), mcp.notices.includes(result)], ["news", false]);
  terminal.write("go", "");
  await terminal.open("cat");
  await eventually(() => mcp.notices.includes(result) && mcp.notices.includes("notifications/resources/list_changed"));
});

testOnWezTerm("in revision 2026-07-28 a call reports progress, and can be cancelled", async (terminal) => {
  await using mcp = await startModernServer(terminal);
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onprogress: () => terminal.read("began") && cancel.abort() };
  // After Ctrl-C, bash 3.2 abandons a loop, but goes on with a plain list.
  const command = "echo yes >began; for once in 1; do sleep 100; touch finished; done";
  await assert.rejects(mcp.call("run-command", { paneId: "%0", command }, options), /abort/i);
  assert.equal((await mcp.run("%0", "test -e finished")).exitCode, 1);
}, { needs: TEST_ALL });

test("both revisions offer the same tools, and a client that can choose gets the new one", async () => {
  await using box = new Sandbox();
  await using old = await startServer(box);
  await using choosing = await startModernServer(box, "auto");
  assert.equal(choosing.client.getNegotiatedProtocolVersion(), "2026-07-28");
  assert.deepEqual(choosing.tools, old.tools);
});

test("each earlier revision is answered in that revision", async () => {
  await using box = new Sandbox();
  for (const protocolVersion of ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]) {
    await using server = startRawServer(box);
    server.startReading();
    await server.send({ ...INITIALIZE, params: { ...INITIALIZE.params, protocolVersion } });
    const { result } = await server.answer(INITIALIZE.id);
    assert.deepEqual([result.protocolVersion, result.capabilities.resources.subscribe], [protocolVersion, true]);
  }
});

test("the server answers what it was sent, on stdout alone, and exits when stdin closes", async () => {
  await using box = new Sandbox();
  const line = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });
  const lines = [
    `\ufeff${line(INITIALIZE)}`,
    "",
    "not JSON",
    line({ id: 1, method: 7 }),
    line({ id: 2, method: "resources/list" }),
  ];
  const { code, stdout, stderr } = await box.run(["claude-wez", "serve-mcp"], { input: lines.join("\r\n") });
  const answers = stdout.trim().split("\n").map((text) => JSON.parse(text)).map(({ id, error }) => [id, error?.code]);
  assert.deepEqual(Object.fromEntries(answers), { hello: undefined, 1: -32600, 2: undefined });
  assert.deepEqual([code, stderr], [0, "claude-wez: a line of input is not JSON\n"]);
});

testOnBoth("an 11 MB request gets an answer that the client can take", async (terminal) => {
  await using mcp = await startServer(terminal);
  const huge = "x".repeat(11 * MB);
  const result = await mcp.run("%0", `echo ran # ${huge}`, 90);
  assert.deepEqual([result.output, result.exitCode], ["ran", 0]);
  assert.match((await mcp.ok("find-session", { name: huge })).text, /^Session not found: x+ \.\.\.$/);
  await mcp.fails("kill-session", { sessionId: huge }, /can't find session/);
  await mcp.fails("capture-pane", { paneId: huge }, /^Error capturing/);
  await assert.rejects(mcp.read(`tmux://${huge}`), /Resource not found/);
  await mcp.ok("list-sessions");
}, { needs: TEST_ALL });

test("a request over the limit gets an error, wherever its id is, and the server goes on", async () => {
  await using box = new Sandbox();
  await using server = startRawServer(box);
  server.startReading();
  const params = { name: "find-session", arguments: { id: 0, name: `"},"id":0,\\${"x".repeat(32 * MB)}\\` } };
  await server.send(INITIALIZE, { id: 1, method: "tools/call", params });
  await server.send({ method: "tools/call", params, id: 'la"st' }, { id: 2, method: "ping" });
  for (const id of [1, 'la"st']) {
    const { error } = await server.answer(id);
    assert.deepEqual(error, { code: -32600, message: "the request is too large: the limit is 32 MB" });
  }
  assert.deepEqual((await server.answer(2)).result, {});
});

testOnWezTerm("a client that stops reading blocks no tmux call, and later gets every answer", async (terminal) => {
  const paneId = await terminal.open("for i in $(seq 200); do printf '%0190d\\n' $i; done; echo end; cat");
  await terminal.shows(paneId, "end");
  await using server = startRawServer(terminal);
  const captures = Array.from({ length: 200 }, (_, id) => toolCall(id, "capture-pane", { paneId }));
  const last = toolCall("last", "create-window", { sessionId: "$0", name: "last" });
  const windows = () => terminal.tmux("list-windows", "-F#{window_name}");
  // Each line that isn't JSON is logged, so these fill stderr as the answers fill stdout.
  await server.write("not JSON\n".repeat(20_000));
  await server.send(
    INITIALIZE,
    toolCall("first", "create-window", { sessionId: "$0", name: "first" }),
    ...captures,
    last,
  );
  await eventually(async () => (await windows()).includes("first"), "the first call", 60_000);
  for (let count = 0; count < 10; count++) await terminal.tmux("rename-window", "-t", paneId, `name ${count}`);

  // The server takes on no more work than it can deliver, so its memory is bounded.
  assert.ok(!(await windows()).includes("last"));
  server.startReading();
  await server.answer("last");
  for (const { id } of captures) assert.match((await server.answer(id)).result.content[0].text, /end$/);
}, { needs: TEST_ALL });

test("a server whose client never reads still exits when the client goes", async () => {
  await using box = new Sandbox();
  await using server = startRawServer(box);
  await server.send(INITIALIZE, ...Array.from({ length: 500 }, (_, id) => ({ id, method: "tools/list" })));
  await server.closeInput();
  assert.equal((await server.child.status).code, 0);
});

test("answers arrive whole through non-blocking pipes that fill", { needs: "perl" }, async () => {
  await using box = new Sandbox();
  const unblock = "fcntl($_, F_SETFL, O_NONBLOCK) or die for *STDIN, *STDOUT; exec @ARGV";
  await using server = startRawServer(box, ["perl", "-MFcntl", "-e", unblock]);
  server.startReading();
  await server.send(INITIALIZE);
  await server.answer(INITIALIZE.id);
  const names = Array.from({ length: 40 }, (_, id) => `${id}`.padEnd(90_000, "x"));
  await server.send(...names.map((name, id) => toolCall(id, name, {})));
  for (const [id, name] of names.entries()) {
    assert.equal((await server.answer(id)).result.content[0].text, `Tool ${name} not found`);
  }
});

test("the server exits when its client closes stdout", async () => {
  await using box = new Sandbox();
  await using server = startRawServer(box);
  await server.child.stdout.cancel();
  await server.send(INITIALIZE);
  assert.equal((await server.child.status).code, 0);
});
