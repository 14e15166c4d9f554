// With no -t, display-message follows the caller's own commands, as in tmux, and nobody else's.
import { assert, eventually } from "../support/assert.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";

function current(terminal, env = {}) {
  return terminal.ok(["tmux", "display-message", "-p", "#D"], { env });
}

testOnBoth("the current pane follows each command that moves the focus", async (terminal) => {
  const steps = [
    ["split-window cat", "%1"],
    ["split-window -d cat", "%1"],
    ["last-pane", "%0"],
    ["select-pane -D", "%1"],
    ["resize-pane -Z -t %2", "%2"],
    ["kill-pane", "%1"],
    ["new-window cat", "%3"],
    ["select-pane -t %0", "%3"],
    ["last-window", "%0"],
    ["swap-pane -s %0 -t %1", "%1"],
    ["join-pane -s %3", "%3"],
    ["break-pane -d", "%1"],
    ["new-session -d cat", "%1"],
  ];
  const answers = [];
  for (const [command] of steps) {
    await terminal.tmux(...command.split(" "));
    answers.push([command, await current(terminal)]);
  }
  assert.deepEqual(answers, steps);
});

testOnWezTerm("the current pane is the caller's again once anyone else has moved the focus", async (wez) => {
  await wez.tmux("split-window", "cat", ";", "split-window", "read line");
  assert.deepEqual([await current(wez), await current(wez, { TMUX_PANE: "%1" })], ["%2", "%1"]);

  await wez.tmux("send-keys", "Enter");
  await eventually(async () => (await wez.paneIds()).length === 2, "the pane closes");
  assert.equal(await current(wez), "%0", "after its program has ended");

  await wez.tmux("select-pane", "-t", "%1");
  assert.equal(await current(wez), "%1", "after selecting the pane that was active");
  await wez.ok(["tmux", "split-window", "cat"], { env: { TMUX_PANE: "%1" } });
  assert.equal(await current(wez), "%0", "after another pane's split");

  await wez.tmux("select-pane", "-t", "%3");
  await wez.cli("activate-pane", "--pane-id", 1);
  assert.equal(await current(wez), "%0", "after a click");

  await wez.tmux("new-window", "cat");
  await wez.cli("activate-pane", "--pane-id", 0);
  assert.equal(await current(wez), "%0", "after a click in the caller's tab");
});

testOnWezTerm("the current pane is the caller's again once the user has switched tabs", async (wez) => {
  await wez.tmux("new-window", "cat");
  assert.equal(await current(wez), "%1");
  await wez.press("ctrl+shift+Tab");
  await eventually(async () => await current(wez) === "%0", "the caller finds itself");
}, { gui: true, cols: 80, rows: 24 });
