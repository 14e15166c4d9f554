// display-popup, which opens a pane for as long as its command runs.
import { assert, eventually } from "../support/assert.ts";
import { testOnWezTerm } from "../support/terminal.ts";

testOnWezTerm("a popup blocks, gives its command's status, and gives the room back", async (wez) => {
  const popup = wez.tryTmux("display-popup", "-E", "read line; exit $line");
  await eventually(async () => (await wez.rows()).length === 2);
  // The next call waits until the popup's program has started.
  await wez.tmux("start-server");
  await wez.cli("send-text", "--pane-id", 1, "--no-paste", "7\r");
  assert.equal((await popup).code, 7);
  assert.equal(await wez.tmux("list-panes", "-F", "#D #{pane_height}"), "%0 50");
});

testOnWezTerm(
  "a popup that its pane has no room for fills the window, and leaves the layout as it was",
  async (wez) => {
    await wez.tmux("split-window", "-d", "-v", "cat");
    const before = await wez.format("%0", "#{window_layout} #{window_zoomed_flag} #{pane_active}");
    await wez.tmux("display-popup", "-E", "-t", "%0", "stty size >large");
    await wez.tmux("display-popup", "-E", "-t", "%0", "-h", "20%", "stty size >small");
    assert.deepEqual([wez.read("large"), wez.read("small")], ["30 110\n", "6 110\n"]);
    assert.equal(await wez.format("%0", "#{window_layout} #{window_zoomed_flag} #{pane_active}"), before);
  },
  { cols: 110, rows: 30 },
);

const SEEN = "#D #{pane_width}x#{pane_height} #{pane_active}#{pane_last} #{window_panes} #F #{window_layout}";

/** Opens a popup that runs until it is closed. `ended` is its call. */
async function openPopup(wez, ...flags) {
  const before = (await wez.rows()).length;
  const ended = wez.tryTmux("display-popup", "-E", ...flags, "tmux display -p '#D' >asked; cat");
  await eventually(() => wez.read("asked"), "the popup's program runs");
  Deno.renameSync(`${wez.home}/asked`, `${wez.home}/answer`);
  assert.equal((await wez.rows()).length, before + 1);
  return { ended, row: (await wez.rows()).find((row) => row.is_active) };
}

testOnWezTerm("a popup is in no listing, count, layout or hook", async (wez) => {
  await wez.tmux("split-window", "-d", "-h", "cat");
  for (const hook of ["window-layout-changed", "window-pane-changed", "pane-exited"]) {
    await wez.tmux("set-hook", "-g", hook, `set -ga @hooks ${hook}`);
  }
  await wez.tmux("set-hook", "-g", "window-renamed", "set -ga @hooks end");
  const before = await wez.tmux("list-panes", "-a", "-F", SEEN);
  for (const size of ["20%", "100%"]) {
    const { ended } = await openPopup(wez, "-h", size);
    assert.equal(await wez.tmux("list-panes", "-a", "-F", SEEN), before);
    assert.equal(wez.read("answer"), "%0\n");
    await wez.tmux("display-popup", "-C");
    assert.equal((await ended).code, 129);
  }
  await wez.tmux("display-popup", "-E", "true");
  await wez.tmux("rename-window", "last");
  assert.equal(await eventually(() => wez.format("%0", "#{@hooks}")), "end");
  assert.deepEqual((await wez.rows()).map((row) => row.size.rows), [50, 50]);
});

testOnWezTerm("panes are split and laid out under a popup, which keeps the keyboard", async (wez) => {
  const { ended, row } = await openPopup(wez, "-h", "10", "-w", "40");
  await wez.tmux("split-window", "-v", "cat", ";", "select-layout", "even-horizontal");
  const sizes = ["list-panes", "-F", "#{pane_width}x#{pane_height} #{pane_active}"];
  assert.equal(await wez.tmux(...sizes), "100x50 0\n99x50 1");
  const active = (await wez.rows()).find((each) => each.is_active);
  assert.deepEqual([active.pane_id, active.size.rows], [row.pane_id, 10]);

  await wez.cli("kill-pane", "--pane-id", row.pane_id);
  await ended;
  assert.equal(await wez.tmux(...sizes), "100x50 0\n99x50 1");
  assert.deepEqual((await wez.rows()).map((each) => [each.size.rows, each.is_active]), [[50, false], [50, true]]);
});

testOnWezTerm("the user can leave a popup for another pane, and it stays where it is", async (wez) => {
  await wez.tmux("split-window", "-d", "-h", "cat");
  const { ended } = await openPopup(wez, "-h", "10");
  await wez.cli("activate-pane", "--pane-id", 1);
  await wez.tmux("rename-window", "changed");
  assert.equal((await wez.rows()).find((row) => row.is_active).pane_id, 1);
  await wez.tmux("display-popup", "-C");
  await ended;
  assert.equal(await wez.tmux("list-panes", "-F", "#D #{pane_active}"), "%0 0\n%1 1");
});

testOnWezTerm("resizing a window leaves its client's size as it was", async (wez) => {
  await wez.tmux("resize-window", "-x", "150", "-y", "47");
  assert.equal(await wez.format("%0", "#{window_height} #{client_width}x#{client_height}"), "47 200x50");
});
