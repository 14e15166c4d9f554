// A command acts on its target or fails, and a sweeping kill closes only panes that we opened.
import { assert } from "../support/assert.ts";
import { openPanes } from "../support/team.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";

testOnBoth("an option for a target that doesn't exist changes nothing", async (terminal) => {
  const answers = [];
  for (
    const words of ["set @a 1", "set -w @a 1", "set -p @a 1", "setw @a 1", "set status off", "setenv A 1", "show @a"]
  ) {
    const [name, ...rest] = words.split(" ");
    answers.push(
      (await terminal.tryTmux(name, "-t", "absent", ...rest)).stderr.match(/^no such (\w+): absent\n$/)?.[1],
    );
  }
  assert.deepEqual(answers, ["session", "window", "pane", "window", "session", "session", "session"]);
  assert.equal(await terminal.format("%0", "<#{@a}#{A}>"), "<>");
});

testOnWezTerm("a file's commands act on its target, and on nothing else once that has gone", async (wez) => {
  await openPanes(wez, 1);
  const file = wez.write("twice", "kill-pane\nkill-pane\n");
  assert.equal((await wez.tryTmux("source-file", "-t", "%9", file)).stderr, "can't find pane: %9\n");
  assert.equal((await wez.tryTmux("source-file", "-t", "%1", file)).stderr, "no current target\n");
  assert.deepEqual(await wez.paneIds(), ["%0"]);
});

testOnWezTerm("a command with no target acts on the pane that the user has just clicked", async (wez) => {
  await wez.tmux("split-window", "-d", "cat", ";", "set-buffer", "one\ntwo");
  await wez.cli("activate-pane", "--pane-id", 1);
  await wez.tmux("paste-buffer", "-s", " ");
  await wez.shows("%1", "one two");
  await wez.cli("activate-pane", "--pane-id", 0);
  await wez.tmux("set", "-p", "@here", "yes");
  assert.equal(await wez.tmux("list-panes", "-F", "#D #{@here}"), "%0 yes\n%1 ");
});

testOnWezTerm("sweeping kills spare the user's own panes, and name them", async (wez) => {
  await wez.cli("split-pane", "--right");
  for (const kill of [["kill-server"], ["kill-session"], ["kill-window"], ["kill-pane", "-a", "-t", "%0"]]) {
    await wez.tmux("split-window", "-d", "cat");
    assert.match((await wez.tryTmux(...kill)).stderr, /^not closing panes that tmux did not open: (%0 )?%1 /);
    assert.deepEqual(await wez.paneIds(), ["%0", "%1"]);
  }
});

testOnWezTerm("a script that has left tmux's variables behind means the session that it made", async (wez) => {
  const { stdout } = await wez.sh("unset TMUX TMUX_PANE; tmux new -d -s made cat; tmux display -p '#S #D'");
  assert.equal(stdout, "made %1\n");
});
