// What the program counts on in WezTerm's GUI, by itself and attached to a mux server. The same tests run on the real one
// and on the stand-in's.
import { assert, eventually } from "../support/assert.ts";
import { shows, split } from "../support/contract.ts";
import { MESSAGE, Socket } from "../support/frames.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const SMALL = { cols: 80, rows: 24, launch: false };

function onBothGuis(name, domain, body) {
  testOnWezTerm(`wezterm: ${name} (real)`, body, { ...SMALL, domain, gui: true });
  testOnWezTerm(`wezterm: ${name} (stand-in)`, body, { ...SMALL, domain, gui: "stand-in" });
}

async function guiClient(wez, socket = wez.plain.WEZTERM_UNIX_SOCKET) {
  const command = ["wezterm", "cli", "--no-auto-start", "list-clients", "--format", "json"];
  const clients = JSON.parse(await wez.ok(command, { env: { WEZTERM_UNIX_SOCKET: socket } }));
  return clients.find(({ pid }) => pid === wez.gui.pid);
}

/** The real GUI names a pane only once it has drawn it. */
function namesPane(wez, pane) {
  return eventually(async () => (await guiClient(wez)).focused_pane_id === pane, `the GUI names pane ${pane}`);
}

async function assertKeysReach(wez, pane, text) {
  await wez.type(text);
  await shows(wez, pane, text);
}

async function tell(wez, ...requests) {
  using socket = await Socket.open(wez.plain.WEZTERM_UNIX_SOCKET);
  await socket.ask(...requests);
}

for (const [kind, domain] of [["the GUI", undefined], ["a GUI on a mux server", "unix"]]) {
  onBothGuis(`${kind} is the one client with a focused pane, and keys reach that pane`, domain, async (wez) => {
    await namesPane(wez, 0);
    const clients = JSON.parse(await wez.cli("list-clients", "--format", "json"));
    const guis = clients.filter((client) => client.focused_pane_id !== null);
    // Only the GUI's own socket tells which workspace it shows.
    assert.deepEqual(guis.map(({ pid, workspace }) => [pid, workspace]), [[wez.gui.pid, domain ? "" : "default"]]);
    assert.equal((await guiClient(wez, wez.guiSocket)).workspace, "default");
    await wez.type("echo $((6 * 7))\n");
    await shows(wez, 0, "42");
    assert.deepEqual((await wez.guiRows()).map(({ size }) => `${size.cols}x${size.rows}`), ["80x24"]);
  });

  onBothGuis(`${kind} follows Resize messages`, domain, async (wez) => {
    await split(wez, 0, "right", 30);
    const { size } = (await wez.rows())[0];
    const cellWidth = size.pixel_width / size.cols;
    const resize = (pane, cols) => [MESSAGE.resize, 0, pane, 24, cols, cols * cellWidth, size.pixel_height, size.dpi];
    await eventually(async () => {
      // An attached GUI can answer with a stale size, which undoes the batch.
      await tell(wez, resize(0, 24), resize(1, 55));
      return (await wez.guiRows()).map((row) => row.size.cols).join() === "24,55";
    });
  });

  onBothGuis(`in ${kind}, a window takes the keyboard only in the workspace that is shown`, domain, async (wez) => {
    await wez.cli("spawn", "--new-window", "--workspace=away", "--", "cat");
    await eventually(async () => (await wez.guiRows()).length === 2);
    await assertKeysReach(wez, 0, "first");
    await tell(wez, [MESSAGE.setWindowWorkspace, 1, "default"]);
    await namesPane(wez, 1);
    await assertKeysReach(wez, 1, "second");
  });
}

onBothGuis("in the GUI, the keyboard follows a split, a new tab and SetFocusedPane", undefined, async (wez) => {
  await split(wez, 0, "right", 30);
  await namesPane(wez, 1);
  await assertKeysReach(wez, 1, "split");
  await wez.cli("spawn", "--", "cat");
  await namesPane(wez, 2);
  await assertKeysReach(wez, 2, "tab");
  await tell(wez, [MESSAGE.setFocusedPane, 0]);
  await namesPane(wez, 0);
  await assertKeysReach(wez, 0, "back");
});

onBothGuis("in the GUI, a move or a split in another tab leaves the keyboard alone", undefined, async (wez) => {
  await split(wez, 0, "right", 30);
  await wez.cli("move-pane-to-new-tab", "--pane-id", 1);
  await split(wez, 1, "right", 30);
  await namesPane(wez, 0);
  await assertKeysReach(wez, 0, "still");
});

onBothGuis("a GUI on a mux server goes to a new tab only with SetFocusedPane", "unix", async (wez) => {
  await wez.cli("spawn", "--", "cat");
  await eventually(async () => (await wez.guiRows()).length === 2);
  await assertKeysReach(wez, 0, "still");
  await tell(wez, [MESSAGE.setFocusedPane, 1]);
  await namesPane(wez, 1);
  await assertKeysReach(wez, 1, "there");
});

onBothGuis("a GUI on a mux server lists its panes with no tty", "unix", async (wez) => {
  assert.deepEqual((await wez.guiRows()).map((row) => row.tty_name), [null]);
  assert.match((await wez.rows())[0].tty_name, /^\/dev\//);
});

testOnWezTerm("wezterm: the GUI draws in the configured colours", async (wez) => {
  await eventually(async () => {
    await wez.screenshot(`${wez.home}/screen.png`);
    return await wez.ok(["convert", "screen.png", "-format", "%[hex:p{800,520}]", "info:"]).then((hex) =>
      /^(12)+(34)+(56)+$/.test(hex)
    );
  });
}, { ...SMALL, gui: true, lua: "config.colors = { background = '#123456' }", needs: ["import", "convert"] });
