// In WezTerm's GUI, the user types on while panes open and move.
import { quote } from "../../lib/os/quote.ts";
import { assert, eventually } from "../support/assert.ts";
import { startServer } from "../support/mcp.ts";
import { cli, meanwhile } from "../support/sabotage.ts";
import { openPanes, startLead } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const recorder = (name) => `stty raw -echo; echo recording; exec cat >>keys-${name}`;

async function record(wez, pane) {
  await wez.tmux("send-keys", "-t", pane, recorder("user"), "Enter");
  await eventually(async () => /^recording/m.test(await wez.screen(pane)));
}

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
  await eventually(() => wez.read("keys-user").length >= typed.length).catch(() => {});
  assert.deepEqual([wez.read("keys-user"), wez.read("keys-other")], [typed, ""]);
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
