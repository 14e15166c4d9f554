// The work of a call that is killed is finished or undone by the next, and no pane is lost.
import { assert, eventually, seeded } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { overwriteState, resizeTab, sabotage } from "../support/sabotage.ts";
import { serverOf } from "../support/server.ts";
import { geometry, openPanes } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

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
}, { needs: TEST_ALL });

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
}, { needs: TEST_ALL });

testOnWezTerm("a tab that a killed call left half resized gets its size back", async (wez) => {
  await openPanes(wez, 2);
  const state = JSON.parse(Deno.readTextFileSync(`${wez.instance}/private/state.json`));
  Object.assign(state, { pending: [0] }).sessions[0].windows[0].resizing = true;
  await resizeTab(wez, [[200, 5]]);
  await overwriteState(wez, JSON.stringify(state));
  await wez.tmux("list-panes");
  assert.deepEqual(await geometry(wez), ["200x16+0+0 *", "200x16+0+17", "200x16+0+34"]);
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
