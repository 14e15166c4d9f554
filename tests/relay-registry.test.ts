// The registry, the log and the skill: the relay's files.
import { namesOf } from "../lib/relay/detect.ts";
import { bodyIn, relay, relayJson, startAgent } from "./support/agents.ts";
import { assert, eventually } from "./support/assert.ts";
import { Sandbox, testOnWezTerm } from "./support/terminal.ts";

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
});

testOnWezTerm("a new agent is ready when it is in front, and its reply needs no registry", async (terminal) => {
  const registry = terminal.write(
    "own.toml",
    '[[agent]]\nname = "helper"\nmatch_current_command = "(?i)^HELPER[[:punct:]]"\n',
  );
  const [helper, codex] = [
    await startAgent(terminal, "helper"),
    await startAgent(terminal, "codex", { mode: "answer" }),
  ];
  assert.equal((await helper.relay(["send", "--registry", registry, "question"])).code, 0);
  await eventually(() => helper.prompts().length > 0);
  assert.deepEqual([codex, helper].map((agent) => agent.prompts().map(bodyIn)), [["question"], ["the answer"]]);
});

testOnWezTerm("unknown names and bad messages are refused, with where to look", async (terminal) => {
  await startAgent(terminal, "codex");
  const cases = [
    [
      ["send", "--to", "nobody", "x"],
      /unknown agent "nobody"; the known ones are aider, claude, codex, gemini, opencode/,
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
});

testOnWezTerm("messages older than 30 days are cleared at the next send", async (terminal) => {
  await startAgent(terminal, "codex");
  for (const days of [31, 29]) {
    const id = await terminal.ok(["claude-wez", "relay", "send", `${days} days`]);
    const then = new Date(Date.now() - days * 86_400_000);
    Deno.utimeSync(`${terminal.home}/.local/state/wezterm-tmux-shim/relay/${id}`, then, then);
  }
  await terminal.ok(["claude-wez", "relay", "send", "today"]);
  assert.deepEqual((await relayJson(terminal, "log")).map(({ body }) => body), ["29 days", "today"]);
});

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
  ];
  for (const [text, message] of cases) {
    box.write(".config/claude-wez/agents.toml", text);
    assert.match((await relay(box, ["list"])).stderr, message);
  }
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
