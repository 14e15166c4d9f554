// A GUI that is attached to a mux server, as the stand-in plays it. Moving a pane would corrupt the real one's view.
import { assert } from "../support/assert.ts";
import { startServer } from "../support/mcp.ts";
import { geometry, openPanes } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const ATTACHED = { gui: "stand-in", domain: "unix", cols: 120, rows: 30 };

testOnWezTerm("with a GUI attached, layouts are made without a move, and a move is refused", async (wez) => {
  wez.env.CLAUDE_WEZ_LOG = `${wez.home}/log`;
  await openPanes(wez, 2);
  await wez.tmux("new-window", "-d", "cat", ";", "select-layout", "tiled", ";", "split-window", "-dfh", "cat");
  const before = await geometry(wez);
  assert.equal(before.length, 4);
  for (const command of [["swap-pane", "-D"], ["break-pane"], ["join-pane", "-s", "%3"]]) {
    assert.match((await wez.tryTmux(...command)).stderr, /^can't move panes while a GUI is attached/);
  }
  assert.deepEqual(await geometry(wez), before);
  assert.match(wez.read("log"), /split-pane/);
  assert.doesNotMatch(wez.read("log"), /move-pane/);
}, ATTACHED);

testOnWezTerm("with a GUI attached, only a window that is selected or attached takes the keyboard", async (wez) => {
  const focused = async () => JSON.parse(await wez.cli("list-clients", "--format", "json"))[0].focused_pane_id;
  const attached = () => wez.tmux("list-sessions", "-F", "#S=#{session_attached}");
  await wez.tmux("new-window", "-d", "cat", ";", "new-session", "-d", "-s", "away", "cat");
  assert.deepEqual([await focused(), await attached()], [0, "away=0\nwezterm=1"]);
  await wez.tmux("select-window", "-t", "@1");
  assert.equal(await focused(), 1);
  await wez.tmux("attach-session", "-t", "away");
  assert.deepEqual([await focused(), await attached()], [2, "away=1\nwezterm=1"]);
}, ATTACHED);

testOnWezTerm("claude-wez tmux, started by an attached GUI, acts on the mux server's panes", async (wez) => {
  await wez.tmux("split-window", "cat", ";", "set-option", "-g", "@shared", "yes");
  const format = ["list-panes", "-a", "-F", "#{pane_id} #{pane_tty} #{@shared}"];
  const options = { base: wez.plain, env: { WEZTERM_UNIX_SOCKET: wez.guiSocket } };
  assert.equal(await wez.ok(["claude-wez", "tmux", ...format], options), await wez.tmux(...format));
}, ATTACHED);

testOnWezTerm("an MCP server that an attached GUI starts reaches the mux server's panes", async (wez) => {
  const { HOME, PATH, XDG_RUNTIME_DIR, DENO_DIR } = wez.plain;
  const env = { HOME, PATH, XDG_RUNTIME_DIR, DENO_DIR, WEZTERM_UNIX_SOCKET: wez.guiSocket };
  await using mcp = await startServer(wez, [], env);
  assert.equal((await mcp.run("%0", "echo $WEZTERM_PANE")).output, "0");
}, ATTACHED);
