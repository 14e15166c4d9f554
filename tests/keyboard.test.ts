// Layouts that don't take the keyboard, and a WezTerm that is slow.
import { quote } from "../lib/os/quote.ts";
import { assert, eventually } from "./support/assert.ts";
import { MESSAGE, Socket } from "./support/frames.ts";
import { startServer } from "./support/mcp.ts";
import { cli, delayKeys, ignoreResizes, meanwhile, overwriteState, resizeTab, sabotage } from "./support/sabotage.ts";
import { geometry, openPanes, startLead, wezTermCalls } from "./support/team.ts";
import { testOnWezTerm } from "./support/terminal.ts";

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

testOnWezTerm("sizes change without a move, and only a pane in the wrong place moves", async (wez) => {
  await openPanes(wez, 3);
  const moves = async (...args) => (await wezTermCalls(wez, ...args)).filter((name) => name.startsWith("move")).length;
  assert.equal(await moves("resize-pane", "-t", "%2", "-y", "5"), 0);
  assert.equal(await moves("split-window", "-d", "-t", "%2", "cat", ";", "select-layout", "even-vertical"), 0);
  assert.equal(await moves("kill-pane", "-t", "%3"), 0);
  assert.equal(await moves("swap-pane", "-d", "-s", "%1", "-t", "%4"), 1);
  assert.deepEqual(await wez.paneIds(), ["%0", "%2", "%1", "%4"]);
});

testOnWezTerm("a window that is resized in the middle of a layout keeps its new size", async (wez) => {
  await openPanes(wez, 2);
  const { hold, done } = meanwhile(wez, () => resizeTab(wez, [[150, 10], [150, 10], [150, 10]]));
  await wez.ok(["tmux", "resize-pane", "-y", "5"], sabotage(wez, "list", 1, hold, { after: true }));
  await done;
  assert.equal(await wez.format("%0", "#{window_width}x#{window_height}"), "150x32");
  assert.ok((await wez.rows()).every(({ size }) => size.cols === 150));
});

testOnWezTerm("a tab that a killed call left half resized gets its size back", async (wez) => {
  await openPanes(wez, 2);
  const state = JSON.parse(Deno.readTextFileSync(`${wez.instance}/state.json`));
  Object.assign(state, { pending: [0] }).sessions[0].windows[0].resizing = true;
  await resizeTab(wez, [[200, 5]]);
  await overwriteState(wez, JSON.stringify(state));
  await wez.tmux("list-panes");
  assert.deepEqual(await geometry(wez), ["200x16+0+0 *", "200x16+0+17", "200x16+0+34"]);
});

testOnWezTerm("a WezTerm on which Resize has no effect gets its sizes by moves", async (wez) => {
  using _proxy = ignoreResizes(wez);
  await wez.launch();
  await openPanes(wez, 3);
  await wez.tmux("select-layout", "main-vertical", ";", "resize-pane", "-x", "30%");
  assert.deepEqual(await geometry(wez), ["60x50+0+0 *", "139x16+61+0", "139x16+61+17", "139x16+61+34"]);
}, { launch: false });

testOnWezTerm("a listing that never comes is asked for again", async (wez) => {
  assert.equal(
    await wez.ok(["tmux", "split-window", "-P", "-F", "#D", "cat"], sabotage(wez, "list", 1, "exec sleep 60")),
    "%1",
  );
});

testOnWezTerm("a split that is made but never answered is not made twice", async (wez) => {
  const silent = sabotage(wez, "split-pane", 1, "exec sleep 60", { after: true });
  assert.equal(await wez.ok(["tmux", "split-window", "-d", "-P", "-F", "#D", "echo started; exec cat"], silent), "%1");
  await wez.shows("%1", "started");
  assert.deepEqual(await geometry(wez), ["200x25+0+0 *", "200x24+0+26"]);
});

testOnWezTerm("a pane whose call is killed before its program starts closes again", async (wez) => {
  await wez.tmux("list-panes");
  const killed = await wez.run(
    ["tmux", "split-window", "cat"],
    sabotage(wez, "split-pane", 1, "kill -9 $PPID", { after: true }),
  );
  assert.notEqual(killed.code, 0);
  await eventually(async () => (await wez.rows()).length === 1);
  assert.deepEqual(await wez.paneIds(), ["%0"]);
});

testOnWezTerm("a new tab opens on this machine, whatever the default domain is", async (wez) => {
  const pane = await wez.open("echo here; exec cat");
  await wez.shows(pane, "here");
}, {
  lua:
    `config.exec_domains = { wezterm.exec_domain('elsewhere', function(cmd) cmd.args = { 'sleep', '1' } return cmd end) }
    wezterm.on('mux-startup', function() wezterm.mux.spawn_window {} wezterm.mux.set_default_domain(wezterm.mux.get_domain 'elsewhere') end)`,
});

/** Types steadily until some work is done, and checks that the user's pane got every key, in order. */
async function assertTypesThrough(wez, work) {
  let isDone = false;
  const working = work().finally(() => isDone = true);
  let typed = "";
  do {
    await wez.type("abcdefghij", 160);
    typed += "abcdefghij";
  } while (!isDone);
  await working;
  await eventually(() => wez.read("keys-user").length >= typed.length, `${typed.length} keys arrive`);
  assert.equal(wez.read("keys-user"), typed);
  assert.equal(wez.read("keys-other"), "");
}

const shapeOf = (rows) =>
  rows.map(({ left_col, top_row, size }) => [left_col, top_row, size.cols, size.rows].join()).sort();

for (const [where, domain] of [["the GUI", undefined], ["a GUI on a mux server", "unix"]]) {
  const options = { gui: true, domain, cols: 120, rows: 30 };

  testOnWezTerm(`in ${where}, every key reaches the lead while its team opens`, async (wez) => {
    const { add } = await startLead(wez);
    await record(wez, "%0");
    await assertTypesThrough(wez, async () => {
      for (let i = 0; i < 7; i++) await add(recorder("other"));
    });
    await eventually(async () => `${shapeOf(await wez.guiRows())}` === `${shapeOf(await wez.rows())}`);
  }, options);

  for (const pane of ["%0", "%2"]) {
    testOnWezTerm(`in ${where}, every key reaches ${pane} while a script splits and arranges`, async (wez) => {
      await wez.tmux(
        "split-window",
        "-d",
        recorder("other"),
        ";",
        "split-window",
        "-t",
        "%1",
        ";",
        "select-pane",
        "-t",
        pane,
      );
      await record(wez, pane);
      await assertTypesThrough(wez, async () => {
        for (const layout of ["tiled", "main-vertical", "tiled", "even-vertical", "main-horizontal"]) {
          await wez.tmux("split-window", "-d", "-t", "%0", recorder("other"), ";", "select-layout", layout);
        }
      });
      await eventually(async () => `${shapeOf(await wez.guiRows())}` === `${shapeOf(await wez.rows())}`);
    }, options);
  }
}

testOnWezTerm("no key strays into a moved pane, though the GUI last told of one that has left the tab", async (wez) => {
  await wez.tmux("split-window", "-d", recorder("other"), ";", "split-window", "-d", recorder("other"));
  await wez.tmux("split-window", "-d", "-t", "%1", recorder("other"), ";", "select-layout", "even-vertical");
  await record(wez, "%0");
  // The GUI names the pane that it last drew with the focus, which may be one that had it only while it opened.
  const [gui] = JSON.parse(await wez.cli("list-clients", "--format", "json"));
  const stale = quote(JSON.stringify([{ ...gui, focused_pane_id: 3 }]));
  const { hold, done } = meanwhile(wez, () => wez.type("x"));
  const real = cli('"$@"');
  wez.write(
    "stale/wezterm",
    `#!/bin/sh
    shift 2
    case $* in
      list-clients*) echo ${stale} ;;
      *--move-pane-id*) ${real}; ${hold}; sleep 0.3 ;;
      *) exec ${real} ;;
    esac`,
    0o755,
  );
  // The server would reuse the last true answer.
  const env = { WEZTERM_EXECUTABLE_DIR: `${wez.home}/stale`, CLAUDE_WEZ_DIRECT: "1" };
  await wez.ok(["tmux", "select-layout", "even-horizontal"], { env });
  await done;
  await eventually(() => wez.read("keys-user") + wez.read("keys-other") !== "");
  assert.deepEqual([wez.read("keys-user"), wez.read("keys-other")], ["x", ""]);
}, { gui: true, cols: 120, rows: 30 });

testOnWezTerm("with a GUI on a mux server nothing moves, and a command that is only a move says why", async (wez) => {
  wez.env.CLAUDE_WEZ_LOG = `${wez.home}/log`;
  await openPanes(wez, 2);
  await wez.tmux("new-window", "-d", "cat", ";", "select-layout", "tiled", ";", "split-window", "-dfh", "cat");
  const before = await wez.tmux("list-panes", "-a", "-F", "#{window_id} #D #{window_layout}");
  for (const command of [["swap-pane", "-D"], ["break-pane"], ["join-pane", "-s", "%3"], ["rotate-window"]]) {
    assert.match((await wez.tryTmux(...command)).stderr, /^can't move panes while a GUI is attached/);
  }
  assert.equal(await wez.tmux("list-panes", "-a", "-F", "#{window_id} #D #{window_layout}"), before);
  assert.doesNotMatch(wez.read("log"), /move-pane/);
  await eventually(async () => `${shapeOf(await wez.guiRows())}` === `${shapeOf(await wez.rows())}`);

  // A program that the GUI starts, or one with a bare environment, reaches the server's panes under the same ids.
  const { HOME, PATH, XDG_RUNTIME_DIR, DENO_DIR } = wez.plain;
  for (const WEZTERM_UNIX_SOCKET of [undefined, wez.guiSocket]) {
    await using mcp = await startServer(
      wez,
      [],
      JSON.parse(JSON.stringify({ HOME, PATH, XDG_RUNTIME_DIR, DENO_DIR, WEZTERM_UNIX_SOCKET })),
    );
    assert.equal((await mcp.run("%0", "echo $WEZTERM_PANE")).output, "0");
  }
}, { gui: true, domain: "unix", cols: 120, rows: 30 });
