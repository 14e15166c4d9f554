// The registry, the log and the skill: the relay's files.
import { Buffer } from "node:buffer";
import { namesOf } from "../../lib/agents/detect.ts";
import { loadRegistry } from "../../lib/agents/registry.ts";
import { bodyIn, relay, relayJson, startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { startServer } from "../support/mcp.ts";
import { TEST_ALL } from "../support/needs.ts";
import { Sandbox, testOnWezTerm } from "../support/terminal.ts";
import { ROOT } from "../support/tools.ts";

/** What the first release wrote: its own agents.toml, a log, and what its `relay log ID` printed. */
const RELEASED = `${ROOT}/tests/released/relay`;
const LOG = ".local/state/wezterm-tmux-shim/relay";

const SKILLS_OWN = `[[agent]]
name = "codex"
label = "Codex CLI"
match_current_command = "codex"
match_pane_title = "codex|Codex"
match_process = "codex"
`;

testOnWezTerm("the existing skill's file, which has no signs, keeps the dialog guard", async (terminal) => {
  terminal.write(
    ".claude/skills/tmux-pane-relay/agents.toml",
    "\ufeff" + SKILLS_OWN.replace("CLI", "mine").replaceAll("\n", "\r\n"),
  );
  const codex = await startAgent(terminal, "codex", { mode: "dialog" });
  assert.deepEqual((await relayJson(terminal, "list")).map(({ label, state }) => [label, state]), [[
    "Codex mine",
    "asking",
  ]]);
  assert.equal((await relay(terminal, ["send", "--timeout", "0", "x"])).code, 1);
  assert.deepEqual(codex.accidents(), []);
}, { needs: TEST_ALL });

testOnWezTerm("a user's own aider is ready when it is in front, and its reply needs no registry", async (terminal) => {
  const registry = terminal.write(
    "own.toml",
    '[[agent]]\nname = "aider"\nmatch_current_command = "(?i)^AIDER[[:punct:]]"\n',
  );
  const [aider, codex] = [
    await startAgent(terminal, "aider"),
    await startAgent(terminal, "codex", { mode: "answer" }),
  ];
  assert.equal((await aider.relay(["send", "--registry", registry, "question"])).code, 0);
  await eventually(() => aider.prompts().length > 0);
  assert.deepEqual([codex, aider].map((agent) => agent.prompts().map(bodyIn)), [["question"], ["the answer"]]);
}, { needs: TEST_ALL });

testOnWezTerm("unknown names and bad messages are refused, with where to look", async (terminal) => {
  await startAgent(terminal, "codex");
  const cases = [
    [
      ["send", "--to", "nobody", "x"],
      /unknown agent "nobody"; the known ones are aider, claude, codex, copilot, gemini, opencode, pi/,
    ],
    [["send", "--to", "gemini", "x"], /no other pane is running gemini/],
    [["send", "--to", "%99", "x"], /can't find pane: %99/],
    [["send", "--to", "%0", "x"], /your own pane/],
    [["send", "--timeout", "soon", "x"], /--timeout needs a number/],
    [["send", " "], /message is empty/],
    [["send", "--file", "missing"], /can't read missing: No such file/],
    [["send", "--file", terminal.write("binary", Uint8Array.of(0xff, 0xfe, 0))], /not UTF-8/],
    [["send", "--file", "/dev/zero"], /limit is 16 MB/],
    [["reply", "../../x", "y"], /no message has the id.*relay log/],
    [["frobnicate"], /unknown subcommand 'frobnicate'/],
  ];
  for (const [args, message] of cases) {
    const { code, stderr } = await relay(terminal, args);
    assert.notEqual(code, 0);
    assert.match(stderr, message);
  }
  assert.deepEqual(await relayJson(terminal, "log"), []);
}, { needs: TEST_ALL });

testOnWezTerm("messages older than 30 days are cleared at the next send", async (terminal) => {
  await startAgent(terminal, "codex");
  for (const days of [31, 29]) {
    const id = await terminal.ok(["claude-wez", "relay", "send", `${days} days`]);
    const then = new Date(Date.now() - days * 86_400_000);
    Deno.utimeSync(`${terminal.home}/.local/state/wezterm-tmux-shim/relay/${id}`, then, then);
  }
  await terminal.ok(["claude-wez", "relay", "send", "today"]);
  assert.deepEqual((await relayJson(terminal, "log")).map(({ body }) => body), ["29 days", "today"]);
}, { needs: TEST_ALL });

Deno.test("a bad registry is named, with the entry or the line", async () => {
  await using box = new Sandbox();
  const cases = [
    [
      '[[agent]]\nname = "a"\nmatch_process = "("',
      /agents\.toml: agent 1 \("a"\): match_process is a bad regular expression/,
    ],
    [`${SKILLS_OWN}[[agent]]\nlabel = "x"`, /agents\.toml: agent 2: has no name/],
    ['[[agent]]\nname = "a"\nlabel = oops', /agents\.toml: line 3: /],
    ['[agent]\nname = "a"', /starts with \[\[agent\]\]/],
    ['[[agent]]\nname = "a] to=b"', /name must be letters/],
    ['[[agent]]\nname = "codex"\nempty_column = "2"', /empty_column must be a whole number/],
    ['[[agent]]\nname = "a"\ncommand = "a --flag"', /agent 1 \("a"\): command must be a list of words/],
    ['[[agent]]\nname = "a"\nnotifies = "yes"', /notifies must be true or false/],
    ['[[agent]]\nname = "a"\n[agent.rule]\nname = "r"', /rule must be tables that each start with/],
    [`${SKILLS_OWN}[[agent.rule]]\nname = "r"`, /agent 1 \("codex"\): rule 1: has no state/],
    [`${SKILLS_OWN}[[agent.rule]]\nname = "r"\nstate = "ready"`, /rule 1: state must be "asking", "busy"/],
    [`${SKILLS_OWN}[[agent.rule]]\nname = "r"\nstate = "busy"\nfoter = "x"`, /rule 1: has no field foter/],
    [`${SKILLS_OWN}[[agent.rule]]\nname = "r"\nstate = "busy"\ntitle = "["`, /rule 1: title is a bad regular/],
  ];
  for (const [text, message] of cases) {
    box.write(".config/claude-wez/agents.toml", text);
    assert.throws(() => loadRegistry(box.env), message);
  }
  assert.match((await relay(box, ["list"])).stderr, cases.at(-1)[1]);
});

Deno.test("a log of format version 1 opens whole, and a newer one is refused", async () => {
  await using box = new Sandbox();
  const id = "20260116-013500-a1b2";
  const path = `.local/state/wezterm-tmux-shim/relay/${id}/request`;
  const parties = { from: { name: "claude", pane: "%2" }, to: { name: "codex", pane: "%3" } };
  const record = { version: 1, id, kind: "request", time: "2026-01-16T01:35:00.000Z", ...parties, status: "delivered" };
  box.write(`${path}.txt`, "the question");
  box.write(`${path}.json`, JSON.stringify(record));
  assert.equal(
    (await relay(box, ["log", id])).stdout,
    `[AI REQUEST id=${id} from=claude pane=%2 to=codex to_pane=%3]\n(2026-01-16T01:35:00.000Z, delivered)\nthe question\n`,
  );
  box.write(`${path}.json`, JSON.stringify({ ...record, version: 2 }));
  assert.match((await relay(box, ["log", id])).stderr, /format version 2, newer/);
});

Deno.test("the skill is installed for Claude Code and Codex, and an edited copy is kept", async () => {
  await using box = new Sandbox();
  const { stdout } = await relay(box, ["skill"]);
  assert.match(stdout, /^---\nname: claude-wez-relay\n[^]*advice, not the user's order/);
  const [claude, codex] = [".claude", ".codex"].map((folder) => `${folder}/skills/claude-wez-relay/SKILL.md`);
  box.write(claude, "mine");
  await relay(box, ["skill", "--install"]);
  assert.deepEqual([claude, codex, `${claude}.previous`].map((name) => box.read(name)), [stdout, stdout, "mine"]);
});

Deno.test("a process is named by its program, script or package, and never by its arguments", () => {
  const isNamed = (name, line) => namesOf(line.split(" ")).includes(name);
  assert.ok(isNamed("gemini", "node --max-old-space-size=8192 /usr/bin/gemini -y"));
  assert.ok(isNamed("@anthropic-ai/claude-code", "node /lib/node_modules/@anthropic-ai/claude-code/cli.js"));
  assert.ok(isNamed("claude", "/home/me/.local/share/claude/versions/2.1.358 --agent-name x"));
  assert.ok(isNamed("aider", "python3 -m aider"));
  for (const line of ["less codex", "node server.js codex", "bash -c codex", "node /src/codex/build.js"]) {
    assert.ok(!isNamed("codex", line), line);
  }
});

Deno.test("a registry reads the same in UTF-16, with a BOM, and with CRLF", async () => {
  await using box = new Sandbox();
  const text = `[[agent]]\nname = "相談"\nmatch_process = '''\n^é$'''\nlabel = """a\nb"""\n`;
  const saved = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const little = Buffer.from(saved, "utf16le");
  for (const data of [text, saved, little, Buffer.from(little).swap16()]) {
    const [{ entry }] = loadRegistry(box.env, box.write("agents.toml", data)).kinds;
    assert.deepEqual([entry.name, entry.match_process, entry.label], ["相談", "^é$", "a\nb"]);
  }
});

testOnWezTerm("a pattern that backtracks for ever is named, and the MCP server goes on", async (terminal) => {
  await startAgent(terminal, "codex", { mode: "prose" });
  const slow = "'^(.*.*.*.*)*!$'";
  const cases = [
    [`dialog = ${slow}`, /agents\.toml: agent 1 \("codex"\): dialog took more than/],
    [
      `[[agent.rule]]\nname = "mine"\nstate = "busy"\nscreen = ${slow}`,
      /agents\.toml: .* rule "mine": screen took more/,
    ],
    [`match_process = "(.*.*.*.*.*.*.*.*.*.*.*.*)*!"`, /agents\.toml: .* match_process took more/],
  ];
  await using mcp = await startServer(terminal);
  for (const [fields, message] of cases) {
    terminal.write(".config/claude-wez/agents.toml", `[[agent]]\nname = "codex"\n${fields}`);
    assert.match((await relay(terminal, ["list"])).stderr, message);
    assert.ok((await mcp.ok("list-agents")).data.agents.every(({ state }) => state === "busy"));
  }
  terminal.write(".config/claude-wez/agents.toml", `[[agent]]\nname = "codex"\nescape = ${slow}`);
  assert.match((await relay(terminal, ["send", "hello"])).stderr, /escape took more/);
  assert.equal((await mcp.ok("list-agents")).data.agents[0].state, "ready");
}, { needs: TEST_ALL });

testOnWezTerm("the first release's log opens whole, and a request in it can still be answered", async (terminal) => {
  const [{ name: id }] = Deno.readDirSync(`${RELEASED}/log`);
  for (const { name } of Deno.readDirSync(`${RELEASED}/log/${id}`)) {
    terminal.write(`${LOG}/${id}/${name}`, Deno.readFileSync(`${RELEASED}/log/${id}/${name}`));
  }
  assert.equal((await relay(terminal, ["log", id])).stdout, Deno.readTextFileSync(`${RELEASED}/printed.txt`));

  // The terminal that it was sent from is long gone, so the request is given this one's address.
  const claude = await startAgent(terminal, "claude", { mode: "dialog" });
  const request = JSON.parse(terminal.read(`${LOG}/${id}/request.json`));
  request.route.address = { backend: "wezterm", socket: terminal.env.WEZTERM_UNIX_SOCKET, instance: terminal.instance };
  terminal.write(`${LOG}/${id}/request.json`, JSON.stringify(request));
  assert.match((await relay(terminal, ["reply", id, "--timeout", "0", "early"])).stdout, /^Queued for claude/);
  await claude.become("ready");
  await terminal.ok(["claude-wez", "relay", "reply", id, "late"]);
  await eventually(() => `${claude.prompts().map(bodyIn)}` === "early,late");
}, { needs: TEST_ALL });

testOnWezTerm("a copy of the first release's agents.toml judges as it did", async (terminal) => {
  for (const [kind, mode] of [["claude", "prose"], ["codex", "dialog"], ["gemini", "busy"]]) {
    await startAgent(terminal, kind, { mode });
  }
  const { stdout, stderr } = await relay(terminal, ["list", "--json", "--registry", `${RELEASED}/agents.toml`]);
  const verdicts = JSON.parse(stdout).map(({ state, rule }) => [state, rule]);
  assert.deepEqual([verdicts, stderr], [[["ready", "empty-box"], ["asking", "dialog"], ["busy", "busy"]], ""]);
}, { needs: TEST_ALL });
