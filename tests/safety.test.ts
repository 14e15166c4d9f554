// Nothing freezes WezTerm, reaches the wrong pane or program, holds up other callers, loses a pane or leaks a secret.
import { Transaction } from "../lib/mux/transaction.ts";
import { assert, eventually } from "./support/assert.ts";
import { sabotage } from "./support/sabotage.ts";
import { geometry, openPanes } from "./support/team.ts";
import { testOnBoth, testOnWezTerm } from "./support/terminal.ts";
import { ROOT, toolsBin } from "./support/tools.ts";

const paste = (wez, pane, input) =>
  wez.ok(["wezterm", "cli", "--no-auto-start", "send-text", "--pane-id", `${pane}`], { input });
const LINES = "echo line >>ran\n".repeat(5000);

async function openDeaf(wez, first = "true") {
  const pane = await wez.open(`${first}; echo deaf; exec sleep 600`);
  await wez.shows(pane, "deaf");
  return pane;
}

for (const [mode, first] of [["raw", "stty raw -echo"], ["line", "stty -echo"]]) {
  testOnWezTerm(`keys for a ${mode} tty that the user's paste has filled don't freeze WezTerm`, async (wez) => {
    const pane = await openDeaf(wez, first);
    await paste(wez, 1, LINES);
    await wez.tmux("send-keys", "-t", pane, "x", ";", "set-buffer", "text", ";", "paste-buffer", "-t", pane);
    await wez.tmux("paste-buffer", "-p", "-t", pane);
    assert.equal((await wez.rows()).length, 2);
  });
}

testOnWezTerm("keys for a tty that is full of the terminal's answers don't freeze WezTerm", async (wez) => {
  const pane = await openDeaf(wez, "stty -icanon -echo; for i in $(seq 4000); do printf '\\033[c'; done");
  await wez.tmux("send-keys", "-t", pane, "x");
  assert.equal((await wez.rows()).length, 2);
});

testOnWezTerm("Ctrl-C reaches a program whose tty is full", async (wez) => {
  const pane = await openDeaf(wez, "stty -echo");
  await paste(wez, 1, LINES);
  await wez.tmux("set", "-p", "-t", pane, "remain-on-exit", "on", ";", "send-keys", "-t", pane, "C-c");
  await eventually(async () => await wez.format(pane, "#{pane_dead_signal}") === "2");
});

testOnWezTerm("what is typed ahead of a program arrives whole and in order", async (wez) => {
  const pane = await wez.open("stty raw -echo; echo ready; until [ -e go ]; do sleep 0.1; done; exec cat >got");
  await wez.shows(pane, "ready");
  const parts = ["first", String.fromCharCode(...Array(127).keys()).slice(1) + "\x7f", "日本".repeat(300)];
  for (const part of parts) await wez.tmux("send-keys", "-t", pane, "-l", "--", part);
  wez.write("go", "");
  await eventually(() => wez.read("got") === parts.join(""));
});

testOnWezTerm("as on macOS, a long line waits for the shell's prompt, and is refused if none comes", async (wez) => {
  // The server keeps the system that it started with.
  const env = { CLAUDE_WEZ_SYSTEM: "macos", CLAUDE_WEZ_DIRECT: "1" };
  const long = "x".repeat(5000);
  const slow = await wez.open("sleep 2; exec bash");
  await wez.ok(["tmux", "send-keys", "-t", slow, `echo ${long} >long`, "Enter"], { env });
  await eventually(() => wez.read("long") === `${long}\n`);
  const { stderr } = await wez.run(["tmux", "send-keys", "-t", await openDeaf(wez), long, "Enter"], { env });
  assert.match(stderr, /takes lines of at most 1020 bytes at present, so nothing was typed/);
});

for (const end of ["is killed", "has exited"]) {
  testOnWezTerm(`a paste to a program that ${end} doesn't reach the next one`, async (wez) => {
    const pane = await wez.open(
      "echo deaf; until [ -e go ]; do sleep 0.1; done",
      ";",
      "set",
      "-g",
      "remain-on-exit",
      "on",
    );
    await wez.shows(pane, "deaf");
    await paste(wez, 1, LINES);
    if (end === "has exited") {
      wez.write("go", "");
      await eventually(async () => await wez.format(pane, "#{pane_dead}") === "1");
    }
    await wez.tmux("respawn-pane", "-k", "-t", pane, "bash", ";", "send-keys", "-t", pane, "echo own >>ran", "Enter");
    await eventually(() => wez.read("ran").includes("own"));
    assert.equal(wez.read("ran"), "own\n");
  });
}

testOnBoth("an option for a target that doesn't exist changes nothing", async (terminal) => {
  const answers = [];
  for (
    const words of ["set @a 1", "set -w @a 1", "set -p @a 1", "setw @a 1", "set status off", "setenv A 1", "show @a"]
  ) {
    const [name, ...rest] = words.split(" ");
    answers.push(
      (await terminal.tryTmux(name, "-t", "absent", ...rest)).stderr.match(/^no such (\w+): absent\n$/)?.[1],
    );
  }
  assert.deepEqual(answers, ["session", "window", "pane", "window", "session", "session", "session"]);
  assert.equal(await terminal.format("%0", "<#{@a}#{A}>"), "<>");
});

testOnWezTerm("a file's commands act on its target, and on nothing else once that has gone", async (wez) => {
  await openPanes(wez, 1);
  const file = wez.write("twice", "kill-pane\nkill-pane\n");
  assert.equal((await wez.tryTmux("source-file", "-t", "%9", file)).stderr, "can't find pane: %9\n");
  assert.equal((await wez.tryTmux("source-file", "-t", "%1", file)).stderr, "no current target\n");
  assert.deepEqual(await wez.paneIds(), ["%0"]);
});

testOnWezTerm("a command with no target acts on the pane that the user has just clicked", async (wez) => {
  await wez.tmux("split-window", "-d", "cat", ";", "set-buffer", "one\ntwo");
  await wez.cli("activate-pane", "--pane-id", 1);
  await wez.tmux("paste-buffer", "-s", " ");
  await wez.shows("%1", "one two");
  await wez.cli("activate-pane", "--pane-id", 0);
  await wez.tmux("set", "-p", "@here", "yes");
  assert.equal(await wez.tmux("list-panes", "-F", "#D #{@here}"), "%0 yes\n%1 ");
});

testOnWezTerm("a pane that Ctrl-S has stopped holds up nobody, and gets its title when it goes on", async (wez) => {
  const pane = await openDeaf(wez);
  await wez.tmux("send-keys", "-t", pane, "C-s");
  const waiting = wez.tryTmux("send-keys", "-R", "-t", pane);
  await wez.tmux("select-pane", "-t", pane, "-T", "later", ";", "select-pane", "-t", pane, "-P", "bg=red");
  assert.equal(await wez.format(pane, "#T"), "later");
  await waiting;
  await wez.tmux("send-keys", "-t", pane, "C-q");
  await eventually(async () => await wez.format(pane, "#T") && (await wez.rows())[1].title === "later");
});

testOnWezTerm("a slow capture, a reader that has stopped and a stubborn program hold up nobody", async (wez) => {
  const stubborn = await openDeaf(wez, "trap '' HUP");
  await wez.ok(["tmux", "load-buffer", "-"], { input: "x".repeat(1_000_000) });
  const hold = `echo 1 >${wez.home}/held; until [ -e ${wez.home}/free ]; do sleep 0.05; done`;
  const slow = [
    wez.run(["tmux", "capture-pane", "-p", "-S", "-"], sabotage(wez, "get-text", 1, hold)),
    wez.sh("tmux show-buffer | until [ -e free ]; do sleep 0.05; done"),
    wez.tryTmux("respawn-pane", "-k", "-t", stubborn, "cat"),
  ];
  await eventually(() => wez.read("held"));
  assert.match(await wez.ok(["tmux", "list-panes"], { env: { CLAUDE_WEZ_LOG: `${wez.home}/log` } }), /history 0\//);
  assert.doesNotMatch(wez.read("log"), /get-text/);
  wez.write("free", "");
  assert.deepEqual((await Promise.all(slow)).map(({ code }) => code), [0, 0, 0]);
});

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
);

for (const [how, words] of [["closes", ["kill-pane"]], ["is moved out", ["move-pane-to-new-tab"]]]) {
  testOnWezTerm(`when a pane ${how} while another is zoomed, the rest have their true sizes`, async (wez) => {
    await wez.tmux(
      "split-window",
      "-d",
      "-h",
      "cat",
      ";",
      "split-window",
      "-d",
      "-t",
      "%1",
      "cat",
      ";",
      "split-window",
      "-d",
      "cat",
    );
    await wez.cli("zoom-pane", "--pane-id", 2, "--zoom");
    await wez.cli(...words, "--pane-id", 3);
    assert.match(
      await wez.format("%2", "#{window_zoomed_flag} #{window_layout}"),
      /^1 ....,200x50,0,0\{100x50,0,0,0,99x50,101,0\[99x25,101,0,1,99x24,101,26,2\]\}$/,
    );
    await wez.tmux("split-window", "-d", "-t", "%0", "cat", ";", "swap-pane", "-s", "%0", "-t", "%2");
    assert.equal((await geometry(wez)).length, 4);
  });
}

testOnWezTerm("a call that fails brings back what it parked", async (wez) => {
  await openPanes(wez, 3);
  const refuse = `: >${wez.home}/count; exit 1`;
  const { stderr } = await wez.run(["tmux", "select-layout", "main-vertical"], sabotage(wez, "split-pane", 1, refuse));
  assert.match(stderr, /^wezterm split-pane failed/);
  assert.deepEqual((await wez.rows()).map((row) => row.workspace), Array(4).fill("default"));
});

testOnWezTerm(
  "an inherited value reaches neither the disk nor the log, and still works for other callers",
  async (wez) => {
    const secret = 'sk-"secret"-0123456789';
    const env = { KEY: secret, CLAUDECODE: "1", CLAUDE_WEZ_LOG: `${wez.home}/log` };
    const show = `env COPY='${secret}' sh -c 'echo "<$COPY|$KEY|$CLAUDECODE|$OTHER>"; exec cat'`;
    for (
      const words of [["split-window", "-d", show], ["setenv", "-g", "OTHER", secret], ["set", "@key", secret], [
        "set-buffer",
        `key ${secret}`,
      ], ["set", "-g", "default-command", show]]
    ) {
      await wez.ok(["tmux", ...words], { env });
    }
    await wez.shows("%1", `<${secret}|${secret}||>`);
    await wez.tmux("respawn-pane", "-k", "-t", "%1");
    await wez.shows("%1", `<${secret}|${secret}||${secret}>`);
    assert.equal(await wez.tmux("show", "-v", "@key", ";", "show-buffer"), `${secret}\nkey ${secret}`);
    assert.match(wez.read("log"), /"key \$\{KEY\}"/);
    assert.equal((await wez.run(["grep", "-rl", "-D", "skip", "0123456789", wez.scratch])).stdout, "");
  },
);

testOnWezTerm("a caller with no PATH gets a pane with the usual one", async (wez) => {
  await wez.ok([`${wez.instance}/bin/tmux`, "new-window", "-d", 'ls / >/dev/null && echo "$PATH" >path'], {
    env: { PATH: undefined, WEZTERM_EXECUTABLE_DIR: toolsBin() },
  });
  await eventually(() => wez.read("path") === `${wez.instance}/bin:/usr/local/bin:/usr/bin:/bin\n`);
});

testOnWezTerm("a huge name is kept, and a huge command or variable is refused by name", async (wez) => {
  const huge = "n".repeat(140_000);
  const source = (text) => wez.run(["tmux", "source-file", "-"], { input: text });
  assert.equal((await source(`rename-window ${huge}\nrename-session ${huge}\nselect-pane -T ${huge}`)).stderr, "");
  assert.equal(await wez.tmux("split-window", "-d", "-P", "-F", "#{n:window_name}", "cat"), "140000");
  assert.equal((await source(`split-window ${huge}`)).stderr, "command too long: the limit is 120 KB\n");
  assert.match((await source(`run-shell ${huge}`)).stderr, /^can't run .*Argument list too long\n$/);
  assert.match((await source(`setenv -g BIG ${huge}\nrespawn-pane -k -t %1`)).stderr, /^command too long/);
  assert.equal((await wez.rows()).length, 2);
});

testOnWezTerm("nothing that a transaction lent works afterwards", async (wez) => {
  const instance = { path: wez.instance, socket: wez.env.WEZTERM_UNIX_SOCKET };
  const access = { instance, client: { env: wez.env }, caller: {} };
  const [tx, session] = await Transaction.run(access, (tx) => [tx, tx.state.sessions[0]]);
  assert.throws(() => tx.state, /after its transaction had ended/);
  assert.throws(() => tx.save(), /after its transaction had ended/);
  assert.throws(() => session.name = "other", TypeError);
});

testOnWezTerm("a state that release b3ea895 wrote opens whole", async (wez) => {
  await wez.cli("split-pane", "--pane-id", 0, "--right", "--cells", 99);
  await wez.cli("set-tab-title", "--tab-id", 0, "notes");
  await wez.ok(["cp", "-R", `${ROOT}/tests/released/state/.`, wez.instance]);
  const format = "#S #W #D #{pane_width} #{@mark} #{COLOUR}";
  assert.equal(await wez.tmux("list-panes", "-F", format), "work notes %0 100  teal\nwork notes %1 99 kept teal");
  assert.equal(await wez.tmux("show-buffer", "-b", "saved"), "some text");
  await wez.tmux("respawn-pane", "-k", "-t", "%1");
  await wez.shows("%1", "from before");
});
