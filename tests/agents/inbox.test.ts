// The inbox, the titles that commands take, and jumping from one waiting agent to the next.
import { inboxOf, relay, relayJson, startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { bare } from "../support/mcp.ts";
import { TEST_ALL } from "../support/needs.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";
import { toolsBin } from "../support/tools.ts";

testOnBoth("the inbox lists who wants what in a narrow pane, goes there, and types into no agent", async (terminal) => {
  terminal.write("shop/.git/HEAD", "ref: refs/heads/refunds\r\n");
  const blog = await startAgent(terminal, "codex", { project: "blog" });
  const shop = await startAgent(terminal, "claude", { project: "shop/src", mode: "dialog" });
  const [{ since, ...first }, second] = await inboxOf(terminal);
  assert.deepEqual(first, {
    pane: shop.pane,
    title: "shop",
    kind: "claude",
    status: "asking",
    wants: "Do you want to proceed?",
    directory: `${terminal.home}/shop/src`,
    branch: "refunds",
    ...{ said: null, topic: null, muted: false },
  });
  assert.ok(Date.parse(since) <= Date.now());
  assert.deepEqual([second.title, second.status, second.wants, second.branch], ["blog", "idle", null, null]);

  const pane = await terminal.tmux("splitw", "-dhP", "-l40", "-F#D", "-t%0");
  await terminal.tmux("send-keys", "-t", pane, `${toolsBin()}/claude-wez relay list --watch; echo ended $?`, "Enter");
  const shows = (pattern) => eventually(async () => assert.match(await terminal.screen(pane), pattern) ?? true);
  await shows(/^>1 shop +asking +\d+s +refunds *\n +Do you want to proceed\? *\n 2 blog +idle[^]*2\. No/);
  await terminal.tmux("send-keys", "-t", pane, "Down");
  await shows(/>2 blog[^]*Ask me anything/);
  // The choice stays with the agent when the list changes under it.
  await terminal.tmux("kill-pane", "-t", shop.pane);
  await shows(/^>1 blog/);
  await terminal.tmux("send-keys", "-t", pane, "Enter", "q");
  await shows(/ended 0/);
  assert.equal(await terminal.format("wezterm:", "#{pane_id}"), blog.pane);
  assert.deepEqual([blog.prompts(), blog.accidents(), shop.accidents()], [[], [], []]);
});

testOnBoth("commands take a title, and the log shows it", async (terminal) => {
  const shop = await startAgent(terminal, "claude", { project: "shop" });
  const pane = await terminal.tmux("splitw", "-dP", "-F#D", "-t", shop.pane);
  const mate = await startAgent(terminal, "claude", { pane, args: ["--agent-name", "tester"] });
  await startAgent(terminal, "codex", { project: "blog" });
  const gemini = await startAgent(terminal, "gemini", { project: "blog" });
  const titles = (await relayJson(terminal, "list")).map(({ title }) => title);
  assert.deepEqual(titles, ["shop", "shop/tester", "blog", "blog:gemini"]);

  await terminal.ok(["claude-wez", "relay", "send", "--to", "shop,shop/tester,blog:gemini", "hello"]);
  await eventually(() => [shop, mate, gemini].every((agent) => agent.prompts().length === 1));
  assert.match(await terminal.ok(["claude-wez", "relay", "log"]), /request +user %0 +shop\/tester %2 +delivered/);
  assert.match(await terminal.ok(["claude-wez", "inbox"]), /^PANE +TITLE +STATUS[^]*\n%2 +shop\/tester +idle/);
}, { needs: TEST_ALL });

testOnWezTerm("jump visits the asking and then the finished, and --back returns", async (wez) => {
  const jump = (...args) => wez.ok(["claude-wez", "relay", "jump", ...args], { base: bare(wez) });
  assert.match((await relay(wez, ["jump", "--back"])).stderr, /there is no jump to go back from/);
  await startAgent(wez, "gemini");
  const finished = await startAgent(wez, "codex", { mode: "busy" });
  await eventually(async () => (await wez.rows())[2].tab_title.startsWith("…"));
  await finished.become("ready");
  const asking = await startAgent(wez, "claude", { mode: "dialog" });
  await eventually(async () => String((await inboxOf(wez)).map(({ status }) => status)) === "asking,finished,idle");

  const first = await wez.ok(["claude-wez", "relay", "jump"]);
  assert.deepEqual([first, await jump(), await jump()], [asking.pane, finished.pane, asking.pane]);
  assert.deepEqual([await jump("--back"), await wez.format("wezterm:", "#{pane_id}")], ["%0", "%0"]);
  assert.equal(await jump("--back"), asking.pane);
}, { needs: TEST_ALL });
