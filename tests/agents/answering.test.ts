// Acting on agents from the inbox.
import { inboxOf, recordEvents, startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { serverOf } from "../support/server.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";
import { toolsBin } from "../support/tools.ts";

async function openInbox(terminal, first) {
  const pane = await terminal.open(`${toolsBin()}/claude-wez`, "inbox");
  const shows = (pattern) => eventually(async () => assert.match(await terminal.screen(pane), pattern) ?? true);
  await shows(first);
  const press = (...keys) => terminal.tmux("send-keys", "-t", pane, ...keys);
  /** Keys that come too early are dropped, so these are pressed until they count. */
  const pressUntil = async (keys, check) => {
    while (!await eventually(check, "the keys count", 600).catch(() => false)) await press(...keys);
  };
  const isShown = (text) => async () => (await terminal.screen(pane)).includes(text);
  return { pane, shows, press, pressUntil, isShown };
}

testOnBoth("a key answers only the dialog that was shown, and the choice then moves on", async (terminal) => {
  const shop = await startAgent(terminal, "claude", { project: "shop", mode: "dialogs" });
  const blog = await startAgent(terminal, "codex", { project: "blog", mode: "dialog" });
  const { press, pressUntil, shows, isShown } = await openInbox(terminal, />1 shop +asking[^]* blog +asking/);
  await press("a", "Enter");
  await shows(/Typing to shop[^]*Step 1/);
  assert.deepEqual(shop.accidents(), []);
  await pressUntil(["1", "1", "Enter", "Enter"], () => shop.accidents().length > 0);
  await shows(/>\d blog[^]*\? keys/);

  await pressUntil(["a"], isShown("Typing to blog"));
  await blog.become("ready");
  await shows(/blog has moved on/);
  assert.deepEqual([shop.accidents(), blog.accidents(), blog.prompts()], [[{ answered: "1" }], [], []]);
  assert.equal(await terminal.format("wezterm:", "#{pane_id}"), "%0");
});

testOnBoth("keys and a paste make one prompt, and Ctrl-] returns with none lost", async (terminal) => {
  const shop = await startAgent(terminal, "claude", { project: "shop" });
  const { pane, press, shows } = await openInbox(terminal, />1 shop +idle/);
  await press("a", "quit dé", "C-]");
  await shows(/quit dé[^]*\? keys/);
  await press("a");
  await terminal.tmux("set-buffer", "\nq", ";", "paste-buffer", "-p", "-t", pane);
  await press("!", "Enter", "Enter", "q");
  await eventually(() => shop.prompts().length > 0);
  await shows(/\? keys/);
  assert.deepEqual([shop.prompts(), shop.accidents()], [["quit dé\nq!"], []]);
  assert.equal(await terminal.format(pane, "#{pane_title}"), "inbox");
}, { needs: TEST_ALL });

testOnWezTerm("d and m take a mark away everywhere, and the inbox outlives a killed server", async (wez) => {
  const events = recordEvents(wez);
  const hasMark = (mark) =>
    eventually(async () => (await wez.rows())[1].tab_title.split(" ")[0] === mark, `${mark} shows`);
  const shop = await startAgent(wez, "codex", { project: "shop", mode: "busy" });
  const { press, shows } = await openInbox(wez, />1 shop +working/);
  await shop.become("ready");
  await hasMark("✅");
  await press("d");
  await hasMark("");
  await press("m");
  await shows(/idle.*\[muted\]/);
  await eventually(() =>
    wez.run(["grep", "-q", '"isMuted":true', `${wez.instance}/agents`]).then(({ code }) => code === 0)
  );

  Deno.kill(await serverOf(wez), "SIGKILL");
  await shop.become("dialog");
  await shows(/asking.*\[muted\]/);
  assert.deepEqual([(await inboxOf(wez))[0].muted, (await wez.rows())[1].tab_title], [true, ""]);
  await press("m");
  await hasMark("🔔");
  assert.deepEqual(events(), ["shop finished null"]);
}, { needs: TEST_ALL });
