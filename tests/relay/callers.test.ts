// An agent is never taken for another, or for the user, whatever pane its environment names.
import { quote } from "../../lib/os/quote.ts";
import { bodyIn, relay, relayJson, scriptedAgent, setCommand, startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";

/** Runs the relay as Codex's daemon does: on no terminal, in the thread's folder, with the first Codex's pane. */
function throughDaemon(terminal, first, project, args) {
  const cwd = `${terminal.home}/${project}`;
  terminal.write(`${project}/app-server`, `${quote("claude-wez", "relay", ...args)}; exit`);
  const env = { TMUX_PANE: first.pane, WEZTERM_PANE: first.pane.slice(1) };
  return terminal.run(["/bin/bash", "-c", "exec -a codex /bin/bash app-server"], { cwd, env });
}

testOnBoth("a Codex behind the shared daemon is found by its folder, or is said to be unknown", async (terminal) => {
  const shop = await startAgent(terminal, "codex", { project: "shop", mode: "busy" });
  const blog = await startAgent(terminal, "codex", { project: "blog", mode: "busy" });
  const claude = await startAgent(terminal, "claude");
  const ask = (project) => throughDaemon(terminal, shop, project, ["send", "--to", "claude", "why?"]);
  const lastHeader = (count) => eventually(() => claude.prompts()[count - 1]?.split("\n")[0]);

  await throughDaemon(terminal, shop, "blog", ["name", "writer"]);
  assert.deepEqual((await relayJson(terminal, "list")).map(({ title }) => title), ["shop", "writer", "claude"]);
  const id = (await ask("blog")).stdout.trim();
  for (const codex of [shop, blog]) await codex.become("ready");
  await relay(terminal, ["reply", id, "because"]);
  await eventually(() => blog.prompts().length > 0);
  assert.deepEqual([blog.prompts().map(bodyIn), shop.prompts()], [["because"], []]);

  await terminal.tmux("kill-pane", "-t", shop.pane);
  await blog.become("busy");
  await ask("blog");
  assert.match(await lastHeader(2), / from=codex pane=%2 /);
  assert.match((await ask("elsewhere")).stderr, /your pane is unknown/);
  assert.match(await lastHeader(3), / from=codex pane=none /);
  assert.match((await throughDaemon(terminal, shop, "elsewhere", ["name", "x"])).stderr, /your own pane is unknown/);
}, { needs: TEST_ALL });

testOnWezTerm("an environment alone doesn't make a caller another project's agent, or the user", async (wez) => {
  const shop = await startAgent(wez, "codex", { project: "shop" });
  const claude = await startAgent(wez, "claude", { project: "blog" });
  const cwd = `${wez.home}/blog`;
  assert.match((await shop.relay(["name", "writer"], { cwd })).stderr, /your own pane is unknown/);
  await relay(wez, ["send", "--to", "claude", "why?"], { cwd, env: { TMUX_PANE: "%99", WEZTERM_PANE: "99" } });
  assert.match(await eventually(() => claude.prompts()[0]), / from=unknown pane=none /);
}, { needs: TEST_ALL });

testOnWezTerm("a reply is not typed to another project's agent that has taken the asker's pane", async (wez) => {
  const shop = await startAgent(wez, "codex", { project: "shop" });
  await startAgent(wez, "claude");
  const id = (await shop.relay(["send", "--to", "claude", "why?"], { cwd: `${wez.home}/shop` })).stdout.trim();
  await wez.tmux("send-keys", "-t", shop.pane, "C-d");
  await eventually(async () => (await wez.screen(shop.pane)).trim() === "$");
  const blog = await startAgent(wez, "codex", { project: "blog", pane: shop.pane });
  assert.match((await relay(wez, ["reply", id, "because"])).stderr, /is not the one that asked/);
  assert.deepEqual(blog.prompts(), []);
});

testOnBoth("of two starts with one name, one fails", async (terminal) => {
  setCommand(terminal, "codex", scriptedAgent(terminal, "codex").command);
  const starts = ["reviewer", "Reviewer"].map((name) => relay(terminal, ["start", "codex", "--name", name]));
  assert.deepEqual((await Promise.all(starts)).map(({ code }) => code).sort(), [0, 1]);
  assert.equal((await terminal.paneIds()).length, 2);
}, { needs: TEST_ALL });
