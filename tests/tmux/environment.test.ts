// The environment that a new pane gets.
import { findProcess, ProcessTable } from "../../lib/os/processes.ts";
import { assert, eventually } from "../support/assert.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { toolsBin } from "../support/tools.ts";

testOnWezTerm("tmux typed in a new pane is ours, although a login profile would reset PATH", async (wez) => {
  wez.write(".bashrc", "");
  wez.write(".bash_profile", "PATH=/usr/bin:/bin");
  const pane = await wez.open();
  await wez.tmux("send-keys", "-t", pane, "tmux -V", "Enter");
  await wez.shows(pane, "tmux 3.5a (wezterm-shim)");
});

testOnWezTerm("a pane gets its creator's whole environment, whatever the names and the bytes", async (wez) => {
  const script = `greet() { echo hello; }; export -f greet
    env a.b=dotted base=kept BYTES=$'\\xff' LINES_=$'one\\ntwo' tmux split-window -d bash -c '{ greet; env; } >env; exec cat'`;
  await wez.ok(["bash", "-c", script]);
  for (const round of ["opened", "respawned"]) {
    await eventually(() => wez.read("env").includes("TMUX_PANE=%1"), round);
    const lines = wez.read("env").split("\n");
    const missing = ["hello", "a.b=dotted", "base=kept", "BYTES=\ufffd", "LINES_=one", "two"].filter((line) =>
      !lines.includes(line)
    );
    assert.deepEqual(missing, [], round);
    assert.deepEqual(lines.filter((line) => /^(cw_|CLAUDE_WEZ_JOB|DENO_NODE)|node_compat_bin/.test(line)), []);
    wez.write("env", "");
    await wez.tmux("respawn-pane", "-k", "-t", "%1");
  }
});

testOnWezTerm("a pane leaves the user's shell history alone", async (wez) => {
  const history = "echo old\n".repeat(2000);
  wez.write(".bash_history", history);
  await wez.tmux("split-window", "-d", "true", ";", "set", "-p", "-t", "%1", "remain-on-exit", "on");
  await eventually(async () => await wez.format("%1", "#{pane_dead}") === "1");
  // A shell writes its history as it ends.
  const keeper = new ProcessTable().first(await wez.format("%1", "#{pane_tty}")).pid;
  await wez.tmux("kill-pane", "-t", "%1");
  await eventually(() => !findProcess(keeper), "the pane's keeper ends");
  assert.equal(wez.read(".bash_history"), history);
});

testOnWezTerm("a caller with no PATH gets a pane with the usual one", async (wez) => {
  await wez.ok([`${wez.instance}/bin/tmux`, "new-window", "-d", 'ls / >/dev/null && echo "$PATH" >path'], {
    env: { PATH: undefined, WEZTERM_EXECUTABLE_DIR: toolsBin() },
  });
  await eventually(() => wez.read("path") === `${wez.instance}/bin:/usr/local/bin:/usr/bin:/bin\n`);
});

testOnWezTerm("a HOME with spaces, quotes, commas and accents works", async (wez) => {
  const pane = await wez.open("tmux display -p 'in #D'; exec cat");
  await wez.shows(pane, "in %1");
  await wez.tmux("respawn-pane", "-k", "-t", pane, "pwd; read line");
  await wez.shows(pane, wez.home);
  await wez.tmux("send-keys", "-t", pane, "Enter");
  await eventually(async () => (await wez.rows()).length === 1);
}, { home: `it's "my" hôme, $HOME` });
