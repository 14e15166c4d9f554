// Telling an agent's state, on screens recorded from the real programs.
import { hasNewDialog, judge } from "../../lib/agents/judge.ts";
import { loadRegistry } from "../../lib/agents/registry.ts";
import { parseScreen } from "../../lib/agents/screen.ts";
import { wantsOf } from "../../lib/agents/wants.ts";
import { assert } from "../support/assert.ts";
import { KINDS, recordedScreens } from "../support/screens.ts";

const NO_HOME = { HOME: "/nonexistent" };
const BUILT_IN = loadRegistry(NO_HOME).kinds;

function screenOf(kind, name, width = 120) {
  return recordedScreens(kind).find((screen) => screen.name === name && screen.width === width);
}

function evidenceOf({ rows, cursor, title, published, waitingFor }) {
  return { screen: parseScreen(rows, ...cursor), title, published, waitingFor };
}

function verdictOn(screen, agents = BUILT_IN) {
  return judge(agents.find(({ name }) => name === screen.kind), evidenceOf(screen));
}

function misjudged(screens) {
  return screens.flatMap((screen) => {
    const { state, working, failed, rule } = verdictOn(screen);
    const found = working ? "working" : failed ? "failed" : state === "busy" ? "draft" : state;
    return found === screen.state ? [] : [`${screen.name} at ${screen.width} columns: ${state}, by ${rule}`];
  });
}

/** A view can cover every sign of what goes on behind it. */
const COVERED = /^(view|history).*-(in-turn|over-dialog)$/;

for (const kind of KINDS) {
  Deno.test(`every recorded screen of ${kind} gets its true state, with or without the title`, () => {
    const screens = recordedScreens(kind);
    const firstDialogs = screens.filter(({ name }) => name === (kind === "copilot" ? "dialog-trust" : "dialog-login"));
    assert.deepEqual(new Set(firstDialogs.map(({ width }) => width)), new Set([30, 40, 60, 120]));
    assert.deepEqual(misjudged(screens), []);
    const bare = screens.map((screen) => ({ ...screen, title: "", published: undefined, waitingFor: undefined }));
    assert.deepEqual(misjudged(bare.filter(({ name }) => !COVERED.test(name))), []);
    assert.ok(bare.filter(({ name }) => COVERED.test(name)).every((screen) => verdictOn(screen).state !== "ready"));
  });
}

Deno.test("a dialog is not taken for a view while the agent's own word still says that it works", () => {
  for (const [kind, late] of [["claude", { published: "busy" }], ["codex", { title: "⠦ project" }]]) {
    for (const name of ["dialog-command", "dialog-edit", "dialog-question"]) {
      assert.equal(verdictOn({ ...screenOf(kind, name), ...late }).state, "asking", `${kind} ${name}`);
    }
  }
});

Deno.test("what an agent wants is read from its dialog or its error, however that is wrapped", () => {
  const cases = [
    ...["claude", "codex", "gemini", "opencode"].flatMap((kind) => [
      [kind, "dialog-command", "to run `rm -rf build && touch ok.txt`"],
      [kind, "dialog-question", "Which database should we use?"],
    ]),
    ["claude", "dialog-edit", "to create new.txt"],
    ["claude", "dialog-fetch", "to fetch http://127.0.0.1/"],
    ["claude", "dialog-trust", "Trust this folder?"],
    ["claude", "dialog-plan", "Exit plan mode?"],
    ["claude", "menu-model", undefined],
    ["claude", "api-error-limit", "API Error: Request rejected (429) · Rate limited"],
    ["claude", "api-error-key", "Invalid API key · Fix external API key"],
    ["codex", "api-error", "Your credit balance is too low."],
    ["aider", "dialog-command", "Run shell command?"],
    ["copilot", "dialog-command", "to run `touch made-here`"],
    ["copilot", "api-error", "400 Your credit balance is too low."],
    ["pi", "api-error", "Your credit balance is too low."],
  ];
  for (const [kind, name, expected] of cases) {
    const agent = BUILT_IN.find((each) => each.name === kind);
    const screens = recordedScreens(kind).filter((screen) => screen.name === name);
    const read = screens.map((screen) => wantsOf(agent, screen.state, evidenceOf(screen).screen));
    assert.deepEqual(new Set(read), new Set([expected]), `${kind} ${name}: ${read}`);
  }
});

Deno.test("with no colours to go by, Claude Code is still seen to work wherever its footer shows", () => {
  const screens = recordedScreens("claude").filter(({ name, state }) =>
    state === "working" && !/^(teammate|shortcuts)/.test(name) && !COVERED.test(name)
  );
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
    const { kinds: agents } = loadRegistry(NO_HOME, file);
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
