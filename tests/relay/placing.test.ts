// Where `relay start` puts an agent, and how `relay stop` ends one.
import { relay, scriptedAgent, setCommand } from "../support/agents.ts";
import { assert } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { geometry, startLead } from "../support/team.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";

testOnWezTerm("beside a team an agent takes a teammate's place, and the lead keeps its room", async (wez) => {
  await (await startLead(wez)).add();
  setCommand(wez, "codex", scriptedAgent(wez, "codex").command);
  await wez.ok(["claude-wez", "relay", "start", "codex"]);
  assert.deepEqual((await geometry(wez)).map((pane) => pane.replace(/139x\d+/, "139")), [
    "60x50+0+0 *",
    "139+61+0",
    "139+61+26",
  ]);
}, { needs: TEST_ALL });

testOnBoth("start takes a tab and a folder, and stop names a worktree that is left locked", async (terminal) => {
  const records = terminal.write("shop/.git/worktrees/fix/locked", "").replace(/\/locked$/, "");
  terminal.write("a fix/.git", `gitdir: ${records}\n`);
  const agent = scriptedAgent(terminal, "codex");
  setCommand(terminal, "codex", agent.command);
  assert.match((await relay(terminal, ["start", "codex", "--cwd", "gone"])).stderr, /gone is not a folder/);
  const pane = await terminal.ok(["claude-wez", "relay", "start", "codex", "--tab", "--cwd", "a fix"]);
  assert.equal(agent.started().directory, `${terminal.home}/a fix`);
  assert.equal(await terminal.format(pane, "#{window_panes} #{window_active}"), "1 0");
  const { stdout } = await relay(terminal, ["stop", pane]);
  assert.match(stdout, /Its worktree is left locked; to unlock it, run: git worktree unlock '.*\/a fix'\n$/);
  assert.deepEqual([agent.hasQuit(), await terminal.paneIds()], [true, ["%0"]]);
}, { needs: TEST_ALL });

testOnWezTerm("stop presses no key in an agent that is asking", async (wez) => {
  const agent = scriptedAgent(wez, "codex");
  setCommand(wez, "codex", agent.command);
  const pane = await wez.ok(["claude-wez", "relay", "start", "codex"]);
  await agent.become("dialog");
  await wez.ok(["claude-wez", "relay", "stop", pane]);
  assert.deepEqual([agent.hasQuit(), agent.accidents(), await wez.paneIds()], [false, [], ["%0"]]);
}, { needs: TEST_ALL });
