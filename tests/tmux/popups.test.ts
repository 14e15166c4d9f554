// display-popup, which opens a pane for as long as its command runs.
import { assert, eventually } from "../support/assert.ts";
import { testOnWezTerm } from "../support/terminal.ts";

testOnWezTerm("a popup blocks, gives its command's status, and gives the room back", async (wez) => {
  const popup = wez.tryTmux("display-popup", "-E", "read line; exit $line");
  await eventually(async () => (await wez.paneIds()).length === 2);
  await wez.tmux("send-keys", "-t", "%1", "7", "Enter");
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
