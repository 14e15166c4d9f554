// Claude Code's recorded calls through a team.
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { geometry, openingCalls, TEAMS } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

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
}, { needs: TEST_ALL });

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
