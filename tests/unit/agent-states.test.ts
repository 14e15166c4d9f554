// Telling an agent's state, on screens recorded from the real programs.
import { hasNewDialog, judge } from "../../lib/relay/judge.ts";
import { loadRegistry } from "../../lib/relay/registry.ts";
import { parseScreen } from "../../lib/relay/screen.ts";
import { assert } from "../support/assert.ts";
import { KINDS, recordedScreens } from "../support/screens.ts";

const NO_HOME = { HOME: "/nonexistent" };
const BUILT_IN = loadRegistry(NO_HOME).agents;

function screenOf(kind, name, width = 120) {
  return recordedScreens(kind).find((screen) => screen.name === name && screen.width === width);
}

function evidenceOf({ rows, cursor, title, published }) {
  return { screen: parseScreen(rows, ...cursor), title, published };
}

function verdictOn(screen, agents = BUILT_IN) {
  return judge(agents.find(({ name }) => name === screen.kind), evidenceOf(screen));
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

Deno.test("a user's dialog or busy replaces the built-in rules, and a user's rule adds to them or turns one off", () => {
  using cleanUp = new DisposableStack();
  const file = cleanUp.adopt(Deno.makeTempFileSync(), Deno.removeSync);
  const ruleFor = (fields, name) => {
    Deno.writeTextFileSync(file, `[[agent]]\nname = "codex"\n${fields}`);
    const { agents } = loadRegistry(NO_HOME, file);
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

Deno.test("after a paste, every recorded dialog is seen to be new, and a draft is not taken for one", () => {
  for (const kind of KINDS) {
    const agent = BUILT_IN.find(({ name }) => name === kind);
    const before = evidenceOf(screenOf(kind, "fresh")).screen;
    const screens = recordedScreens(kind).filter(({ name, state }) => state === "asking" || name === "draft");
    const found = screens.filter((screen) => hasNewDialog(agent, before, evidenceOf(screen), "[END OF AI MESSAGE 1]"));
    assert.ok(found.length > 0 && found.length < screens.length, kind);
    assert.deepEqual(found, screens.filter(({ state }) => state === "asking"));
  }
});

Deno.test("a pasted message that quotes a dialog is no dialog, while the box shows it", () => {
  const agent = BUILT_IN.find(({ name }) => name === "claude");
  const before = evidenceOf(screenOf("claude", "fresh")).screen;
  const lines = ["Do you want to proceed?", "❯ 1. Yes", "2. No", "[END OF AI MESSAGE 1]"];
  const showing = (rows) => evidenceOf({ rows, cursor: [rows.at(-1).length, rows.length - 1], title: "" });
  assert.equal(hasNewDialog(agent, before, showing(lines), lines.join("\n")), false);
  assert.equal(hasNewDialog(agent, before, showing(lines.slice(0, 3)), lines.join("\n")), true);
});
