// What the program counts on in `wezterm cli`. The same tests run on the real one and on the stand-in.
import { assert, eventually } from "./support/assert.ts";
import { testOnWezTerm } from "./support/terminal.ts";

const contract = (name, body) => testOnWezTerm(`wezterm: ${name}`, body, { cols: 80, rows: 24, launch: false });

async function geometry(wez) {
  return (await wez.rows()).map(({ pane_id, size, left_col, top_row, is_active }) =>
    `${pane_id} ${size.cols}x${size.rows}+${left_col}+${top_row}${is_active ? "*" : ""}`
  );
}

function split(wez, pane, side, cells, script = "exec cat") {
  return wez.cli("split-pane", "--pane-id", pane, `--${side}`, "--cells", cells, "--", "/bin/sh", "-c", script);
}

function shows(wez, pane, text) {
  return eventually(async () => (await wez.cli("get-text", "--pane-id", pane)).includes(text));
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
  await split(
    wez,
    0,
    "right",
    40,
    "stty raw -echo; echo ready; until [ -e go ]; do sleep 0.1; done; exec cat >/dev/null",
  );
  await shows(wez, 1, "ready");
  const cli = ["wezterm", "cli", "--no-auto-start"];
  const sending = wez.run([...cli, "send-text", "--pane-id", "1", "--no-paste"], { input: "x".repeat(200_000) });
  await eventually(async () => (await wez.run([...cli, "list"], { timeout: 3000 })).code !== 0);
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
