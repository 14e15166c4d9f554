// A key that lands in a pane that is still opening is passed on to the pane that the user is typing in.
import { assert, eventually } from "../support/assert.ts";
import { MESSAGE, Socket } from "../support/frames.ts";
import { cli, delayKeys, meanwhile, sabotage } from "../support/sabotage.ts";
import { geometry } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const recorder = (name) => `stty raw -echo; echo recording; exec cat >>keys-${name}`;

async function record(wez, pane) {
  await wez.tmux("send-keys", "-t", pane, recorder("user"), "Enter");
  await eventually(async () => /^recording/m.test(await wez.screen(pane)));
}

testOnWezTerm("keys that land in a pane that is still opening go to the pane that had the focus", async (wez) => {
  await record(wez, "%0");
  const isWaiting = `until [ -s ${wez.instance}/panes/1.pids ]; do sleep 0.05; done`;
  const type = `${isWaiting}; printf 'é\\003\\177\\010\\033x\\r' | ${cli("send-text --no-paste --pane-id $answer")}`;
  await wez.ok(["tmux", "split-window", "-d", recorder("new")], sabotage(wez, "split-pane", 1, type, { after: true }));
  await wez.shows("%1", "recording");
  await eventually(() => wez.read("keys-user") === "é\x03\x7f\b\x1bx\r");
  assert.deepEqual([wez.read("keys-new"), await geometry(wez)], ["", ["200x25+0+0 *", "200x24+0+26"]]);
});

testOnWezTerm("a key that WezTerm is slow to write to a pane that is opening is passed on too", async (wez) => {
  using _proxy = delayKeys(wez, 500);
  await wez.launch();
  await record(wez, "%0");
  const { hold, done } = meanwhile(wez, async () => {
    using socket = await Socket.open(wez.plain.WEZTERM_UNIX_SOCKET);
    await socket.ask([MESSAGE.sendKeyDown, 1, 0, "x".codePointAt(0), 0, 0]);
  });
  await wez.ok(["tmux", "split-window", "-d", recorder("new")], sabotage(wez, "split-pane", 1, hold, { after: true }));
  await done;
  await wez.shows("%1", "recording");
  await eventually(() => wez.read("keys-user") === "x");
  assert.equal(wez.read("keys-new"), "");
}, { launch: false });
