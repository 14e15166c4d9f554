// Finding agents in panes that show screens recorded from the real programs, and judging them there.
import { relay, relayJson, showScreen } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { recordedScreens } from "../support/screens.ts";
import { testOnBoth } from "../support/terminal.ts";

function screenOf(kind, name, width = 120) {
  return recordedScreens(kind).find((screen) => screen.name === name && screen.width === width);
}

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
