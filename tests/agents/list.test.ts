// The server's one list of agents: who is in it, and that every view of it agrees.
import { quote } from "../../lib/os/quote.ts";
import { inboxOf, recordEvents, relay, relayJson, scriptedAgent, startAgent } from "../support/agents.ts";
import { assert, eventually, seeded } from "../support/assert.ts";
import { startServer } from "../support/mcp.ts";
import { TEST_ALL } from "../support/needs.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const MARKS = { asking: "🔔", finished: "✅", working: "…" };
const STATES = { dialog: "asking", busy: "busy", ready: "ready" };

testOnWezTerm(
  "the tab, the inbox, relay list, MCP and the user's command agree, over a seeded sequence",
  async (wez) => {
    const events = recordEvents(wez);
    await using mcp = await startServer(wez);
    const agents = [];
    for (const [at, kind] of ["claude", "codex", "gemini"].entries()) {
      agents.push({
        ...await startAgent(wez, kind, { project: `p${at}`, mode: "busy" }),
        mode: "busy",
        status: "working",
      });
    }
    const { pick } = seeded(26);
    const news = [];
    for (let round = 0; round < 4; round++) {
      await eventually(async () => {
        const [rows, inbox, listed] = await Promise.all([wez.rows(), inboxOf(wez), relayJson(wez, "list")]);
        const served = (await mcp.call("list-agents", {})).data.agents;
        for (const [at, { pane, mode, status }] of agents.entries()) {
          const its = (all) => all.find((row) => row.pane === pane);
          const views = [rows[at + 1].tab_title.split(" ")[0], its(inbox).status, its(listed).state, its(served).state];
          assert.deepEqual(views, [MARKS[status], status, STATES[mode], STATES[mode]]);
        }
        return assert.deepEqual(events().map((event) => event.split(" ", 2).join(" ")).sort(), news.sort()) ?? true;
      });
      for (const [at, agent] of agents.entries()) {
        agent.mode = agent.mode === "busy" ? pick(["dialog", "ready"]) : "busy";
        agent.status = { dialog: "asking", busy: "working", ready: "finished" }[agent.mode];
        if (agent.mode !== "busy") news.push(`p${at} ${agent.status}`);
        await agent.become(agent.mode);
      }
    }
  },
);

testOnWezTerm("an agent under a wrapper is listed, and an editor's child is not", async (wez) => {
  const wrapper = "#!/usr/bin/env perl\nsystem @ARGV;\n";
  const panes = [];
  for (const name of ["with-secrets", "nvim"]) {
    const agent = scriptedAgent(wez, "claude");
    wez.write(`bin/${name}.pl`, wrapper);
    panes.push(
      agent.pane = await wez.open("bash", "-c", `exec -a ${name} perl bin/${name}.pl ${quote(...agent.command)}`),
    );
    await agent.become("ready");
  }
  assert.deepEqual((await inboxOf(wez)).map(({ pane }) => pane), panes.slice(0, 1));
}, { needs: "perl" });

testOnWezTerm("one slow pattern stops no other agent's mark, and is named", async (wez) => {
  const slow = `[[agent]]\nname = "codex"\n[[agent.wants]]\nstate = "asking"\npattern = '^(\\w*\\w*\\s?)+!$'\n`;
  wez.write(".config/claude-wez/agents.toml", slow);
  await startAgent(wez, "codex", { mode: "dialog" });
  await startAgent(wez, "claude", { mode: "dialog" });
  await eventually(async () => (await wez.rows())[2].tab_title.startsWith("🔔"));
  assert.match((await relay(wez, ["list"])).stderr, /agents\.toml: agent 1 .* took more than/);
  assert.match((await wez.run(["claude-wez", "checkup"])).stdout, /note +agents .* took more than/);
}, { needs: TEST_ALL });

testOnWezTerm("a command that fails holds nothing up, and shows in checkup", async (wez) => {
  wez.write(".config/claude-wez/config.toml", '[marks]\ncommand = ["sh", "-c", "exit 3"]\n');
  await startAgent(wez, "claude", { mode: "dialog" });
  await eventually(async () => (await wez.rows())[1].tab_title.startsWith("🔔"));
  await eventually(async () =>
    /problem +command .*sh ended with status 3/.test((await wez.run(["claude-wez", "checkup"])).stdout)
  );
}, { needs: TEST_ALL });
