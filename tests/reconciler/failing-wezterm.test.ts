// A WezTerm that refuses, stalls or quits gives a right answer or a clear error, and no hang.
import { assert } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { ignoreResizes, impatient, sabotage } from "../support/sabotage.ts";
import { geometry, openPanes } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

testOnWezTerm("when WezTerm quits in a call, the call says so, and a restarted one inherits nothing", async (wez) => {
  await openPanes(wez, 2);
  wez.write(".local/state/wezterm-tmux-shim/relay/20260101-000000-abcd/request.txt", "kept");
  const [old, instance] = [wez.env, wez.instance];
  const quit = await wez.run(
    ["tmux", "select-layout", "tiled"],
    sabotage(wez, "split-pane", 1, `kill -9 ${wez.server.pid}`),
  );
  assert.equal(quit.code, 1);
  assert.match(quit.stderr, /^no server running on /);
  await wez.server.status;
  await wez.boot();
  assert.equal(
    (await wez.run(["tmux", "kill-pane", "-t", "%0"], { base: old })).stderr,
    `no server running on ${instance}\n`,
  );
  await wez.launch();
  assert.equal(await wez.tmux("split-window", "-P", "-F", "#D", "cat"), "%1");
  assert.throws(() => Deno.statSync(instance));
  assert.equal(wez.read(".local/state/wezterm-tmux-shim/relay/20260101-000000-abcd/request.txt"), "kept");
});

testOnWezTerm("when WezTerm stops answering, a call gives up, and the next one finishes its work", async (wez) => {
  await openPanes(wez, 3);
  const stuck = await wez.run(
    ["tmux", "select-layout", "tiled"],
    impatient(sabotage(wez, "split-pane", 1, `kill -STOP ${wez.server.pid}`)),
  );
  wez.server.kill("SIGCONT");
  assert.match(stuck.stderr, /^WezTerm did not answer split-pane within \d+ seconds\n$/);
  assert.equal((await wez.paneIds()).length, 4);
  assert.deepEqual(await geometry(wez), ["99x24+0+0 *", "100x24+100+0", "99x25+0+25", "100x25+100+25"]);
}, { needs: TEST_ALL });

testOnWezTerm("a listing that never comes is asked for again", async (wez) => {
  assert.equal(
    await wez.ok(
      ["tmux", "split-window", "-P", "-F", "#D", "cat"],
      impatient(sabotage(wez, "list", 1, "exec sleep 60")),
    ),
    "%1",
  );
});

testOnWezTerm("a split that is made but never answered is not made twice", async (wez) => {
  const silent = impatient(sabotage(wez, "split-pane", 1, "exec sleep 60", { after: true }));
  assert.equal(await wez.ok(["tmux", "split-window", "-d", "-P", "-F", "#D", "echo started; exec cat"], silent), "%1");
  await wez.shows("%1", "started");
  assert.deepEqual(await geometry(wez), ["200x25+0+0 *", "200x24+0+26"]);
});

testOnWezTerm("a WezTerm on which Resize has no effect gets its sizes by moves", async (wez) => {
  using _proxy = ignoreResizes(wez);
  await wez.launch();
  await openPanes(wez, 3);
  await wez.tmux("select-layout", "main-vertical", ";", "resize-pane", "-x", "30%");
  assert.deepEqual(await geometry(wez), ["60x50+0+0 *", "139x16+61+0", "139x16+61+17", "139x16+61+34"]);
}, { launch: false });

testOnWezTerm("a call that fails brings back what it parked", async (wez) => {
  await openPanes(wez, 3);
  const refuse = `: >${wez.home}/count; exit 1`;
  const { stderr } = await wez.run(["tmux", "select-layout", "main-vertical"], sabotage(wez, "split-pane", 1, refuse));
  assert.match(stderr, /^wezterm split-pane failed/);
  assert.deepEqual((await wez.rows()).map((row) => row.workspace), Array(4).fill("default"));
});
