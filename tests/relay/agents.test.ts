// Naming agents, going to them, and starting, awaiting and stopping them.
import { bodyIn, relay, relayJson, scriptedAgent, setCommand, startAgent, startRelay } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { bare, startServer } from "../support/mcp.ts";
import { test, TEST_ALL, TMUX } from "../support/needs.ts";
import { startTmux, testOnBoth, testOnWezTerm } from "../support/terminal.ts";
import { REAL_TMUX } from "../support/tools.ts";

function ok(terminal, ...args) {
  return terminal.ok(["claude-wez", "relay", ...args]);
}

async function fails(terminal, args, message) {
  const { code, stderr } = await relay(terminal, args);
  assert.notEqual(code, 0);
  assert.match(stderr, message);
}

async function listed(terminal, field) {
  return (await relayJson(terminal, "list")).map((agent) => agent[field]);
}

function startTeammate(terminal, name, team, options) {
  return startAgent(terminal, "claude", { ...options, args: ["--agent-name", name, "--team-name", team] });
}

testOnBoth(
  "a teammate is known by its own name, and any other agent by one that lasts as long as it",
  async (terminal) => {
    const mate = await startTeammate(terminal, "mate1", "team");
    const codex = await startAgent(terminal, "codex");
    await ok(terminal, "name", codex.pane, "相談役");
    assert.deepEqual(await listed(terminal, "nickname"), ["mate1", "相談役"]);
    assert.deepEqual(await listed(terminal, "name"), ["claude", "codex"]);
    await ok(terminal, "send", "--to", "mate1", "hello");
    await eventually(() => mate.prompts()[0].includes(` to=claude to_pane=${mate.pane}]`));

    assert.equal((await codex.relay(["name", "reviewer"])).code, 0);
    assert.match(await ok(terminal, "list"), /\n%2 +codex .* ready +\d+s +reviewer/);
    await terminal.tmux("send-keys", "-t", codex.pane, "C-d");
    await eventually(async () => (await terminal.screen(codex.pane)).trim() === "$");
    await startAgent(terminal, "codex", { pane: codex.pane });
    assert.deepEqual(await listed(terminal, "nickname"), ["mate1", null]);
    await fails(terminal, ["send", "--to", "reviewer", "x"], /unknown agent "reviewer"; the known ones are .*mate1/);
  },
  { needs: TEST_ALL },
);

testOnWezTerm("bad names and arguments are refused, and nothing is opened", async (terminal) => {
  const [mate, codex] = [await startTeammate(terminal, "mate1", "team"), await startAgent(terminal, "codex")];
  setCommand(terminal, "gemini", ["no-such-program"]);
  const cases = [
    [["name", codex.pane, "MATE1"], /there is already mate1 in %1/],
    [["name", codex.pane, "claude"], /already stands for a kind/],
    [["name", codex.pane, "a,b #{pid}"], /a name is up to 64 letters/],
    [["name", mate.pane, "other"], /is a teammate, and keeps the name/],
    [["name", "nobody"], /no agent is running in your own pane/],
    [["name", "%99", "x"], /can't find pane: %99/],
    [["start", "nobody"], /unknown agent "nobody"/],
    [["start", "gemini"], /can't find the program no-such-program/],
    [["wait", "codex", "--until", "done"], /--until takes ready, busy, asking, gone/],
    [["stop"], /stop needs agents' names/],
    [["send", "--to", "codex,nobody", "x"], /unknown agent "nobody"/],
  ];
  for (const [args, message] of cases) await fails(terminal, args, message);
  assert.deepEqual([await terminal.paneIds(), codex.prompts()], [["%0", "%1", "%2"], []]);
}, { needs: TEST_ALL });

testOnBoth(
  "jump goes to the agent that has been asking longest, or to a named one, from a bare environment",
  async (terminal) => {
    const jump = (...args) => terminal.ok(["claude-wez", "relay", "jump", ...args], { base: bare(terminal) });
    const shown = () => terminal.format("wezterm:", "#{pane_id}");
    const idle = await startAgent(terminal, "gemini");
    const late = await startAgent(terminal, "claude", { mode: "busy" });
    const pane = await terminal.tmux("splitw", "-dP", "-F#D", "-t", late.pane);
    const early = await startAgent(terminal, "codex", { mode: "dialog", pane });
    const before = await listed(terminal, "since");
    await late.become("dialog");
    const after = await listed(terminal, "since");
    assert.deepEqual(after.map((since, i) => since === before[i]), [true, false, true]);

    assert.deepEqual([await jump(), await shown()], [early.pane, early.pane]);
    await early.become("busy");
    assert.deepEqual([await jump(), await shown()], [late.pane, late.pane]);
    await late.become("busy");
    assert.deepEqual([await jump(), await shown()], [idle.pane, idle.pane]);
    assert.deepEqual([await jump("codex", "--tty"), await shown()], [await terminal.format(pane, "#{pane_tty}"), pane]);
    await idle.become("busy");
    await fails(terminal, ["jump"], /no agent is waiting/);
  },
  { needs: TEST_ALL },
);

test("jump switches real tmux's client to the agent's session", { needs: TMUX }, async () => {
  await using terminal = await startTmux();
  const pane = await terminal.tmux("new-session", "-dP", "-F#D", "-s", "other");
  await startAgent(terminal, "codex", { mode: "dialog", pane });
  await terminal.tmux("new-session", "-d", "-s", "home");
  await terminal.open("env", "-u", "TMUX", REAL_TMUX, "-S", terminal.socket, "attach", "-t", "home");
  const session = () => terminal.tmux("list-clients", "-F", "#{session_name}");
  await eventually(async () => await session() === "home");
  await terminal.ok(["claude-wez", "relay", "jump"], { base: bare(terminal) });
  assert.equal(await session(), "other");
});

testOnBoth(
  "start opens an agent beside the caller without the keyboard, and stop closes only such agents",
  async (terminal) => {
    const users = await startAgent(terminal, "codex");
    const ours = scriptedAgent(terminal, "codex", "answer");
    setCommand(terminal, "codex", ours.command);
    const args = ["--model", "it's $HOME; #{pid};", ""];
    const cwd = terminal.write("a #{pid} folder/file", "").replace(/\/file$/, "");
    const pane = await terminal.ok(["claude-wez", "relay", "start", "codex", "--name", "reviewer", "--", ...args], {
      cwd,
    });
    assert.deepEqual([ours.started().args, ours.started().directory], [args, cwd]);
    assert.equal(await terminal.tmux("lsp", "-t%0", "-F#D #{pane_active} #{pane_top}"), `%0 1 0\n${pane} 0 0`);
    assert.equal(await terminal.tmux("show", "-p", "-t", pane, "remain-on-exit"), "");
    assert.deepEqual(await listed(terminal, "opened"), [true, false]);
    assert.equal(await ok(terminal, "send", "--to", "reviewer", "--wait", "why?"), "the answer");

    await fails(terminal, ["start", "codex", "--name", "reviewer"], /there is already reviewer/);
    await fails(terminal, ["stop", "reviewer", users.pane], /codex in %1 was not opened by .* nothing was closed/);
    assert.equal(await ok(terminal, "stop", "reviewer"), `Closed reviewer in ${pane}.`);
    assert.deepEqual(await terminal.paneIds(), ["%0", users.pane]);
  },
);

testOnBoth("start shows why an agent ended at once, and says when one stops at a dialog", async (terminal) => {
  setCommand(terminal, "codex", ["/bin/sh", "-c", "echo no key is set; exit 3"]);
  await fails(terminal, ["start", "codex"], /codex ended before it was ready\n[^]*\| no key is set/);
  assert.deepEqual(await terminal.paneIds(), ["%0"]);

  const codex = scriptedAgent(terminal, "codex", "login");
  setCommand(terminal, "codex", codex.command);
  const starting = startRelay(terminal, ["start", "codex"]);
  await eventually(() => /codex in %2 is asking its user something/.test(starting.stderr));
  await codex.become("ready");
  assert.deepEqual([(await starting.ended).stdout, codex.accidents()], ["%2\n", []]);

  setCommand(terminal, "codex", scriptedAgent(terminal, "codex", "login").command);
  await fails(
    terminal,
    ["start", "codex", "--name", "slow", "--timeout", "0"],
    /slow in %3 was not ready .* still running/,
  );
  await ok(terminal, "stop", "slow");
}, { needs: TEST_ALL });

testOnBoth("wait returns at the state that was asked for, and fails when the agent goes", async (terminal) => {
  const codex = await startAgent(terminal, "codex", { mode: "dialog" });
  assert.equal(await ok(terminal, "wait", "codex", "--until", "ready,asking"), "asking");
  await fails(terminal, ["wait", "codex", "--timeout", "0"], /was not ready within 0 seconds: it is asking/);
  const waits = ["ready", "busy", "gone"].map((state) => startRelay(terminal, ["wait", "codex", "--until", state]));
  await eventually(() => waits.every(({ stderr }) => stderr.includes("is asking")));
  await codex.become("ready");
  assert.equal((await waits[0].ended).stdout, "ready\n");
  await terminal.tmux("send-keys", "-t", codex.pane, "C-d");
  assert.match((await waits[1].ended).stderr, /codex in %1 has gone: it has exited/);
  assert.equal((await waits[2].ended).stdout, "gone\n");
}, { needs: TEST_ALL });

testOnBoth("teammates whose lead has died are listed as orphans, and --orphans closes them alone", async (terminal) => {
  const lead = await startAgent(terminal, "claude");
  for (const team of ["lost", "led", "unrecorded"]) await startTeammate(terminal, `of-${team}`, team);
  const record = (team, pid) =>
    terminal.write(`.claude/teams/${team}/config.json`, JSON.stringify({ leadProcess: { pid } }));
  record("lost", lead.started().pid);
  record("led", Deno.pid);
  assert.deepEqual(await listed(terminal, "orphan"), [false, false, false, false]);
  assert.equal(await ok(terminal, "stop", "--orphans"), "");
  await fails(terminal, ["stop", "of-lost"], /was not opened by/);

  Deno.kill(lead.started().pid, "SIGKILL");
  await eventually(async () => String(await listed(terminal, "orphan")) === "true,false,true");
  assert.match(await ok(terminal, "list"), /of-lost +orphan\n/);
  assert.equal(await ok(terminal, "stop", "--orphans"), "Closed of-lost in %2.\nClosed of-unrecorded in %4.");
  assert.deepEqual(await terminal.paneIds(), ["%0", "%1", "%3"]);
}, { needs: TEST_ALL });

testOnBoth(
  "several agents each get a message, and one that can't take it doesn't hold up the rest",
  async (terminal) => {
    const agents = [];
    for (const kind of ["claude", "codex", "gemini"]) agents.push(await startAgent(terminal, kind, { mode: "answer" }));
    const replies = await ok(terminal, "send", "--to", "claude,codex", "--to", "%1", "--wait", "why?");
    assert.match(
      replies,
      /^## claude\n\[AI RESPONSE .* from=claude .*\nthe answer\n## codex\n\[AI RESPONSE .* from=codex .*\nthe answer$/,
    );
    await agents[0].become("dialog");
    const { code, stdout, stderr } = await relay(terminal, [
      "send",
      "--to",
      "claude,gemini",
      "--timeout",
      "1",
      "again",
    ]);
    assert.deepEqual([code, stdout.split("\n").length], [1, 2]);
    assert.match(stderr, /claude in %1 is asking its user something, so nothing was typed/);
    await eventually(() => agents[2].prompts().length > 0);
    assert.deepEqual(agents.map((agent) => agent.prompts().map(bodyIn)), [["why?"], ["why?"], ["again"]]);

    // The second has its message while the relay is still waiting for the first.
    const sending = startRelay(terminal, ["send", "--to", "claude,codex", "--timeout", "100", "last"]);
    await eventually(() => agents[1].prompts().length === 2);
    await agents[0].become("ready");
    assert.equal((await sending.ended).code, 0);
  },
  { needs: TEST_ALL },
);

testOnBoth("send --wait tells of a dialog, and gives up on a receiver that goes idle or goes", async (terminal) => {
  const codex = await startAgent(terminal, "codex");
  const ask = async (text) => {
    const sending = startRelay(terminal, ["send", "--wait", text]);
    await eventually(() => sending.stderr !== "");
    await codex.become("dialog");
    await eventually(() => sending.stderr.includes("codex in %1 is asking its user something"));
    return sending;
  };
  const ignored = await ask("the first question");
  await codex.become("ready");
  const idle = await ignored.ended;
  assert.deepEqual([idle.code, idle.stdout], [1, ""]);
  assert.match(idle.stderr, /has gone idle without replying[^]*The end of its screen:[^]*\| +the first question/);

  const abandoned = await ask("the second question");
  await terminal.tmux("kill-pane", "-t", codex.pane);
  assert.match((await abandoned.ended).stderr, /codex in %1 has gone: .*without replying[^]*\| +Would you like to run/);
}, { needs: TEST_ALL });

testOnBoth("the MCP server starts, names, asks, awaits, shows and stops an agent", async (terminal) => {
  await startAgent(terminal, "gemini", { mode: "answer" });
  const codex = scriptedAgent(terminal, "codex", "answer");
  setCommand(terminal, "codex", codex.command);
  await using mcp = await startServer(terminal, [], bare(terminal));
  const { pane } = (await mcp.ok("start-agent", { kind: "codex" })).data;
  await mcp.ok("name-agent", { name: "reviewer", paneId: pane });
  assert.deepEqual((await mcp.ok("wait-for-agent", { agent: "reviewer" })).data, { pane, state: "ready" });

  await codex.become("dialog");
  const notices = [];
  const onprogress = ({ message }) => notices.push(message);
  const asking = mcp.call("ask-agent", { to: "reviewer,gemini", message: "why?" }, { onprogress });
  await eventually(() => notices.some((notice) => notice.includes(`reviewer in ${pane} is asking`)));
  assert.deepEqual((await mcp.ok("jump-to-agent")).data, { pane });
  await codex.become("answer");
  const answers = (await asking).data.answers.map(({ agent, reply }) => [agent, reply]);
  assert.deepEqual(answers, [["codex", "the answer"], ["gemini", "the answer"]]);

  await mcp.fails("stop-agent", { agents: ["gemini"] }, /was not opened by/);
  assert.deepEqual((await mcp.ok("stop-agent", { agents: ["reviewer"] })).data, { panes: [pane] });
}, { needs: TEST_ALL });
