// `relay start` keeps a pane that dies while its agent starts, and must not leave it so.
import { scriptedAgent, setCommand } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { testOnWezTerm } from "../support/terminal.ts";

testOnWezTerm("Ctrl-C on relay start leaves the agent running, in a pane that closes with it", async (wez) => {
  setCommand(wez, "codex", scriptedAgent(wez, "codex", "busy").command);
  const starting = wez.spawn(["claude-wez", "relay", "start", "codex"]);
  await eventually(async () => await wez.format("%1", "#{@claude-wez-opened}"));
  starting.kill("SIGINT");
  assert.equal((await starting.output()).code, 130);
  assert.equal(await wez.format("%1", "#D #{remain-on-exit}"), "%1 off");
});
