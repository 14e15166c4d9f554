// WezTerm is asked for no more than a change takes, and only where the change belongs.
import { assert } from "../support/assert.ts";
import { REAL_WEZTERM } from "../support/needs.ts";
import { callsBeyondListing, geometry, openPanes, wezTermCalls } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

/** The request that focuses a pane, and shows its tab. */
const FOCUS = "socket focus";

testOnWezTerm("sizes change without a move, and only a pane in the wrong place moves", async (wez) => {
  await openPanes(wez, 3);
  const moves = async (...args) => (await wezTermCalls(wez, ...args)).filter((name) => name.startsWith("move")).length;
  assert.equal(await moves("resize-pane", "-t", "%2", "-y", "5"), 0);
  assert.equal(await moves("split-window", "-d", "-t", "%2", "cat", ";", "select-layout", "even-vertical"), 0);
  assert.equal(await moves("kill-pane", "-t", "%3"), 0);
  assert.equal(await moves("swap-pane", "-d", "-s", "%1", "-t", "%4"), 1);
  assert.deepEqual(await wez.paneIds(), ["%0", "%2", "%1", "%4"]);
});

testOnWezTerm("a layout that is already right moves nothing, and set-option -p asks WezTerm nothing", async (wez) => {
  for (let i = 0; i < 3; i++) await wez.tmux("split-window", "-d", "cat");
  await wez.tmux("select-layout", "tiled");
  assert.deepEqual(await callsBeyondListing(wez, "select-layout", "tiled"), []);
  assert.deepEqual(await wezTermCalls(wez, "set-option", "-p", "-t", "%1", "remain-on-exit", "on"), []);
});

testOnWezTerm("work in a background tab never activates it", async (wez) => {
  const calls = [
    ...await wezTermCalls(wez, "new-window", "-d", "cat"),
    ...await wezTermCalls(wez, "split-window", "-d", "-t", "%1", "cat"),
    ...await wezTermCalls(wez, "split-window", "-d", "-h", "-t", "%2", "cat"),
    ...await wezTermCalls(wez, "select-layout", "-t", "%1", "main-vertical"),
    ...await wezTermCalls(wez, "select-pane", "-t", "%2"),
  ];
  assert.ok(!calls.includes("activate-pane") && !calls.includes(FOCUS), calls.join());
  assert.deepEqual(await geometry(wez, (await wez.rows()).at(-1).tab_id), [
    "80x50+0+0",
    "119x25+81+0 *",
    "119x24+81+26",
  ]);
  assert.ok((await wezTermCalls(wez, "select-window", "-t", "%1")).includes(FOCUS));
});

testOnWezTerm("a new tab opens on this machine, whatever the default domain is", async (wez) => {
  const pane = await wez.open("echo here; exec cat");
  await wez.shows(pane, "here");
}, {
  // The stand-in has only one domain.
  needs: REAL_WEZTERM,
  lua:
    `config.exec_domains = { wezterm.exec_domain('elsewhere', function(cmd) cmd.args = { 'sleep', '1' } return cmd end) }
    wezterm.on('mux-startup', function() wezterm.mux.spawn_window {} wezterm.mux.set_default_domain(wezterm.mux.get_domain 'elsewhere') end)`,
});
