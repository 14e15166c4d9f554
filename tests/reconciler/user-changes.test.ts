// What the user does by hand, between calls or during one, is taken as it is.
import { assert } from "../support/assert.ts";
import { meanwhile, resizeTab, sabotage } from "../support/sabotage.ts";
import { geometry, openPanes } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { toolsBin } from "../support/tools.ts";

testOnWezTerm("panes that the user opens, zooms and closes by hand are taken as they are", async (wez) => {
  await wez.tmux("split-window", "-d", "-l", "20", "cat");
  const own = await wez.cli("split-pane", "--pane-id", 1, "--right", "--cells", 50);
  const layout = /^....,200x50,0,0\[200x29,0,0,0,200x20,0,30\{149x20,0,30,1,50x20,150,30,2\}\]$/;
  assert.match(await wez.format("%0", "#{window_layout}"), layout);
  for (const pane of [0, 1, own]) {
    await wez.cli("zoom-pane", "--pane-id", pane, "--zoom");
    assert.match(await wez.format("%0", "#{window_layout}"), layout);
    await wez.cli("zoom-pane", "--pane-id", pane, "--unzoom");
  }
  await wez.cli("kill-pane", "--pane-id", 1);
  assert.equal((await wez.tryTmux("kill-pane", "-t", "%1")).stderr, "can't find pane: %1\n");
  assert.equal(await wez.tmux("split-window", "-d", "-P", "-F", "#D", "cat"), "%3");
});

testOnWezTerm("a pane that the user closes in the middle of a layout takes no other with it", async (wez) => {
  await openPanes(wez, 4);
  const close = `${toolsBin()}/wezterm cli --no-auto-start kill-pane --pane-id 2`;
  await wez.ok(["tmux", "select-layout", "tiled"], sabotage(wez, "split-pane", 1, close));
  assert.deepEqual([(await geometry(wez)).length, (await wez.rows()).length], [4, 4]);
});

testOnWezTerm("a window that is resized in the middle of a layout keeps its new size", async (wez) => {
  await openPanes(wez, 2);
  const { hold, done } = meanwhile(wez, () => resizeTab(wez, [[150, 10], [150, 10], [150, 10]]));
  await wez.ok(["tmux", "resize-pane", "-y", "5"], sabotage(wez, "list", 1, hold, { after: true }));
  await done;
  assert.equal(await wez.format("%0", "#{window_width}x#{window_height}"), "150x32");
  assert.ok((await wez.rows()).every(({ size }) => size.cols === 150));
});

for (const [how, words] of [["closes", ["kill-pane"]], ["is moved out", ["move-pane-to-new-tab"]]]) {
  testOnWezTerm(`when a pane ${how} while another is zoomed, the rest have their true sizes`, async (wez) => {
    await wez.tmux(
      "split-window",
      "-d",
      "-h",
      "cat",
      ";",
      "split-window",
      "-d",
      "-t",
      "%1",
      "cat",
      ";",
      "split-window",
      "-d",
      "cat",
    );
    await wez.cli("zoom-pane", "--pane-id", 2, "--zoom");
    await wez.cli(...words, "--pane-id", 3);
    assert.match(
      await wez.format("%2", "#{window_zoomed_flag} #{window_layout}"),
      /^1 ....,200x50,0,0\{100x50,0,0,0,99x50,101,0\[99x25,101,0,1,99x24,101,26,2\]\}$/,
    );
    await wez.tmux("split-window", "-d", "-t", "%0", "cat", ";", "swap-pane", "-s", "%0", "-t", "%2");
    assert.equal((await geometry(wez)).length, 4);
  });
}
