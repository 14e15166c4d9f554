// Programs in the panes that we open, and the text that is sent to them.
import { namesIn } from "../lib/os/paths.ts";
import { findProcess } from "../lib/os/processes.ts";
import { assert, eventually } from "./support/assert.ts";
import { testOnBoth, testOnWezTerm } from "./support/terminal.ts";

const runs = (terminal, pane, name) =>
  eventually(async () => await terminal.format(pane, "#{pane_current_command}") === name);

testOnBoth("Ctrl-C, Ctrl-Z and fg work in a pane's shell", async (terminal) => {
  const pane = await terminal.open();
  const press = (...keys) => terminal.tmux("send-keys", "-t", pane, ...keys);
  await press("sleep 100", "Enter");
  await runs(terminal, pane, "sleep");
  await press("C-z");
  await terminal.shows(pane, "Stopped");
  await press("fg", "Enter");
  await runs(terminal, pane, "sleep");
  await press("C-c");
  await runs(terminal, pane, "bash");
  await press("echo status $?", "Enter");
  await terminal.shows(pane, "status 130");
});

testOnBoth("a pane's own program is continued after Ctrl-Z, and dies of Ctrl-C", async (terminal) => {
  await terminal.tmux("set", "-g", "remain-on-exit", "on");
  const pane = await terminal.open("tee", "typed");
  await runs(terminal, pane, "tee");
  for (const [i, word] of ["one", "two"].entries()) {
    await terminal.tmux("send-keys", "-t", pane, "C-z", ";", "send-keys", "-t", pane, word, "Enter");
    await eventually(() => terminal.read("typed").split("\n")[i] === word);
  }
  assert.doesNotMatch(await terminal.screen(pane), /Stopped/);
  await terminal.tmux("send-keys", "-t", pane, "C-c");
  await eventually(async () =>
    await terminal.format(pane, "#{pane_dead} #{pane_dead_signal}/#{pane_dead_status}") === "1 2/"
  );
  const exited = await terminal.open("exit 130");
  await eventually(async () =>
    await terminal.format(exited, "#{pane_dead} #{pane_dead_signal}/#{pane_dead_status}") === "1 /130"
  );
});

testOnBoth("a pane can respawn itself, and a closed pane's program ends", async (terminal) => {
  const pane = await terminal.open(`tmux respawn-pane -k -t "$TMUX_PANE" 'echo reborn; exec cat'; exec cat`);
  await terminal.shows(pane, "reborn");
  const pid = Number(await terminal.format(pane, "#{pane_pid}"));
  await terminal.tmux("kill-pane", "-t", pane);
  await eventually(() => !findProcess(pid));
});

testOnBoth("a program's children end with it, unless they ignore hang-ups or are run-shell's", async (terminal) => {
  const script = terminal.write(
    "parent.sh",
    `sleep 100 & plain=$!
    trap '' HUP; sleep 100 & deaf=$!; trap - HUP
    tmux run-shell -b "echo \\$\\$ >$1.job; exec sleep 100"
    echo $plain $deaf >$1
    read line`,
  );
  const endings = [["kill-pane"], ["respawn-pane", "-k", "cat"], ["send-keys", "Enter"]];
  for (const [command, ...args] of endings) {
    const name = `${terminal.home}/${command}`;
    const pane = await terminal.open("sh", script, name);
    const pidsIn = (file) => eventually(() => terminal.read(file).match(/\d+/g)?.map(Number));
    const [plain, ...survivors] = [...await pidsIn(command), ...await pidsIn(`${command}.job`)];
    await terminal.tmux(command, "-t", pane, ...args);
    await eventually(() => !findProcess(plain), `the child ends after ${command}`);
    const alive = survivors.filter((pid) => findProcess(pid));
    for (const pid of alive) Deno.kill(pid, "SIGKILL");
    assert.deepEqual(alive, survivors, command);
  }
});

testOnWezTerm("a pane whose program has ended leaves no files", async (wez) => {
  for (let i = 0; i < 5; i++) await wez.tmux("split-window", "-d", "true");
  await eventually(async () => (await wez.rows()).length === 1);
  await eventually(() => namesIn(`${wez.instance}/panes`).length === 0);
});

testOnBoth("a CR at the end of an argument is typed", async (terminal) => {
  await terminal.tmux("send-keys", "-t", "%0", "-l", "echo $((6 * 7))\r");
  await terminal.shows("%0", "42");
});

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
  await wez.tmux("kill-pane", "-t", "%1");
  assert.equal(wez.read(".bash_history"), history);
});

testOnWezTerm("one of the user's own panes is respawned in its place, with its id", async (wez) => {
  await wez.cli("split-pane", "--right", "--cells", 30);
  await wez.tmux("respawn-pane", "-k", "-t", "%1", "echo again; exec cat");
  await wez.shows("%1", "again");
  assert.equal(await wez.tmux("list-panes", "-F", "#D #{pane_width}x#{pane_height}"), "%0 169x50\n%1 30x50");
});

testOnWezTerm(
  "text for a pane that isn't reading fails, however it is divided, and WezTerm still answers",
  async (wez) => {
    const pane = await wez.open("stty raw -echo; echo deaf; exec sleep 600");
    await wez.shows(pane, "deaf");
    const results = await Promise.all(
      [1, 2, 3, 4].map(() => wez.tryTmux("send-keys", "-t", pane, "-l", "x".repeat(6000))),
    );
    assert.equal(results.filter(({ code }) => code === 0).length, 1);
    assert.match(
      results.find(({ code }) => code !== 0).stderr,
      /^pane %1 is not reading its input: \d+ of 6000 bytes were delivered/,
    );
    assert.equal((await wez.rows()).length, 2);
  },
);

testOnWezTerm("1 MB reaches a pane that is reading, whole and in order", async (wez) => {
  const pane = await wez.open("stty raw -echo; echo ready; exec cat >got");
  await wez.shows(pane, "ready");
  const input = Array.from({ length: 100_000 }, (_, i) => `${i} 日本`).join("");
  await wez.ok(["tmux", "load-buffer", "-", ";", "paste-buffer", "-t", pane], { input });
  await eventually(() => wez.read("got") === input);
});

testOnWezTerm("a popup blocks, gives its command's status, and gives the room back", async (wez) => {
  const popup = wez.tryTmux("display-popup", "-E", "read line; exit $line");
  await eventually(async () => (await wez.paneIds()).length === 2);
  await wez.tmux("send-keys", "-t", "%1", "7", "Enter");
  assert.equal((await popup).code, 7);
  assert.equal(await wez.tmux("list-panes", "-F", "#D #{pane_height}"), "%0 50");
});
