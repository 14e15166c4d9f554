import { bodyIn, relay, relayJson, scriptedAgent, startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { serverOf } from "../support/server.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";
import { toolsBin } from "../support/tools.ts";

testOnBoth("a request goes to the other agent, and its reply comes back as a prompt", async (terminal) => {
  const claude = await startAgent(terminal, "claude");
  const codex = await startAgent(terminal, "codex", { mode: "answer" });
  const id = (await claude.relay(["send", "設計を", "review"])).stdout.trim();
  assert.match(id, /^\d{8}-\d{6}-[0-9a-f]{4}$/);
  const [request] = await eventually(() => codex.prompts().length > 0 && codex.prompts());
  const header = `[AI REQUEST id=${id} from=claude pane=${claude.pane} to=codex to_pane=${codex.pane}]`;
  assert.ok(request.startsWith(`${header}\n設計を review\n\n[RESPONSE INSTRUCTIONS]\n`), request);
  await eventually(() => claude.prompts().length > 0);
  assert.deepEqual(claude.prompts(), [
    `[AI RESPONSE id=${id} from=codex pane=${codex.pane} to=claude to_pane=${claude.pane}]\nthe answer\n[END OF AI MESSAGE ${id}]`,
  ]);
  await eventually(async () => (await relayJson(terminal, "log", id)).every(({ status }) => status === "delivered"));
  assert.deepEqual((await relayJson(terminal, "log")).map(({ body }) => body), ["設計を review", "the answer"]);
});

testOnBoth("--wait prints only the reply, and a reply after its time-out is typed instead", async (terminal) => {
  const claude = await startAgent(terminal, "claude");
  const codex = await startAgent(terminal, "codex", { mode: "answer" });
  assert.equal(
    (await claude.relay(["send", "--wait", "--to", "codex", "-"], { input: "why?" })).stdout,
    "the answer\n",
  );
  await codex.become("ready");
  const late = await claude.relay(["send", "--wait", "--timeout", "1", "again"]);
  assert.deepEqual([late.code, late.stdout], [1, ""]);
  assert.match(late.stderr, /no reply within 1 seconds/);
  assert.deepEqual(claude.prompts(), []);
  assert.equal((await relay(terminal, ["reply", late.stderr.split("\n")[0], "sorry"])).code, 0);
  await eventually(() => claude.prompts().length > 0);
  assert.deepEqual(claude.prompts().map(bodyIn), ["sorry"]);
});

testOnBoth("a sender that is no agent is the user, and a reply to it is kept and not typed", async (terminal) => {
  const codex = await startAgent(terminal, "codex");
  const id = (await relay(terminal, ["send", "hello"])).stdout.trim();
  await eventually(() => codex.prompts()[0].includes(" from=user pane=%0 "));
  assert.match((await relay(terminal, ["reply", id, "touch ran"])).stdout, /^Kept for user/);
  assert.equal((await terminal.screen("%0")).trim(), "$");
  assert.match((await relay(terminal, ["log", id])).stdout, /AI RESPONSE[^]*touch ran\n$/);
});

testOnBoth("list gives each agent's state, and no program that only mentions one", async (terminal) => {
  const modes = { claude: "ready", codex: "dialog", gemini: "busy" };
  const expected = [];
  for (const [name, mode] of Object.entries(modes)) {
    const { pane } = await startAgent(terminal, name, { mode });
    expected.push([pane, name, terminal.home, mode === "dialog" ? "asking" : mode]);
  }
  terminal.write("codex-notes.md", "notes");
  await terminal.shows(await terminal.open("printf '\\033]2;codex\\007'; exec tail -f codex-notes.md"), "notes");
  const listed = await relayJson(terminal, "list");
  assert.deepEqual(listed.map(({ pane, name, directory, state }) => [pane, name, directory, state]), expected);
});

testOnBoth("the nearest agent gets the message, and a tie is refused or put to the user", async (terminal) => {
  const [far, other] = [await startAgent(terminal, "codex"), await startAgent(terminal, "codex")];
  const tie = await relay(terminal, ["send", "--to", "codex", "x"]);
  assert.equal(tie.code, 1);
  assert.match(tie.stderr, new RegExp(`several agents[^]*${far.pane} +codex[^]*${other.pane} +codex`));

  await terminal.tmux(
    "send-keys",
    "-t",
    "%0",
    `PATH=${toolsBin()} claude-wez relay send picked`,
    "Enter",
  );
  await terminal.shows("%0", "Send to (1-2):");
  await terminal.tmux("send-keys", "-t", "%0", "2", "Enter");
  await eventually(() => other.prompts().length > 0);

  const near = await startAgent(terminal, "codex", { pane: await terminal.tmux("splitw", "-dP", "-F#D", "-t%0") });
  assert.equal((await relay(terminal, ["send", "near"])).code, 0);
  await eventually(() => near.prompts().length > 0);
  assert.deepEqual([far, other, near].map((agent) => agent.prompts().map(bodyIn)), [[], ["picked"], ["near"]]);
});

testOnWezTerm("an agent that started just before WezTerm stalled counts in a tie", async (wez) => {
  const first = await startAgent(wez, "codex");
  const server = await serverOf(wez);
  await eventually(async () => (await relayJson(wez, "list")).length === 1);
  Deno.kill(server, "SIGSTOP");
  const second = scriptedAgent(wez, "codex");
  await wez.cli("spawn", "--cwd", wez.home, "--", ...second.command);
  await eventually(() => second.started());
  wez.server.kill("SIGSTOP");
  const sending = relay(wez, ["send", "--to", "codex", "x"]);
  // The stall has to outlast the time for which a view waits for a new list.
  await new Promise((resolve) => setTimeout(resolve, 4000));
  wez.server.kill("SIGCONT");
  assert.match((await sending).stderr, /several agents/);
  assert.deepEqual([first.prompts(), second.prompts()], [[], []]);
}, { needs: [TEST_ALL] });

testOnBoth("a tie is put to the user in fzf where there is one, and Escape chooses nobody", async (terminal) => {
  for (let i = 0; i < 2; i++) await startAgent(terminal, "codex");
  await terminal.tmux("send-keys", "-t", "%0", "claude-wez relay send fuzzy", "Enter");
  await terminal.shows("%0", "2/2");
  await terminal.tmux("send-keys", "-t", "%0", "Escape");
  await terminal.shows("%0", "no agent was chosen");
}, { needs: [TEST_ALL, "fzf"] });

testOnBoth("a long message goes by file, whole, and only its owner can read it", async (terminal) => {
  const codex = await startAgent(terminal, "codex");
  const body = "0123456789 日本語\r\n".repeat(50_000);
  assert.equal((await relay(terminal, ["send", "--file", terminal.write("big", body)])).code, 0);
  const path = await eventually(() => bodyIn(codex.prompts()[0]).split("\n").at(-1));
  assert.equal(Deno.readTextFileSync(path), body);
  assert.deepEqual([path, path.replace(/\/[^/]*$/, "")].map((each) => Deno.statSync(each).mode & 0o777), [
    0o600,
    0o700,
  ]);
});

testOnBoth("50 messages from 5 senders arrive whole, each once, each as one prompt", async (terminal) => {
  const codex = await startAgent(terminal, "codex");
  const bodies = Array.from({ length: 50 }, (_, i) => `message ${i}\n${"text ".repeat(i % 25)}\nend ${i}`);
  await Promise.all([0, 1, 2, 3, 4].map(async (sender) => {
    for (const input of bodies.slice(10 * sender, 10 * sender + 10)) {
      await terminal.ok(["claude-wez", "relay", "send", "--timeout", "110", "-"], { input });
    }
  }));
  await eventually(() => codex.prompts().length >= 50);
  assert.deepEqual(codex.prompts().map(bodyIn).sort(), bodies.sort());
}, { needs: TEST_ALL });

testOnWezTerm("the relay works in a WezTerm that the launcher has never run in", async (terminal) => {
  const codex = await startAgent(terminal, "codex", { mode: "answer" });
  Deno.removeSync(`${terminal.instance}/private/state.json`);
  const env = { XDG_STATE_HOME: `${terminal.home}/elsewhere` };
  assert.equal((await relay(terminal, ["send", "--wait", "hi"], { base: terminal.plain, env })).stdout, "the answer\n");
  assert.deepEqual(codex.prompts().map(bodyIn), ["hi"]);
}, { home: "it's my hôme", needs: TEST_ALL });

testOnWezTerm("a reply is never typed into a later WezTerm, whose panes are other panes", async (terminal) => {
  const [claude] = [await startAgent(terminal, "claude"), await startAgent(terminal, "codex")];
  const id = (await claude.relay(["send", "question"])).stdout.trim();
  await terminal.quit();
  await terminal.boot();
  await terminal.launch();
  const stranger = await startAgent(terminal, "claude");
  assert.equal(stranger.pane, claude.pane);
  assert.match((await relay(terminal, ["reply", id, "answer"])).stderr, /WezTerm at .* has ended.*relay log/);
  assert.deepEqual(stranger.prompts(), []);
  assert.deepEqual((await relayJson(terminal, "log", id)).map(({ status }) => status), ["delivered", "failed"]);
}, { needs: TEST_ALL });
