// Each fault ends in a right answer or a clear error, with no pane lost and no hang.
import { assert, eventually, seeded } from "./support/assert.ts";
import { need, test } from "./support/needs.ts";
import { overwriteState, sabotage } from "./support/sabotage.ts";
import { serverOf } from "./support/server.ts";
import { geometry, openPanes } from "./support/team.ts";
import { startWezTerm, testOnWezTerm } from "./support/terminal.ts";
import { toolsBin } from "./support/tools.ts";

const isRoot = Deno.uid() === 0;
const PRESETS = ["tiled", "even-horizontal", "main-vertical", "even-vertical", "main-horizontal"];

testOnWezTerm("a call that is killed in the middle of a layout is finished by the next", async (wez) => {
  await openPanes(wez, 4);
  for (const [i, [subcommand, nth]] of [["move-pane-to-new-tab", 2], ["split-pane", 1], ["split-pane", 3]].entries()) {
    await wez.tmux("select-layout", "even-vertical");
    await serverOf(wez);
    const killed = await wez.run(
      ["tmux", "select-layout", PRESETS[i]],
      sabotage(wez, subcommand, nth, "kill -9 $PPID"),
    );
    assert.equal(killed.stderr, "server exited unexpectedly\n");
    assert.equal(await wez.tmux("list-panes", "-a", "-F", "#{window_id}#D"), "@0%0\n@0%4\n@0%3\n@0%2\n@0%1");
    assert.equal((await geometry(wez)).length, 5);
  }
});

testOnWezTerm("a pane that the user closes in the middle of a layout takes no other with it", async (wez) => {
  await openPanes(wez, 4);
  const close = `${toolsBin()}/wezterm cli --no-auto-start kill-pane --pane-id 2`;
  await wez.ok(["tmux", "select-layout", "tiled"], sabotage(wez, "split-pane", 1, close));
  assert.deepEqual([(await geometry(wez)).length, (await wez.rows()).length], [4, 4]);
});

testOnWezTerm("100 calls killed at random moments, among 8 callers, lose no pane", async (wez) => {
  await openPanes(wez, 3);
  wez.env.CLAUDE_WEZ_DIRECT = "1";
  const { pick, between } = seeded(7);
  const start = performance.now();
  await wez.tmux("select-layout", "tiled");
  const longest = Math.ceil(4 * (performance.now() - start));
  const commands =
    () => [["select-layout", pick(PRESETS)], ["swap-pane", "-D"], ["resize-pane", "-Z"], ["rotate-window"], [
      "list-panes",
    ]];
  const plans = Array.from({ length: 100 }, () => ({ args: pick(commands()), timeout: between(1, longest) }));
  await Promise.all(Array.from({ length: 8 }, async () => {
    for (let plan; (plan = plans.pop());) {
      const { code, stderr } = await wez.run(["tmux", ...plan.args], plan);
      assert.ok(code === 0 || code === 137, stderr);
    }
  }));
  await wez.tmux("select-layout", "even-horizontal");
  assert.deepEqual((await wez.paneIds()).sort(), ["%0", "%1", "%2", "%3"]);
  assert.deepEqual(
    (await wez.rows()).map(({ tab_id, size }) => [tab_id, size.rows]),
    Array(4).fill([(await wez.rows())[0].tab_id, 50]),
  );
});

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
    sabotage(wez, "split-pane", 1, `kill -STOP ${wez.server.pid}`),
  );
  wez.server.kill("SIGCONT");
  assert.match(stuck.stderr, /^WezTerm did not answer split-pane within \d+ seconds\n$/);
  assert.equal((await wez.paneIds()).length, 4);
  assert.deepEqual(await geometry(wez), ["99x24+0+0 *", "100x24+100+0", "99x25+0+25", "100x25+100+25"]);
});

testOnWezTerm("a damaged state is rebuilt with the same ids, and a newer one is left alone", async (wez) => {
  await openPanes(wez, 3);
  await wez.tmux("kill-pane", "-t", "%1");
  const path = `${wez.instance}/state.json`;
  const good = Deno.readTextFileSync(path);
  for (
    const text of [
      good.slice(0, 200),
      "",
      "\0garbage",
      "null",
      '{"version":1}',
      good.replace('"active":0', '"active":77'),
    ]
  ) {
    await overwriteState(wez, text);
    const { stdout, stderr } = await wez.tryTmux("list-panes", "-F", "#D");
    assert.equal(stdout, "%0\n%3\n%2\n");
    assert.match(stderr, /state was damaged and has been rebuilt/);
  }
  const newer = good.replace('"version":1', '"version":2');
  await overwriteState(wez, newer);
  assert.match((await wez.tryTmux("kill-pane", "-t", "%2")).stderr, /format version 2, newer than this program's 1/);
  assert.deepEqual([Deno.readTextFileSync(path), (await wez.rows()).length], [newer, 3]);
});

testOnWezTerm("when the state can't be written, a change is refused whole, and reading still works", async (wez) => {
  await openPanes(wez, 2);
  const before = await geometry(wez);
  for (const command of ["split-window cat", "select-layout even-horizontal", "kill-pane -t %1"]) {
    // With no file allowed to grow, every write fails, as on a full disk.
    const { code, stderr } = await wez.sh(`trap '' XFSZ; ulimit -f 0; tmux ${command}`);
    assert.equal(code, 1);
    assert.match(stderr, /^can't write .*: File too large\n$/);
  }
  assert.equal((await wez.sh("trap '' XFSZ; ulimit -f 0; tmux list-panes -F '#D'")).stdout, "%0\n%2\n%1\n");
  assert.deepEqual(await geometry(wez), before);
});

test("a read-only state folder is named", { needs: isRoot ? ["setpriv"] : [] }, async () => {
  await using wez = await startWezTerm();
  // Root writes anywhere, unless it gives that up.
  const powerless = isRoot ? ["setpriv", "--bounding-set=-dac_override"] : [];
  Deno.chmodSync(wez.instance, 0o500);
  const { stderr } = await wez.run([...powerless, "tmux", "split-window", "cat"]);
  Deno.chmodSync(wez.instance, 0o700);
  assert.match(stderr, /^can't (write|make) .*: Permission denied\n$/);
  assert.equal((await wez.rows()).length, 1);
});

testOnWezTerm("a state folder that others can write in is refused", async (wez) => {
  const root = wez.instance.replace(/\/[^/]*$/, "");
  Deno.chmodSync(root, 0o777);
  assert.match((await wez.tryTmux("list-panes")).stderr, /is open to other users; .*chmod 700/);
  assert.match((await wez.run(["claude-wez", "checkup"])).stdout, /problem +state .* is open to other users/);
  Deno.chmodSync(root, 0o755);
  await wez.tmux("list-panes");
  assert.equal(Deno.statSync(root).mode & 0o777, 0o700);
});

testOnWezTerm("a state folder that is another user's is refused", async (wez) => {
  Deno.chownSync(wez.instance.replace(/\/[^/]*$/, ""), 12345, null);
  assert.match((await wez.tryTmux("list-panes")).stderr, /belongs to another user \(uid 12345\)/);
}, { needs: [need("root", isRoot)] });

testOnWezTerm("a HOME with spaces, quotes, commas and accents works", async (wez) => {
  const pane = await wez.open("tmux display -p 'in #D'; exec cat");
  await wez.shows(pane, "in %1");
  await wez.tmux("respawn-pane", "-k", "-t", pane, "pwd; read line");
  await wez.shows(pane, wez.home);
  await wez.tmux("send-keys", "-t", pane, "Enter");
  await eventually(async () => (await wez.rows()).length === 1);
}, { home: `it's "my" hôme, $HOME` });

testOnWezTerm("a reader that stops early is no error", async (wez) => {
  await wez.ok(["tmux", "load-buffer", "-"], { input: "line\n".repeat(200_000) });
  for (const command of ["tmux show-buffer", "claude-wez --help", "claude-wez relay skill"]) {
    const { code, stderr } = await wez.sh(`set -o pipefail; ${command} | head -1`);
    assert.deepEqual([code, stderr], [0, ""]);
  }
});
