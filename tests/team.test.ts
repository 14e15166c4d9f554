// Teams, layouts and callers that overlap.
import { assert, eventually } from "./support/assert.ts";
import { geometry, openingCalls, TEAMS, wezTermCalls } from "./support/team.ts";
import { testOnWezTerm } from "./support/terminal.ts";

const COLUMN_OF_FIVE = ["60x50+0+0 *", "139x10+61+0", "139x9+61+11", "139x9+61+21", "139x9+61+31", "139x9+61+41"];
const times = (count, action) => Promise.all(Array.from({ length: count }, (_, i) => action(i)));

testOnWezTerm("a team of five is a focused lead at 30%, beside an even column of titled panes", async (wez) => {
  for (const { argv, stdout, code } of openingCalls(wez, TEAMS[0])) {
    const got = await wez.tryTmux(...argv);
    // Two answers are about the terminal itself, which isn't tmux's.
    if (!argv.join().includes("focus-events")) assert.deepEqual([got.stdout, got.code], [stdout, code], argv.join(" "));
  }
  assert.deepEqual(await geometry(wez), COLUMN_OF_FIVE);
  await eventually(async () => (await wez.rows()).slice(1).every(({ title }) => /^mate\d$/.test(title)));
  await wez.tmux("send-keys", "-t", "%1", "C-d");
  await eventually(async () => (await wez.rows()).length === 5);
});

testOnWezTerm("an older Claude Code, which types its teammates' commands, keeps the focus too", async (wez) => {
  const calls = openingCalls(wez, TEAMS[1], "touch started-$TMUX_PANE; :").map(({ argv }) => argv);
  wez.write("calls.json", JSON.stringify(calls));
  const script =
    'for (const args of JSON.parse(Deno.readTextFileSync("calls.json"))) new Deno.Command("tmux", { args }).outputSync()';
  wez.write("bin/claude", `#!/bin/sh\nexec '${Deno.execPath()}' eval '${script}'`, 0o755);
  await wez.ok(["claude-wez"], { base: wez.plain, env: { PATH: `${wez.home}/bin:${wez.plain.PATH}` } });
  assert.deepEqual(await geometry(wez), ["60x50+0+0 *", "139x16+61+0", "139x16+61+17", "139x16+61+34"]);
  await eventually(() => [1, 2, 3].every((id) => Deno.statSync(`${wez.home}/started-%${id}`)));
});

testOnWezTerm("20 splits at once, 20 kills at once and layouts at once lose no pane", async (wez) => {
  await wez.tmux("split-window", "-d", "-h", "-l", "20", "cat");
  const splits = await times(
    20,
    () => wez.tryTmux("split-window", "-d", "-t", "%0", "-l", "2", "-P", "-F", "#D", "cat"),
  );
  const ids = splits.filter(({ code }) => code === 0).map(({ stdout }) => stdout.trim());
  assert.equal(new Set(ids).size, 16);
  assert.deepEqual(
    splits.filter(({ code }) => code !== 0).map(({ stderr }) => stderr),
    Array(4).fill("no space for new pane\n"),
  );
  await times(4, (i) => wez.tmux("select-layout", ["tiled", "even-horizontal", "main-vertical", "main-horizontal"][i]));
  assert.equal((await geometry(wez)).length, 18);
  await times(20, (i) => wez.tryTmux("kill-pane", "-t", ids[i % ids.length]));
  assert.deepEqual([await wez.paneIds(), (await wez.rows()).length], [["%0", "%1"], 2]);
});

testOnWezTerm("a layout that is already right moves nothing, and set-option -p asks WezTerm nothing", async (wez) => {
  for (let i = 0; i < 3; i++) await wez.tmux("split-window", "-d", "cat");
  await wez.tmux("select-layout", "tiled");
  assert.deepEqual(await wezTermCalls(wez, "select-layout", "tiled"), []);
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
  assert.ok(!calls.includes("activate-pane"), calls.join());
  assert.deepEqual(await geometry(wez, (await wez.rows()).at(-1).tab_id), [
    "80x50+0+0",
    "119x25+81+0 *",
    "119x24+81+26",
  ]);
});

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

testOnWezTerm("two leads in two tabs don't touch each other's panes", async (wez) => {
  const leads = [wez.env, await wez.launched(await wez.cli("spawn"))];
  await times(2, async (i) => {
    for (let n = 0; n < 2 + i; n++) {
      await wez.ok(["tmux", "split-window", "-d", "cat", ";", "select-layout", "main-vertical"], { base: leads[i] });
    }
  });
  assert.deepEqual([(await geometry(wez, 0)).length, (await geometry(wez, 1)).length], [3, 4]);
  await wez.tmux("kill-pane", "-a", "-t", "%0");
  assert.deepEqual([(await geometry(wez, 0)).length, (await geometry(wez, 1)).length], [1, 4]);
});

testOnWezTerm("sweeping kills spare the user's own panes, and name them", async (wez) => {
  await wez.cli("split-pane", "--right");
  for (const kill of [["kill-server"], ["kill-session"], ["kill-window"], ["kill-pane", "-a", "-t", "%0"]]) {
    await wez.tmux("split-window", "-d", "cat");
    assert.match((await wez.tryTmux(...kill)).stderr, /^not closing panes that tmux did not open: (%0 )?%1 /);
    assert.deepEqual(await wez.paneIds(), ["%0", "%1"]);
  }
});

testOnWezTerm("a script that has left tmux's variables behind means the session that it made", async (wez) => {
  const { stdout } = await wez.sh("unset TMUX TMUX_PANE; tmux new -d -s made cat; tmux display -p '#S #D'");
  assert.equal(stdout, "made %1\n");
});
