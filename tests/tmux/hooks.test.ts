// Hooks that misbehave, and hooks that the user sets off. Their ordinary answers are in the transcripts.
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const numbers = (count, first = 1) => Array.from({ length: count }, (_, i) => `${first + i}`);
const linesOf = (wez, name) => wez.read(name).split(/\r?\n/).slice(0, -1);
const logged = (wez, name, line) => eventually(() => linesOf(wez, name).includes(line), `${name} has ${line}`);

testOnWezTerm("a hook that never returns holds up no other", async (wez) => {
  await wez.tmux("set-hook", "-g", "window-renamed", 'run "while [ -d ~ ]; do sleep 1; done"');
  await wez.tmux("set-hook", "-g", "session-renamed", 'run "echo #S >>~/log"');
  for (const name of numbers(5)) await wez.tmux("rename-window", name, ";", "rename-session", `s${name}`);
  await eventually(() => linesOf(wez, "log").length === 5, "every rename is logged");
});

testOnWezTerm("a hook that fires itself through the shell stops after ten rounds", async (wez) => {
  await wez.tmux("set-hook", "-g", "after-set-buffer", 'run "echo >>~/after; tmux set-buffer x"');
  await wez.tmux("set-buffer", "x");
  assert.equal(linesOf(wez, "after").length, 10);

  await wez.tmux("set-hook", "-g", "session-renamed", 'run "tmux rename-session #{session_name}x; echo >>~/event"');
  await wez.tmux("set-hook", "-g", "window-renamed", 'run "echo done >>~/log"');
  await wez.tmux("rename-session", "s");
  await eventually(() => linesOf(wez, "event").length === 10, "ten rounds have run");
  await wez.tmux("rename-window", "last");
  await logged(wez, "log", "done");
  assert.equal(await wez.format("%0", "#S"), `s${"x".repeat(10)}`);
});

testOnWezTerm("hooks fire for a pane that the user focuses, resizes and closes", async (wez) => {
  await wez.tmux("split-window", "-dh", "cat");
  await wez.open("cat");
  await wez.tmux("select-window", "-t", "@0");
  const hooks = ["pane-focus-in", "pane-focus-out", "pane-exited", "window-layout-changed", "session-window-changed"];
  for (const hook of [...hooks, "client-resized"]) {
    await wez.tmux("set-hook", "-g", hook, 'run "echo #{hook} #{?hook_pane,#{hook_pane},#{window_id}} >>~/log"');
  }
  let seen = 0;
  const fires = async (action, ...lines) => {
    await action;
    await eventually(() => linesOf(wez, "log").length >= seen + lines.length, lines.join(", "));
    assert.deepEqual(linesOf(wez, "log").slice(seen), lines);
    seen += lines.length;
  };
  await fires(wez.press("F1"), "pane-focus-out %0", "pane-focus-in %1");
  await fires(wez.press("F2"), "window-layout-changed @0");
  await fires(wez.press("F3"), "pane-exited %1", "window-layout-changed @0", "pane-focus-in %0");
  await fires(wez.press("F4"), "session-window-changed @1", "pane-focus-out %0", "pane-focus-in %2");
  await wez.desktop.xdotool("getactivewindow", "windowsize", 700, 500);
  await logged(wez, "log", "client-resized @1");
}, {
  gui: true,
  cols: 100,
  rows: 30,
  lua: `config.keys = {
    { key = 'F1', action = wezterm.action.ActivatePaneDirection 'Right' },
    { key = 'F2', action = wezterm.action.AdjustPaneSize { 'Left', 5 } },
    { key = 'F3', action = wezterm.action.CloseCurrentPane { confirm = false } },
    { key = 'F4', action = wezterm.action.ActivateTabRelative(1) },
  }`,
});

testOnWezTerm(
  "a call that makes events faster than their hooks and a control client take them drops none",
  async (wez) => {
    await wez.tmux("set", "-g", "@runs", "", ";", "set-hook", "-g", "session-renamed", "set -ga @runs x");
    const client = wez.spawn(["sh", "-c", "exec tmux -C attach >heard"], {
      stdin: "piped",
      stdout: "null",
      stderr: "null",
    });
    await eventually(() => wez.read("heard").includes("%session-changed"));
    await wez.tmux("source-file", wez.write("many", numbers(1100).map((n) => `rename-session s${n}\n`).join("")));
    await eventually(async () => (await wez.tmux("show", "-gv", "@runs")).length === 1100);
    await eventually(() => wez.read("heard").match(/^%session-renamed/gm).length === 1100);
    await client.stdin.close();
  },
  { needs: TEST_ALL },
);
