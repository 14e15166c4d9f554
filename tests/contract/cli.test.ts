// What the program counts on in `wezterm cli`. The same tests run on the real one and on the stand-in.
import { assert, eventually } from "../support/assert.ts";
import { contract, freezes, geometry, openStuck, shows, split } from "../support/contract.ts";

function sendText(wez, input, ...flags) {
  return wez.run(["wezterm", "cli", "--no-auto-start", "send-text", "--pane-id", "1", ...flags], { input });
}

contract(
  "a tab's panes come in the order of its tree, and a split to the right or below takes the focus",
  async (wez) => {
    await split(wez, 0, "right", 30);
    await split(wez, 0, "bottom", 5);
    assert.deepEqual(await geometry(wez), ["0 49x18+0+0", "2 49x5+0+19*", "1 30x24+50+0"]);
  },
);

contract("the focus is an index, which a split on the left keeps and a kill before it lowers", async (wez) => {
  await split(wez, 0, "right", 40);
  await split(wez, 0, "left", 10);
  assert.deepEqual(await geometry(wez), ["2 10x24+0+0", "0 28x24+11+0*", "1 40x24+40+0"]);
  await wez.cli("kill-pane", "--pane-id", 0);
  assert.deepEqual(await geometry(wez), ["2 39x24+0+0*", "1 40x24+40+0"]);
});

contract("a zoomed pane is listed at the tab's size, and a split unzooms", async (wez) => {
  await split(wez, 0, "right", 30);
  await wez.cli("zoom-pane", "--pane-id", 1, "--zoom");
  assert.deepEqual(await geometry(wez), ["0 49x24+0+0", "1 80x24+50+0*"]);
  await split(wez, 1, "bottom", 4);
  assert.deepEqual((await wez.rows()).map((row) => row.is_zoomed), [false, false, false]);
});

contract("adjust-pane-size moves the active pane's divider, whichever pane is named", async (wez) => {
  await split(wez, 0, "right", 50);
  await split(wez, 1, "right", 20);
  await wez.cli("adjust-pane-size", "--pane-id", 0, "--amount", 5, "Left");
  assert.deepEqual(await geometry(wez), ["0 29x24+0+0", "1 24x24+30+0", "2 25x24+55+0*"]);
});

contract("a parked pane has the tab's size, and can be moved back", async (wez) => {
  await split(wez, 0, "right", 30);
  await wez.cli("move-pane-to-new-tab", "--pane-id", 1, "--new-window", "--workspace=away");
  assert.deepEqual((await wez.rows()).map((row) => `${row.workspace} ${row.size.cols}`).sort(), [
    "away 80",
    "default 80",
  ]);
  await wez.cli("split-pane", "--pane-id", 0, "--bottom", "--cells", 6, "--move-pane-id", 1);
  assert.deepEqual(await geometry(wez), ["0 80x17+0+0", "1 80x6+0+18*"]);
});

contract("a move with no room loses the pane", async (wez) => {
  await split(wez, 0, "right", 1);
  const moved = await wez.cli("spawn", "--", "cat");
  await assert.rejects(wez.cli("split-pane", "--pane-id", 1, "--right", "--cells", 1, "--move-pane-id", moved));
  assert.deepEqual((await wez.rows()).map((row) => row.pane_id), [0, 1]);
});

contract("a move within a tab loses a pane that precedes its target", async (wez) => {
  await split(wez, 0, "right", 30);
  await assert.rejects(wez.cli("split-pane", "--pane-id", 1, "--bottom", "--cells", 5, "--move-pane-id", 0));
  assert.deepEqual((await wez.rows()).map((row) => row.pane_id), [1]);
});

contract("a pane gets the caller's environment, and closes when its program ends", async (wez) => {
  wez.plain.PROBE = "inherited";
  await split(wez, 0, "right", 40, 'echo "$PROBE $WEZTERM_PANE $TERM"; read line');
  await shows(wez, 1, "inherited 1 xterm-256color");
  await wez.cli("send-text", "--pane-id", 1, "--no-paste", "--", "\r");
  await eventually(async () => (await wez.rows()).length === 1);
});

contract("OSC 2 on a pane's tty sets its title", async (wez) => {
  Deno.writeTextFileSync((await wez.rows())[0].tty_name, "\x1b]2;日本 x\x1b\\");
  await eventually(async () => (await wez.rows())[0].title === "日本 x");
});

contract("a paste is bracketed for a program that asks, and can't end its own brackets", async (wez) => {
  await split(wez, 0, "right", 40, "stty raw -echo; printf '\\033[?2004hready'; exec cat >pasted");
  await shows(wez, 1, "ready");
  await wez.cli("send-text", "--pane-id", 1, "--", "a\x1b[201~b");
  await eventually(() => wez.read("pasted") === "\x1b[200~ab\x1b[201~");
});

contract("typed text that isn't read stops every other call, until it is read", async (wez) => {
  await openStuck(wez);
  const sending = sendText(wez, "x".repeat(200_000), "--no-paste");
  await freezes(wez);
  wez.write("go", "");
  assert.equal((await sending).code, 0);
  assert.equal((await wez.rows()).length, 2);
});

contract("get-text keeps trailing spaces, and only --escapes shows where a row wraps", async (wez) => {
  await split(wez, 0, "right", 10, "printf 'ab  \\n0123456789\\n0123456789wrap\\n'; exec cat");
  await shows(wez, 1, "wrap");
  const range = ["get-text", "--pane-id", 1, "--start-line=0", "--end-line=3"];
  assert.equal(await wez.cli(...range), "ab  \n0123456789\n0123456789\nwrap");
  assert.deepEqual((await wez.cli(...range, "--escapes")).split("\r\n").slice(0, 3), [
    "ab",
    "0123456789",
    "012345678\x1b(B\x1b[0m9",
  ]);
});

contract("a dead socket is an error, and starts no server", async (wez) => {
  await wez.quit();
  await assert.rejects(wez.rows(), /failed to connect/);
});

contract("a split above a later pane keeps the focus, and one above the active pane takes it", async (wez) => {
  await split(wez, 0, "right", 30);
  await wez.cli("activate-pane", "--pane-id", 0);
  await split(wez, 1, "top", 5);
  assert.deepEqual(await geometry(wez), ["0 49x24+0+0*", "2 30x5+50+0", "1 30x18+50+6"]);
  await split(wez, 0, "top", 5);
  assert.deepEqual((await geometry(wez)).slice(0, 2), ["3 49x5+0+0*", "0 49x18+0+6"]);
});

for (
  const [way, command] of [["closes", ["kill-pane"]], ["is moved out", ["move-pane-to-new-tab", "--new-window"]]]
) {
  contract(`a zoomed pane shrinks to its place in the tab when a pane before it ${way}`, async (wez) => {
    const inTab = async () => (await geometry(wez)).filter((line) => !line.startsWith("1 "));
    await split(wez, 0, "right", 50);
    await split(wez, 1, "bottom", 10);
    await wez.cli("zoom-pane", "--pane-id", 2, "--zoom");
    await wez.cli(...command, "--pane-id", 1);
    assert.deepEqual(await inTab(), ["0 29x24+0+0", "2 50x24+30+0*"]);
    assert.equal((await wez.rows()).find((row) => row.pane_id === 2).is_zoomed, true);
  });
}

contract("a zoomed pane keeps the tab's size when a later pane that isn't its neighbour closes", async (wez) => {
  await split(wez, 0, "right", 50);
  await split(wez, 1, "bottom", 10);
  await wez.cli("zoom-pane", "--pane-id", 0, "--zoom");
  await wez.cli("kill-pane", "--pane-id", 2);
  assert.deepEqual(await geometry(wez), ["0 80x24+0+0*", "1 50x24+30+0"]);
});

contract("only the zoomed pane can be unzoomed, and an activation shows once it has been", async (wez) => {
  await split(wez, 0, "right", 30);
  await wez.cli("zoom-pane", "--pane-id", 1, "--zoom");
  await wez.cli("activate-pane", "--pane-id", 0);
  await wez.cli("zoom-pane", "--pane-id", 0, "--unzoom");
  assert.deepEqual(await geometry(wez), ["0 49x24+0+0", "1 80x24+50+0*"]);
  await wez.cli("zoom-pane", "--pane-id", 1, "--unzoom");
  assert.deepEqual(await geometry(wez), ["0 49x24+0+0*", "1 30x24+50+0"]);
});

contract("spawn opens in the domain named local, and refuses one that doesn't exist", async (wez) => {
  assert.equal(await wez.cli("spawn", "--domain-name", "local", "--", "cat"), "1");
  await assert.rejects(wez.cli("spawn", "--domain-name", "absent", "--", "cat"), /domain name .*absent.* is invalid/);
  assert.equal((await wez.rows()).length, 2);
});

contract("rename-workspace renames it for all of its windows, and may merge two", async (wez) => {
  const workspaces = async () => (await wez.rows()).map((row) => row.workspace).sort();
  for (let i = 0; i < 2; i++) await wez.cli("spawn", "--new-window", "--workspace=away", "--", "cat");
  await wez.cli("rename-workspace", "--pane-id", 0, "home");
  assert.deepEqual(await workspaces(), ["away", "away", "home"]);
  await wez.cli("rename-workspace", "--workspace", "away", "home");
  assert.deepEqual(await workspaces(), ["home", "home", "home"]);
});

contract("a listed size has pixels and a dpi", async (wez) => {
  await split(wez, 0, "right", 30);
  assert.deepEqual((await wez.rows())[1].size, { rows: 24, cols: 30, pixel_width: 240, pixel_height: 384, dpi: 0 });
});

contract("a paste that isn't read is held, and goes to whatever reads next", async (wez) => {
  await openStuck(wez);
  const text = "pasted ".repeat(30_000);
  assert.equal((await sendText(wez, text)).code, 0);
  assert.equal((await wez.rows()).length, 2);
  wez.write("go", "");
  await eventually(() => wez.read("got") === text);
});

contract("answers to a program's queries can fill its tty, and then one typed byte stops everything", async (wez) => {
  wez.write("queries", "\x1b[6n".repeat(20_000));
  await openStuck(wez, "cat queries");
  const sending = sendText(wez, "x", "--no-paste");
  await freezes(wez);
  wez.write("go", "");
  assert.equal((await sending).code, 0);
});

contract("get-text --escapes spells a link", async (wez) => {
  wez.write("link", "a \x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\ b\n\x1b]8;;http://y\x1b\\last\x1b]8;;\x1b\\\n");
  await split(wez, 0, "right", 40, "cat link -");
  await shows(wez, 1, "last");
  const text = await wez.cli("get-text", "--pane-id", 1, "--start-line=0", "--end-line=1", "--escapes");
  assert.deepEqual(text.split("\r\n"), [
    "a \x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\ b",
    "\x1b]8;;http://y\x1b\\last",
    "\x1b]8;;\x1b\\",
  ]);
});
