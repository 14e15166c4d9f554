// Consulting an agent that keeps a transcript, and so never has to run `relay reply`.
import { namesIn } from "../../lib/os/paths.ts";
import { bodyIn, inboxOf, relay, startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";

/** A Claude Code whose turns the test writes. */
async function startWithTranscript(terminal, project) {
  const agent = await startAgent(terminal, "claude", { project });
  const sessionId = crypto.randomUUID();
  const path = terminal.write(`.claude/projects/${project}/${sessionId}.jsonl`, "");
  terminal.write(`.claude/sessions/${agent.started().pid}.json`, JSON.stringify({ status: "idle", sessionId }));
  const write = (type, message) =>
    Deno.writeTextFileSync(path, `${JSON.stringify({ type, message, timestamp: new Date() })}\n`, { append: true });
  agent.hasTurn = (prompt, text) => {
    write("user", { content: prompt });
    write("assistant", { id: crypto.randomUUID(), content: [{ type: "text", text }], stop_reason: "end_turn" });
  };
  return agent;
}

testOnBoth("the answer to the request is the reply, and not that to an earlier or a later prompt", async (terminal) => {
  const shop = await startWithTranscript(terminal, "shop");
  const sending = relay(terminal, ["send", "--to", "shop", "--wait", "--json", "Why?"]);
  const [request] = await eventually(() => shop.prompts().length > 0 && shop.prompts());
  const long = "word ".repeat(1000);
  for (const [prompt, text] of [["earlier", "Too early."], [request, "Because."], ["later", long]]) {
    shop.hasTurn(prompt, text);
  }
  const [{ title, reply, error }] = JSON.parse((await sending).stdout);
  assert.deepEqual([title, reply, error], ["shop", "Because.", null]);
  const [{ said, topic }] = await inboxOf(terminal);
  assert.deepEqual([said, topic], [long.slice(0, 2000), "later"]);
  assert.deepEqual(await relay(terminal, ["read", "shop"]), { code: 0, stdout: `${long}\n`, stderr: "" });
});

testOnWezTerm("replies wait for an asker that is in a dialog, and come once and in order", async (wez) => {
  const asker = await startAgent(wez, "codex");
  const shop = await startWithTranscript(wez, "shop");
  const ids = [];
  for (const text of ["First?", "Second?"]) ids.push((await asker.relay(["send", "--to", "shop", text])).stdout.trim());
  await asker.become("dialog");
  assert.match((await relay(wez, ["reply", ids[0], "One."])).stdout, /^Queued for codex/);
  for (const prompt of shop.prompts()) shop.hasTurn(prompt, "Two.");
  await eventually(async () => (await relay(wez, ["log", ids[1]])).stdout.includes("Two."));
  await asker.become("ready");
  await eventually(() => asker.prompts().length >= 2 && namesIn(`${wez.instance}/outbox`).length === 0);
  assert.deepEqual([asker.prompts().map(bodyIn), asker.accidents()], [["One.", "Two."], []]);
});

testOnBoth("a plain message has no envelope, and is the user's alone to send", async (terminal) => {
  const [claude, codex] = [await startAgent(terminal, "claude"), await startAgent(terminal, "codex")];
  assert.match((await codex.relay(["send", "--plain", "yes"])).stderr, /an agent can't send a plain message/);
  assert.match((await relay(terminal, ["send", "--plain", "--to", "claude", "!ls"])).stderr, /can't start with !/);
  await terminal.ok(["claude-wez", "relay", "send", "--plain", "--to", "claude,codex", "read @file"]);
  await eventually(() => claude.prompts().length + codex.prompts().length === 2);
  assert.deepEqual([claude.prompts(), codex.prompts()], [["read @file "], ["read @file "]]);
  const { stdout, stderr } = await relay(terminal, ["read", "codex"]);
  assert.deepEqual([stdout.includes("read @file"), /this is its screen/.test(stderr)], [true, true]);
}, { needs: TEST_ALL });
