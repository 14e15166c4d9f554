// The MCP server's other tools, its resources, and how it finds the terminal.
import { NewLines } from "../../lib/mcp/new-lines.ts";
import { startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { bare, startServer } from "../support/mcp.ts";
import { test, TEST_ALL, TMUX } from "../support/needs.ts";
import { Sandbox, startTmux, testOnBoth, testOnWezTerm } from "../support/terminal.ts";

const READ_ONLY =
  "capture-pane find-session get-command-result list-agents list-panes list-sessions list-windows read-agent wait-for-agent wait-for-text";

testOnBoth("sessions, windows and panes are made, listed and killed in tmux-mcp's shapes", async (terminal) => {
  await using mcp = await startServer(terminal);
  const parsed = async (name, input, prefix = "") => {
    const { text } = await mcp.ok(name, input);
    assert.ok(text.startsWith(prefix), text);
    return JSON.parse(text.slice(prefix.length));
  };
  const session = await parsed("create-session", { name: "dev 日本 #{pid};" }, "Session created: ");
  assert.deepEqual(session, { id: "$1", name: "dev 日本 #{pid};", attached: false, windows: 1 });
  assert.deepEqual(await parsed("find-session", { name: session.name }), session);
  assert.equal((await mcp.ok("find-session", { name: "dev" })).text, "Session not found: dev");
  assert.deepEqual((await parsed("list-sessions")).map(({ id }) => id), ["$1", "$0"]);

  const name = "a:b '$(touch pwned)' #(touch pwned) #[x]";
  const window = await parsed("create-window", { sessionId: "$1", name }, "Window created: ");
  assert.deepEqual(window, { id: "@2", name, active: false, sessionId: "$1" });
  assert.deepEqual((await parsed("list-windows", { sessionId: "$1" }))[1], window);

  const split = (input) => parsed("split-pane", { paneId: "%2", ...input }, "Pane split successfully. New pane: ");
  assert.equal((await split({ direction: "horizontal", size: 25 })).id, "%3");
  assert.equal((await split({})).id, "%4");
  assert.equal(
    await terminal.tmux("lsp", "-t@2", "-F#D #{pane_width}x#{pane_height}"),
    "%2 149x25\n%4 149x24\n%3 50x50",
  );
  await terminal.tmux("select-pane", "-t", "%3", "-T", "x:y");
  await eventually(async () => (await parsed("list-panes", { windowId: "@2" }))[2].title === "x:y");
  assert.deepEqual(Object.keys((await parsed("list-panes", { windowId: "@2" }))[2]), [
    "id",
    "windowId",
    "title",
    "active",
  ]);

  const widths = async (tool, input) => (await mcp.ok(tool, input)).data.panes.map(({ width }) => width);
  assert.deepEqual(await widths("select-layout", { windowId: "@2", layout: "even-horizontal" }), [66, 66, 66]);
  assert.deepEqual(await widths("resize-pane", { paneId: "%2", width: "10%" }), [20, 112, 66]);
  assert.deepEqual(await widths("resize-pane", { paneId: "%2", zoom: true }), [200, 112, 66]);
  assert.deepEqual(await widths("resize-pane", { paneId: "%2", zoom: false }), [20, 112, 66]);

  assert.equal((await mcp.ok("kill-pane", { paneId: "%3" })).text, "Pane %3 has been killed");
  assert.equal((await mcp.ok("kill-window", { windowId: "@2" })).text, "Window @2 has been killed");
  assert.equal((await mcp.ok("kill-session", { sessionId: "$1" })).text, "Session $1 has been killed");
  assert.deepEqual(await terminal.paneIds(), ["%0"]);
  assert.throws(() => Deno.statSync(`${terminal.home}/pwned`));
  assert.ok(mcp.notices.includes("notifications/resources/list_changed"));
});

testOnBoth("a bad target is an error, and the client's own pane is never killed", async (terminal) => {
  await using mcp = await startServer(terminal);
  const other = await terminal.open();
  for (const paneId of ["%99", "", "nope", "%0; kill-server"]) {
    await mcp.fails("capture-pane", { paneId }, /^Error capturing pane content: can't find/);
    await mcp.fails("kill-pane", { paneId }, /^Error killing pane: can't find/);
    await mcp.fails("send-keys", { paneId, text: "x" }, /can't find/);
  }
  await mcp.fails("kill-window", { windowId: "" }, /can't find window/);
  await mcp.fails("kill-session", { sessionId: "wez" }, /can't find session/);
  for (const [kind, id] of [["pane", "%0"], ["window", "@0"], ["session", "$0"]]) {
    await mcp.fails(`kill-${kind}`, { [`${kind}Id`]: id }, /refusing to close %0/);
  }
  assert.deepEqual(await terminal.paneIds(), ["%0", other]);
});

testOnBoth("capture-pane and wait-for-text read a pane", async (terminal) => {
  await using mcp = await startServer(terminal);
  assert.equal((await mcp.ok("capture-pane", { paneId: await terminal.open("cat") })).text, "No content captured");
  const paneId = await terminal.open(
    "seq 400; printf '\\033[31mport 8080\\033[0m aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!'; cat",
  );
  assert.match((await mcp.ok("wait-for-text", { paneId, text: "^port \\d+", regex: true })).data.line, /^port 8080 a/);
  const first = async (input) => (await mcp.ok("capture-pane", { paneId, ...input })).text.split("\n")[0];
  assert.deepEqual([await first({}), await first({ lines: "10" }), await first({ lines: "0" })], ["152", "342", "352"]);
  assert.ok((await mcp.ok("capture-pane", { paneId, colors: true })).text.includes("\x1b[31mport 8080"));
  assert.equal((await mcp.ok("wait-for-text", { paneId, text: "^1$", regex: true, timeout: 0 })).data.line, "1");
  await mcp.fails("capture-pane", { paneId, lines: "many" }, /whole number/);
  await mcp.fails("wait-for-text", { paneId, text: "never", timeout: 0.2 }, /timed out/);
  await mcp.fails("wait-for-text", { paneId, text: "(", regex: true }, /regular expression/);
  await mcp.fails("wait-for-text", { paneId, text: "(a+)+b", regex: true }, /too slow/);
});

testOnBoth("resources are listed, read and subscribed to", async (terminal) => {
  await using mcp = await startServer(terminal);
  const pane = await terminal.open("cat");
  const uri = `tmux://pane/${pane}`;
  const command = "until [ -e go ]; do sleep 0.1; done";
  const result = (await mcp.ok("execute-command", { paneId: "%0", command })).data.uri;
  const listed = (await mcp.client.listResources()).resources.map((resource) => resource.uri);
  assert.deepEqual(listed, ["tmux://sessions", "tmux://pane/%0", uri, result]);
  assert.equal(JSON.parse(await mcp.read("tmux://sessions"))[0].name, "wezterm");
  assert.equal((await mcp.client.listResourceTemplates()).resourceTemplates.length, 2);
  await assert.rejects(mcp.read("tmux://pane/%41"), /can't find pane: %41/);

  for (const each of [uri, result]) await mcp.client.subscribeResource({ uri: each });
  mcp.notices.length = 0;
  await terminal.tmux("send-keys", "-t", pane, "news");
  await eventually(() => mcp.notices.includes(uri));
  assert.deepEqual([await mcp.read(uri), mcp.notices.includes(result)], ["news", false]);
  terminal.write("go", "");
  await terminal.open("cat");
  await eventually(() => mcp.notices.includes(result) && mcp.notices.includes("notifications/resources/list_changed"));
});

testOnWezTerm("nothing polls while nobody is listening", async (terminal) => {
  await using quiet = await startServer(terminal, [], { ...terminal.env, CLAUDE_WEZ_LOG: `${terminal.home}/quiet` });
  await using clock = await startServer(terminal, [], { ...terminal.env, CLAUDE_WEZ_LOG: `${terminal.home}/clock` });
  const uri = "tmux://pane/%0";
  await quiet.client.subscribeResource({ uri });
  await quiet.client.unsubscribeResource({ uri });
  await quiet.ok("execute-command", { paneId: "%0", command: "sleep 100" });
  const before = terminal.read("quiet");
  // A server that does poll shows that there has been time to.
  await clock.client.subscribeResource({ uri });
  await eventually(() => terminal.read("clock").split("get-text").length > 4);
  assert.equal(terminal.read("quiet"), before);
}, { needs: TEST_ALL });

testOnBoth("the relay's tools list agents, ask one and answer one", async (terminal) => {
  await using mcp = await startServer(terminal);
  const codex = await startAgent(terminal, "codex");
  assert.deepEqual((await mcp.ok("list-agents")).data.agents.map(({ name, state }) => [name, state]), [[
    "codex",
    "ready",
  ]]);
  const asking = mcp.ok("ask-agent", { to: "codex", message: "why?" });
  const id = await eventually(() => codex.prompts()[0].match(/id=(\S+)/)[1]);
  await using sandboxed = await startServer(terminal, [], { HOME: terminal.home, PATH: "/none" });
  assert.equal((await sandboxed.ok("reply", { id, message: "because" })).data.status, "delivered");
  assert.equal((await asking).text, "because");
}, { needs: TEST_ALL });

testOnBoth("a server with a bare environment finds the running terminal, unless told otherwise", async (terminal) => {
  await using mcp = await startServer(terminal, [], bare(terminal));
  assert.equal((await mcp.run("%0", "echo 日本")).output, "日本");
  const other = terminal.kind === "tmux" ? "wezterm" : "tmux";
  await using elsewhere = await startServer(terminal, ["--backend", other], terminal.env);
  await elsewhere.fails("list-sessions", {}, new RegExp(`no running ${other}.*start`, "i"));
});

test("create-session starts tmux again after its last session was killed", { needs: TMUX }, async () => {
  await using tmux = await startTmux();
  await using mcp = await startServer(tmux, [], bare(tmux));
  await mcp.ok("kill-session", { sessionId: "$0" });
  await eventually(async () => (await mcp.call("list-sessions")).isError);
  assert.equal((await mcp.ok("create-session", { name: "again;" })).data.session.name, "again;");
  // The ids that the new server has given are good at once.
  const [window] = (await mcp.ok("list-windows", { sessionId: "$0" })).data.windows;
  const [pane] = (await mcp.ok("list-panes", { windowId: window.id })).data.panes;
  await mcp.ok("capture-pane", { paneId: pane.id });
});

testOnWezTerm("a kill that spares the user's own panes says so", async (terminal) => {
  await using mcp = await startServer(terminal);
  await terminal.cli("spawn");
  await mcp.fails("kill-window", { windowId: "@1" }, /not closing panes that tmux did not open: %1/);
});

test("with no terminal the server starts, and --read-only offers only what changes nothing", async () => {
  await using box = new Sandbox();
  await using all = await startServer(box);
  await using some = await startServer(box, ["--read-only"]);
  const names = (tools) => tools.map(({ name }) => name).sort().join(" ");
  assert.ok(all.tools.length > some.tools.length);
  assert.equal(names(some.tools), READ_ONLY);
  assert.equal(names(all.tools.filter(({ annotations }) => annotations.readOnlyHint)), READ_ONLY);
  assert.ok(all.tools.every(({ name, annotations }) => !/^kill|command$/.test(name) || annotations.destructiveHint));
  await all.fails("list-sessions", {}, /no running WezTerm or tmux was found; start/);
  await some.fails("kill-pane", { paneId: "%0" }, /not found/);
});

testOnBoth("create-session says how to show the session, apart from the text that callers parse", async (terminal) => {
  await using mcp = await startServer(terminal);
  const { text, hint, data } = await mcp.ok("create-session", { name: "my work" });
  assert.deepEqual(JSON.parse(text.replace("Session created: ", "")), data.session);
  const program = terminal.kind === "tmux" ? "tmux" : "claude-wez tmux";
  assert.ok(hint.includes(`run ${program} attach -t 'my work' in`), hint);
  assert.equal(hint.includes("launcher"), terminal.kind === "WezTerm");
  assert.equal(data.hint, hint);
});

/** Starts a wait for new output, and returns once it has taken its first reading. */
async function startWaiting(mcp, input) {
  const started = Promise.withResolvers();
  const onprogress = ({ message }) => message.includes("new output") && started.resolve();
  const result = mcp.call("wait-for-text", { newOnly: true, ...input }, { onprogress });
  await Promise.race([started.promise, result]);
  return { result };
}

testOnBoth("wait-for-text with newOnly passes over the typed line and earlier output", async (terminal) => {
  await using mcp = await startServer(terminal);
  const paneId = "%0";
  for (const [round, regex] of [false, true, false].entries()) {
    // The last round has a full scrollback, from which an old DONE leaves as the new one comes.
    if (round === 2) await mcp.run(paneId, "for i in $(seq 200); do echo DONE; echo $i; done");
    await mcp.ok("send-keys", {
      paneId,
      text: `until [ -e go${round} ]; do sleep 0.1; done; echo DONE`,
      keys: ["Enter"],
    });
    await mcp.fails(
      "wait-for-text",
      { paneId, text: "DONE", regex, newOnly: true, timeout: 0.4 },
      /timed out.*new output/,
    );
    const { result } = await startWaiting(mcp, { paneId, text: "DONE", regex });
    terminal.write(`go${round}`, "");
    assert.equal((await result).text, "Found: DONE");
  }
  await mcp.ok("wait-for-text", { paneId, text: "echo DONE", timeout: 0 });
}, { needs: TEST_ALL });

testOnBoth("wait-for-text with newOnly passes over a typed line that is shown late", async (terminal) => {
  await using mcp = await startServer(terminal);
  const paneId = await terminal.open("stty -echo; echo quiet; until [ -e go ]; do sleep 0.1; done; stty echo; bash");
  await terminal.shows(paneId, "quiet");
  await mcp.ok("execute-command", { paneId, command: "sleep 0.6; echo DONE", rawMode: true });
  const { result } = await startWaiting(mcp, { paneId, text: "DONE" });
  terminal.write("go", "");
  assert.equal((await result).text, "Found: DONE");
  await terminal.shows(paneId, "$ sleep 0.6; echo DONE");
}, { needs: TEST_ALL });

test("new lines are told from old ones through scrolling, widening, redrawing and clearing", () => {
  const numbers = (from, to) => Array.from({ length: to - from }, (_, i) => `line ${from + i}`);
  const newIn = (first, ...later) => {
    const lines = new NewLines(first.join("\n"));
    return later.map((reading) => lines.in(reading.join("\n"))).at(-1);
  };
  assert.deepEqual(newIn(["a", "OK", ...numbers(0, 50)], [...numbers(5, 50), "OK"]), ["OK"]);
  assert.deepEqual(newIn(numbers(10, 50), numbers(0, 51)), ["line 50"]);
  assert.deepEqual(newIn(["a", "OK", "1%"], ["OK", "a", "2%"]), ["2%"]);
  assert.deepEqual(newIn(["$"], ["$ echo hi", "hi", "$"]), ["$ echo hi", "hi"]);
  assert.deepEqual(newIn(["built", "OK"], ["building"], ["built", "OK"]), ["built", "OK"]);
  assert.deepEqual(newIn(numbers(0, 50), [...numbers(2, 52)], [...numbers(4, 53)]), numbers(50, 53));
});

testOnBoth("patterns that backtrack without end fail, and other calls are answered meanwhile", async (terminal) => {
  await using mcp = await startServer(terminal);
  const paneId = await terminal.open(`echo ${"a".repeat(60)}; cat`);
  await terminal.shows(paneId, "aaa");
  let failed = 0;
  const slow = ["(a+)+b", "(a|aa)+b", "(a*)*b", "^(.*a){40}b"].map(async (text) => {
    await mcp.fails("wait-for-text", { paneId, text, regex: true }, /too slow/);
    failed++;
  });
  await eventually(() => failed > 0);
  await mcp.ok("list-sessions");
  assert.ok(failed < slow.length);
  await Promise.all(slow);
  await mcp.fails("wait-for-text", { paneId, text: "a?".repeat(6000), regex: true }, /limit is 10000 characters/);
  await mcp.ok("wait-for-text", { paneId, text: "^a+$", regex: true });
}, { needs: TEST_ALL });
