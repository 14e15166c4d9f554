// config.toml and agents.toml with faults in them.
import { lastGoodRegistry } from "../../lib/agents/registry.ts";
import { readConfig } from "../../lib/config/config.ts";
import { assert } from "../support/assert.ts";
import { Sandbox } from "../support/terminal.ts";

function reader(box) {
  box.write(".local/state/wezterm-tmux-shim/file", "");
  return (text) => {
    box.write(".config/claude-wez/config.toml", text);
    const { config: { marks, restore }, faults } = readConfig(box.env);
    return [marks.notify_wants, restore.enabled, faults.length];
  };
}

const FAULTY = [
  "[marks]\nnotify_wants = false\n[restore]\nenabled = false\n[team]\nlayout = grid",
  '[marks]\nnotify_wants = "false"\n[restore]\nenabled = false',
  "[marks]\nnotify_want = false\n[restore]\nenabled = false",
  "[mark]\nnotify_wants = false",
];

Deno.test("a fault in config.toml turns nothing back on", async () => {
  await using box = new Sandbox();
  const read = reader(box);
  assert.deepEqual(read("\ufeff[marks]\r\nnotify_wants = false\r\n\r\n[restore]\r\nenabled = false"), [
    false,
    false,
    0,
  ]);
  for (const text of FAULTY) assert.deepEqual(read(text), [false, false, 1], text);
  assert.deepEqual(read("[team]\nlead_width = 50"), [true, true, 0]);
  assert.deepEqual(read("[team"), [true, true, 1]);
});

Deno.test("with no good settings to go back to, a fault keeps the agents' words out of notifications", async () => {
  await using box = new Sandbox();
  const read = reader(box);
  for (const text of FAULTY) assert.equal(read(text)[0], false, text);
  assert.deepEqual(read('[team]\nlayout = "spiral"\nlead_width = "0%"\ncolour = 1'), [true, true, 3]);
});

Deno.test("a fault in agents.toml leaves the server with the last good agents", async () => {
  await using box = new Sandbox();
  reader(box);
  const firstKind = (
    text,
  ) => (box.write(".config/claude-wez/agents.toml", text), lastGoodRegistry(box.env).kinds[0].name);
  assert.deepEqual(["[[agent", '[[agent]]\nname = "mine"', "[[agent", '[[agent]]\nbusy = "("'].map(firstKind), [
    "claude",
    "mine",
    "mine",
    "mine",
  ]);
});
