// Telling an agent's state, on screens recorded from the real programs.
import { judge } from "../../lib/relay/judge.ts";
import { loadRegistry } from "../../lib/relay/registry.ts";
import { parseScreen } from "../../lib/relay/screen.ts";
import { relay, relayJson, showScreen } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { KINDS, recordedScreens } from "../support/screens.ts";
import { Sandbox, testOnBoth } from "../support/terminal.ts";

const BUILT_IN = loadRegistry({ HOME: "/nonexistent" }).agents;

function screenOf(kind, name, width = 120) {
  return recordedScreens(kind).find((screen) => screen.name === name && screen.width === width);
}

function verdictOn({ kind, rows, cursor, title, published }, agents = BUILT_IN) {
  return judge(agents.find(({ name }) => name === kind), { screen: parseScreen(rows, ...cursor), title, published });
}

function misjudged(screens) {
  return screens.flatMap((screen) => {
    const { state, working, rule } = verdictOn(screen);
    const found = working
      ? "working"
      : rule === "draft" || rule === "no-box" || rule === "shell-mode"
      ? "draft"
      : state;
    return found === screen.state ? [] : [`${screen.name} at ${screen.width} columns: ${state}, by ${rule}`];
  });
}

for (const kind of KINDS) {
  Deno.test(`every recorded screen of ${kind} gets its true state, with or without the title`, () => {
    const screens = recordedScreens(kind);
    const logins = screens.filter(({ name }) => name === "dialog-login");
    assert.deepEqual(logins.map(({ width }) => width), [30, 40, 60, 120]);
    assert.deepEqual(misjudged(screens), []);
    assert.deepEqual(misjudged(screens.map((screen) => ({ ...screen, title: "", published: undefined }))), []);
  });
}

Deno.test("with no colours to go by, Claude Code is still seen to work wherever its footer shows", () => {
  const screens = recordedScreens("claude").filter(({ name, state }) => state === "working" && !/^teammate/.test(name));
  const plain = screens.map((screen) => ({
    ...screen,
    title: "",
    published: undefined,
    rows: screen.rows.map((row) => row.replace(/\x1b\[\d+m/g, "")),
  }));
  assert.ok(plain.length > 12);
  assert.deepEqual(misjudged(plain), []);
});

Deno.test("when the title or the agent's own word conflicts with an idle screen, the agent is not ready", () => {
  const cases = [
    ["claude", { published: "busy" }, "busy", "says-busy"],
    ["claude", { published: "waiting" }, "asking", "says-waiting"],
    ["claude", { title: "◐ Claude Code" }, "busy", "title-spinner"],
    ["codex", { title: "⠦ project" }, "busy", "title-spinner"],
    ["codex", { title: "[ ! ] Action Required | project" }, "asking", "title-action-required"],
    ["gemini", { title: "✦  Working… (project)" }, "busy", "title-working"],
  ];
  for (const [kind, change, ...expected] of cases) {
    const { state, rule } = verdictOn({ ...screenOf(kind, "fresh"), ...change });
    assert.deepEqual([state, rule], expected);
  }
  assert.equal(verdictOn({ ...screenOf("claude", "thinking"), published: "idle" }).state, "busy");
  assert.equal(verdictOn({ ...screenOf("claude", "dialog-edit"), published: "idle" }).state, "asking");
});

Deno.test("a user's dialog or busy replaces the built-in rules, and a user's rule adds to them or turns one off", async () => {
  await using box = new Sandbox();
  const ruleFor = (fields, name) => {
    const { agents } = loadRegistry(box.env, box.write("agents.toml", `[[agent]]\nname = "codex"\n${fields}`));
    return verdictOn(screenOf("codex", name), agents).rule;
  };
  assert.equal(ruleFor('label = "Mine"', "thinking"), "title-spinner");
  assert.equal(ruleFor('busy = ""', "thinking"), "empty-box");
  assert.equal(ruleFor('busy = ""', "dialog-edit"), "title-action-required");
  assert.equal(ruleFor('busy = "mock default"', "fresh"), "busy");
  assert.equal(ruleFor('dialog = "Would you like to make"', "dialog-edit"), "dialog");
  assert.equal(ruleFor('[[agent.rule]]\nname = "title-spinner"\nstate = ""', "thinking"), "status-row");
  const own = (place) => `[[agent.rule]]\nname = "mine"\nstate = "asking"\n${place} = "mock default"`;
  assert.equal(ruleFor(own("footer"), "fresh"), "mine");
  assert.equal(ruleFor(own("above"), "fresh"), "empty-box");
});

testOnBoth("each kind is found in a pane and judged there, and --explain names the rule", async (terminal) => {
  const cases = [
    [screenOf("claude", "teammate-thinking", 38), "busy", "faint-prompt"],
    [screenOf("claude", "prose-question", 40), "ready", "empty-box"],
    [screenOf("codex", "thinking", 30), "busy", "title-spinner"],
    [screenOf("gemini", "dialog-trust", 60), "asking", "dialog-frame"],
    [screenOf("opencode", "fresh"), "ready", "empty-box"],
    [screenOf("aider", "dialog-edit", 30), "asking", "question"],
  ];
  for (const [screen] of cases) await showScreen(terminal, screen);
  await eventually(async () => {
    const listed = (await relayJson(terminal, "list")).map(({ name, state, rule }) => [name, state, rule]);
    return assert.deepEqual(listed, cases.map(([{ kind }, state, rule]) => [kind, state, rule])) ?? true;
  });
  assert.match((await relay(terminal, ["list", "--explain"])).stdout, /RULE\n%1 +claude .* busy .* faint-prompt\n/);
});

testOnBoth("Claude Code is found under nix's name and under its version number", async (terminal) => {
  const fresh = screenOf("claude", "fresh");
  await showScreen(terminal, { ...fresh, title: "" }, { program: "/nix/store/abc-claude-code/bin/.claude-unwrapped" });
  await showScreen(terminal, { ...fresh, title: "✳ general-purpose" }, { program: "2.1.358" });
  await showScreen(terminal, { ...fresh, title: "a server" }, { program: "1.2.3" });
  const listed = await relayJson(terminal, "list");
  assert.deepEqual(listed.map(({ pane, name }) => [pane, name]), [["%1", "claude"], ["%2", "claude"]]);
}, { needs: TEST_ALL });

testOnBoth(
  "what Claude Code publishes gives its state and since when, and a damaged record is ignored",
  async (terminal) => {
    const pane = await showScreen(terminal, screenOf("claude", "fresh"));
    const file = `.claude/sessions/${terminal.read(`${pane}.pid`).trim()}.json`;
    const statusUpdatedAt = Date.now() - 7_200_000;
    terminal.write(file, JSON.stringify({ status: "waiting", statusUpdatedAt }));
    const [{ state, since }] = await relayJson(terminal, "list");
    assert.deepEqual([state, since], ["asking", new Date(statusUpdatedAt).toISOString()]);
    assert.match((await relay(terminal, ["list"])).stdout, / asking +2h /);
    for (const damaged of ['{"status', "null", '{"status":"idle","statusUpdatedAt":-1e300}']) {
      terminal.write(file, damaged);
      assert.equal((await relayJson(terminal, "list"))[0].state, "ready");
    }
  },
);
