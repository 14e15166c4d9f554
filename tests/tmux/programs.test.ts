// The programs in the panes that we open: their signals, their ends and their successors.
import { namesIn } from "../../lib/os/paths.ts";
import { findProcess } from "../../lib/os/processes.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";

const runs = (terminal, pane, name) =>
  eventually(async () => await terminal.format(pane, "#{pane_current_command}") === name);

testOnWezTerm(
  "remain-on-exit keeps a pane whose program ends during Ctrl-S, or while WezTerm is paused",
  async (wez) => {
    await wez.tmux("set", "-g", "remain-on-exit", "on");
    const program = "echo deaf; until [ -e go ]; do sleep 0.1; done; exit 3";
    const panes = [await wez.open(program), await wez.open(program)];
    await wez.shows(panes[0], "deaf");
    await wez.tmux("send-keys", "-t", panes[0], "C-s");
    wez.server.kill("SIGSTOP");
    wez.write("go", "");
    // A reader's first try has timed out by the time that this one has.
    await wez.run(["wezterm", "cli", "--no-auto-start", "list"], { timeout: 9000 });
    wez.server.kill("SIGCONT");
    for (const pane of panes) await wez.shows(pane, "Pane is dead (status 3");
  },
  { needs: TEST_ALL },
);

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
  const pane = await wez.open("cat");
  assert.notDeepEqual(namesIn(`${wez.instance}/panes`), []);
  await wez.tmux("send-keys", "-t", pane, "C-d");
  for (let i = 0; i < 5; i++) await wez.tmux("split-window", "-d", "true");
  await eventually(async () => (await wez.rows()).length === 1);
  await eventually(() => namesIn(`${wez.instance}/panes`).length === 0);
});

testOnWezTerm("one of the user's own panes is respawned in its place, with its id", async (wez) => {
  await wez.cli("split-pane", "--right", "--cells", 30);
  await wez.tmux("respawn-pane", "-k", "-t", "%1", "echo again; exec cat");
  await wez.shows("%1", "again");
  assert.equal(await wez.tmux("list-panes", "-F", "#D #{pane_width}x#{pane_height}"), "%0 169x50\n%1 30x50");
});
