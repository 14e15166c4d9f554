// An id that the MCP server's client holds never comes to mean another pane.
import { assert, eventually } from "../support/assert.ts";
import { bare, startModernServer, startServer } from "../support/mcp.ts";
import { TEST_ALL } from "../support/needs.ts";
import { startWezTerm, testOnBoth, testOnWezTerm } from "../support/terminal.ts";
import { REAL_TMUX } from "../support/tools.ts";

const REFUSED = /the terminal has restarted.*nothing was done/;

/** Ends the terminal, and starts another at the same socket, whose one pane is %0 again. */
async function restart(terminal) {
  if (terminal.kind === "WezTerm") {
    await terminal.quit();
    await terminal.boot();
    await terminal.launch();
  } else {
    await terminal.tmux("kill-server");
    await eventually(async () => (await terminal.tryTmux("list-sessions")).stderr.includes("no server running"));
    await terminal.ok([REAL_TMUX, "-f", "/dev/null", "new-session", "-d", "/bin/bash"], { base: terminal.plain });
  }
  await terminal.shows("%0", "$");
}

/** Restarts it while the server is stopped, so that the server never sees the gap. */
async function restartUnseen(terminal, mcp) {
  Deno.kill(mcp.pid, "SIGSTOP");
  try {
    await restart(terminal);
  } finally {
    Deno.kill(mcp.pid, "SIGCONT");
  }
}

testOnBoth("a pane's URI means that pane or nothing, and is never an escaped form of another's", async (terminal) => {
  await using mcp = await startServer(terminal);
  const pane = await terminal.open("echo one; cat");
  await terminal.shows(pane, "one");
  assert.deepEqual([await mcp.read("tmux://pane/%1"), await mcp.read("tmux://pane/1")], ["one", "one"]);
  await assert.rejects(mcp.read("tmux://pane/%251"), /can't find pane: %251/);
  await assert.rejects(mcp.client.subscribeResource({ uri: "tmux://pane/%251" }), /can't find pane: %251/);
});

testOnWezTerm("a server with a bare environment stays with its WezTerm when a second one opens", async (first) => {
  await using mcp = await startServer(first, [], bare(first));
  await first.open("cat");
  await mcp.ok("list-sessions");

  // A GUI's socket, which a search prefers to the first one's.
  await using second = await startWezTerm();
  await second.open("cat");
  Deno.linkSync(second.plain.WEZTERM_UNIX_SOCKET, `${first.plain.XDG_RUNTIME_DIR}/wezterm/gui-sock-1`);
  await mcp.ok("kill-pane", { paneId: "%1" });
  assert.deepEqual([await first.paneIds(), await second.paneIds()], [["%0"], ["%0", "%1"]]);

  await first.quit();
  await mcp.fails("kill-pane", { paneId: "%1" }, REFUSED);
  assert.deepEqual(await second.paneIds(), ["%0", "%1"]);
  await mcp.ok("list-sessions");
  await mcp.ok("capture-pane", { paneId: "%1" });
}, { needs: TEST_ALL });

testOnBoth("after a restart every tool refuses ids until the sessions are listed", async (terminal) => {
  await using mcp = await startServer(terminal);
  await mcp.ok("list-sessions");
  await restart(terminal);

  const samples = {
    paneId: "%0",
    windowId: "@0",
    sessionId: "$0",
    command: "touch typed",
    text: "x",
    name: "x",
    layout: "tiled",
    width: 9,
  };
  const withIds = mcp.tools.filter(({ inputSchema }) =>
    inputSchema.required?.some((name) => /^(pane|window|session)Id$/.test(name))
  );
  assert.ok(withIds.length >= 14);
  for (const { name, inputSchema } of withIds) {
    const input = Object.entries(samples).filter(([key]) => key in inputSchema.properties);
    await mcp.fails(name, Object.fromEntries(input), REFUSED);
  }
  await mcp.fails("ask-agent", { to: "%0", message: "x" }, REFUSED);
  await mcp.fails("send-keys", { paneId: "$0:0.0", text: "x" }, REFUSED);
  await assert.rejects(mcp.read("tmux://pane/%0"), REFUSED);
  await assert.rejects(mcp.client.subscribeResource({ uri: "tmux://pane/%0" }), REFUSED);

  // Neither a client's own refresh of its resources nor a new session makes the old ids good for tools.
  await mcp.client.listResources();
  assert.equal(await mcp.read("tmux://pane/%0"), "$");
  const { session } = (await mcp.ok("create-session", { name: "new" })).data;
  await mcp.ok("list-windows", { sessionId: session.id });
  await mcp.fails("run-command", { paneId: "%0", command: "touch typed" }, REFUSED);

  await mcp.ok("list-sessions");
  assert.equal((await mcp.run("%0", "test -e typed")).exitCode, 1);
});

testOnBoth("queued commands, waits and subscriptions end with their terminal", async (terminal) => {
  await using mcp = await startServer(terminal);
  const uri = "tmux://pane/%0";
  const start = async (command) => (await mcp.ok("execute-command", { paneId: "%0", command })).data.commandId;
  const commands = [await start("sleep 100"), await start("touch typed")];
  await mcp.client.subscribeResource({ uri });
  const began = Promise.withResolvers();
  const waiting = mcp.call("wait-for-text", { paneId: "%0", text: "never" }, { onprogress: began.resolve });
  await began.promise;

  await restartUnseen(terminal, mcp);
  assert.match((await waiting).text, /^Error waiting for text: (?!timed out)/);
  for (const commandId of commands) {
    await eventually(async () => (await mcp.ok("get-command-result", { commandId })).data.status === "error");
  }
  await eventually(() => mcp.notices.includes(uri));

  // A subscription to another pane shows that there has been time for the old one to report.
  await mcp.ok("list-sessions");
  const clock = await terminal.open("while sleep 0.1; do echo $((n += 1)); done");
  await mcp.client.subscribeResource({ uri: `tmux://pane/${clock}` });
  const ticks = async () => {
    mcp.notices.length = 0;
    await eventually(() => mcp.notices.filter((each) => each.endsWith(clock)).length >= 2);
  };
  await ticks();
  const running = mcp.run("%0", "test -e typed");
  await ticks();
  assert.equal((await running).exitCode, 1);
  assert.ok(!mcp.notices.includes(uri));

  await mcp.client.subscribeResource({ uri });
  await mcp.run("%0", "true");
  await eventually(() => mcp.notices.includes(uri));
}, { needs: TEST_ALL });

testOnBoth("after a restart, listening for an old pane is refused", async (terminal) => {
  await using mcp = await startModernServer(terminal);
  await mcp.ok("list-sessions");
  await restart(terminal);
  const { honoredFilter } = await mcp.client.listen({ resourceSubscriptions: ["tmux://pane/%0", "tmux://sessions"] });
  assert.deepEqual(honoredFilter.resourceSubscriptions, ["tmux://sessions"]);
}, { needs: TEST_ALL });

testOnWezTerm("between a WezTerm's end and the next one's start, tools say what to do", async (terminal) => {
  await using mcp = await startServer(terminal);
  await mcp.ok("list-sessions");
  await terminal.quit();
  await mcp.fails("list-sessions", {}, /no running WezTerm/);
  await terminal.boot();
  await mcp.fails("run-command", { paneId: "%0", command: "true" }, REFUSED);
  await mcp.ok("list-sessions");
  assert.equal((await mcp.run("%0", "echo again")).output, "again");
}, { needs: TEST_ALL });
