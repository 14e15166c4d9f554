// Marks on tabs, user variables and notifications, for agents that the user starts by hand.
import { stat } from "../../lib/os/paths.ts";
import { quote } from "../../lib/os/quote.ts";
import { resumeOutput } from "../../lib/os/tty.ts";
import { relay, scriptedAgent, startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { serverOf } from "../support/server.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const CONFIG = ".config/claude-wez/config.toml";
/** What ends a mark. The titles below have a | in its place. */
const END = "\u2004";

/** Logs each change of the state variable, as the GUI's Lua sees it. */
const LOG_VARIABLES = `
wezterm.on('user-var-changed', function(window, pane, name, value)
  if name ~= 'claude_wez_state' then return end
  local file = io.open(wezterm.home_dir .. '/states', 'a')
  file:write(pane:get_user_vars().claude_wez_name, '=', value, '\\n')
  file:close()
end)`;

/** Tabs are counted from 0, and each has one pane. */
function tabShows(wez, tab, wanted) {
  return eventually(async () => {
    const title = (await wez.rows())[tab].tab_title.replace(END, "|");
    return assert.equal(title, wanted) ?? true;
  }, `tab ${tab} shows ${wanted}`);
}

/** The instance has a file named agents for as long as it has any. */
async function watchingEnds(wez) {
  await eventually(() => !stat(`${wez.instance}/agents`), "the server stops watching the agents");
}

testOnWezTerm("a tab is marked while its agent asks, works or has finished, and keeps its own title", async (wez) => {
  // Nothing but WezTerm itself opens this agent's tab.
  const agent = scriptedAgent(wez, "claude", "dialog");
  await wez.cli("spawn", "--", "/bin/sh", "-c", `printf '\\033]2;✳ Fix it\\007'; ${quote(...agent.command)}; exec cat`);
  await tabShows(wez, 1, "🔔 claude · Fix it|");
  assert.doesNotMatch(await wez.format("%1", "#W"), /🔔|Fix/);
  assert.equal(await wez.format("%1", "#{automatic-rename}"), "1");

  await agent.become("busy");
  await tabShows(wez, 1, "… Fix it|");
  await wez.cli("set-tab-title", "--tab-id", 1, "by hand");
  await tabShows(wez, 1, "…|by hand");
  assert.equal(await wez.format("%1", "#W"), "by hand");

  await relay(wez, ["name", "%1", "reviewer"]);
  await agent.become("ready");
  await tabShows(wez, 1, "✅ reviewer ·|by hand");
  await wez.tmux("rename-window", "-t", "%1", "🔔 mine");
  await tabShows(wez, 1, "✅ reviewer ·|🔔 mine");
  assert.equal(await wez.format("%1", "#W"), "🔔 mine");

  await wez.tmux("send-keys", "-t", "%1", "C-d");
  await tabShows(wez, 1, "🔔 mine");
  await tabShows(wez, 0, "");
  await watchingEnds(wez);
});

testOnWezTerm("a change of config.toml takes effect at once, and a bad agents.toml stops nothing", async (wez) => {
  wez.write(".config/claude-wez/agents.toml", "[[agent");
  const agent = await startAgent(wez, "codex", { mode: "dialog" });
  await wez.tmux("rename-window", "-t", agent.pane, "work");
  await tabShows(wez, 1, "🔔 codex ·|work");
  wez.write(CONFIG, "\ufeff[marks]\r\nasking = false\r\n");
  await tabShows(wez, 1, "work");
  await agent.become("busy");
  await tabShows(wez, 1, "…|work");

  wez.write(CONFIG, "[marks]\nenabled = false\n");
  await tabShows(wez, 1, "work");
  wez.write(CONFIG, '[marks]\nworking = "no"\n');
  await tabShows(wez, 1, "…|work");
  assert.match((await wez.run(["claude-wez", "checkup"])).stdout, /marks.working = "no" is ignored; it must be true/);
}, { needs: TEST_ALL });

testOnWezTerm("a server that is killed leaves no stale mark", async (wez) => {
  const agent = await startAgent(wez, "codex", { mode: "dialog" });
  await wez.tmux("rename-window", "-t", agent.pane, "work");
  await tabShows(wez, 1, "🔔 codex ·|work");
  Deno.kill(await serverOf(wez), "SIGKILL");
  await agent.become("busy");
  await tabShows(wez, 1, "…|work");

  // The next server finds no agent, and still has a mark to take off.
  Deno.kill(await serverOf(wez), "SIGKILL");
  Deno.kill(agent.started().pid, "SIGKILL");
  await tabShows(wez, 1, "…|work");
  assert.equal(await wez.format(agent.pane, "#W"), "work");
  await tabShows(wez, 1, "work");
}, { needs: TEST_ALL });

testOnWezTerm("a name stays text, and a pane that Ctrl-S has stopped holds nothing up", async (wez) => {
  const stopped = scriptedAgent(wez, "claude", "dialog");
  const tty = await wez.format(await wez.open(...stopped.command), "#{pane_tty}");
  await stopped.become("dialog");
  // The agent has turned off the tty's handling of Ctrl-S.
  await wez.ok(["/bin/sh", "-c", `stty ixon <${tty}`]);
  await wez.tmux("send-keys", "-t", "%1", "C-s");
  await wez.tmux("rename-window", "-t", "%1", "one");
  await relay(wez, ["name", "%1", "held"]);

  const odd = scriptedAgent(wez, "claude", "dialog");
  const pane = await wez.open(...odd.command, "--agent-name", `\x07\x1b]2;x\x07;#{pid}${END}\u202ey`);
  await wez.tmux("rename-window", "-t", pane, "two");
  await tabShows(wez, 1, "🔔 held ·|one");
  await tabShows(wez, 2, "🔔 ␇␛]2;x␇;#{pid} y ·|two");
  assert.equal(await wez.format(pane, "#W"), "two");
  assert.notEqual(await wez.format(pane, "#{pane_title}"), "x");
  assert.doesNotMatch(await wez.screen(pane), /pid|needs you/);
  resumeOutput(tty);
}, { needs: TEST_ALL });

for (const [kind, domain] of [["the GUI", undefined], ["a GUI on a mux server", "unix"]]) {
  testOnWezTerm(`in ${kind}, a finished agent is marked until the user looks, and Lua has its state`, async (wez) => {
    const agent = await startAgent(wez, "codex", { mode: "busy" });
    await wez.tmux("rename-window", "-t", agent.pane, "work");
    await tabShows(wez, 1, "…|work");
    await wez.press("ctrl+shift+1");
    await agent.become("ready");
    await tabShows(wez, 1, "✅ codex ·|work");
    await eventually(async () => (await wez.guiRows()).at(-1).tab_title.startsWith("✅"), "the GUI has the mark");
    await wez.press("ctrl+shift+2");
    await tabShows(wez, 1, "work");

    await agent.become("busy");
    await tabShows(wez, 1, "…|work");
    await agent.become("ready");
    await tabShows(wez, 1, "work");
    await wez.press("ctrl+d");
    const states = ["working", "finished", "idle", "working", "idle"].map((state) => `codex=${state}\n`).join("");
    await eventually(() => assert.ok(wez.read("states").endsWith(`${states}=\n`), wez.read("states")) ?? true);
  }, { gui: true, cols: 80, rows: 24, domain, lua: LOG_VARIABLES });
}

testOnWezTerm("the desktop is told of an agent that lacks the focus, unless that agent tells it", async (wez) => {
  // WezTerm passes each notification on to whoever is connected to its socket.
  using socket = await Deno.connect({ transport: "unix", path: wez.guiSocket });
  let heard = "";
  const hearing = new WritableStream({ write: (text) => void (heard += text) });
  socket.readable.pipeThrough(new TextDecoderStream()).pipeTo(hearing).catch(() => {});
  const notices = () => heard.match(/[a-z；]+ (asks: Do you want|has finished)/g) ?? [];

  const focused = await startAgent(wez, "claude", { pane: "%0" });
  wez.write(".config/claude-wez/agents.toml", '[[agent]]\nname = "codex"\nnotifies = true\n');
  const codex = await startAgent(wez, "codex");
  const other = await startAgent(wez, "claude", { args: ["--agent-name", "a;b"] });
  await wez.press("ctrl+shift+1");
  for (const agent of [focused, codex, other]) await agent.become("dialog");
  await eventually(async () => (await wez.rows()).every((row) => row.tab_title.startsWith("🔔")));
  await other.become("busy");
  await eventually(async () => (await wez.rows())[2].tab_title.startsWith("…"));
  await other.become("ready");
  await eventually(() => notices().length >= 2);
  assert.deepEqual(notices(), ["a；b asks: Do you want", "a；b has finished"]);
}, { gui: true, cols: 80, rows: 24 });
