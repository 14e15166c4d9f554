// Hooks, pipes and control mode under faults. Their ordinary answers are in the transcripts.
import { assert, eventually } from "./support/assert.ts";
import { serverOf } from "./support/server.ts";
import { testOnWezTerm } from "./support/terminal.ts";

const numbers = (count, first = 1) => Array.from({ length: count }, (_, i) => `${first + i}`);
const linesOf = (wez, name) => wez.read(name).split(/\r?\n/).slice(0, -1);
const logged = (wez, name, line) => eventually(() => linesOf(wez, name).includes(line), `${name} has ${line}`);

/** Opens a pane that runs a script at each Enter, and pipes it to a command. */
async function piped(wez, script, command = "cat >>~/piped") {
  const pane = await wez.open(`stty -echo; echo ready; while read -r line; do ${script}; done`);
  await wez.shows(pane, "ready");
  await wez.tmux("pipe-pane", "-t", pane, command);
  return pane;
}

testOnWezTerm("a hook that never returns holds up no other", async (wez) => {
  await wez.tmux("set-hook", "-g", "window-renamed", 'run "while [ -d ~ ]; do sleep 1; done"');
  await wez.tmux("set-hook", "-g", "session-renamed", 'run "echo #S >>~/log"');
  for (const name of numbers(5)) await wez.tmux("rename-window", name, ";", "rename-session", `s${name}`);
  await eventually(() => linesOf(wez, "log").length === 5, "every rename is logged");
});

testOnWezTerm("a hook that fires itself through the shell stops after ten rounds", async (wez) => {
  await wez.tmux("set-hook", "-g", "after-set-buffer", 'run "echo >>~/after; tmux set-buffer x"');
  await wez.tmux("set-buffer", "x");
  assert.equal(linesOf(wez, "after").length, 10);

  await wez.tmux("set-hook", "-g", "session-renamed", 'run "tmux rename-session #{session_name}x; echo >>~/event"');
  await wez.tmux("set-hook", "-g", "window-renamed", 'run "echo done >>~/log"');
  await wez.tmux("rename-session", "s");
  await eventually(() => linesOf(wez, "event").length === 10, "ten rounds have run");
  await wez.tmux("rename-window", "last");
  await logged(wez, "log", "done");
  assert.equal(await wez.format("%0", "#S"), `s${"x".repeat(10)}`);
});

testOnWezTerm("hooks and pipes carry on after the server is killed", async (wez) => {
  await wez.tmux("set-hook", "-g", "pane-exited", 'run "echo #{hook_pane} >>~/log"');
  const doomed = (await wez.cli("split-pane", "--pane-id", 0)).trim();
  const pane = await piped(wez, "seq $line", "cat >~/piped");
  await wez.tmux("send-keys", "-t", pane, "1 100", "Enter");
  await logged(wez, "piped", "100");
  Deno.kill(await serverOf(wez), "SIGKILL");
  await wez.cli("kill-pane", "--pane-id", doomed);
  await wez.tmux("send-keys", "-t", pane, "101 200", "Enter");
  await logged(wez, "piped", "200");
  assert.deepEqual(linesOf(wez, "piped"), numbers(200));
  await logged(wez, "log", "%1");
  assert.deepEqual(linesOf(wez, "log"), ["%1"]);
});

testOnWezTerm(
  "a pipe gets each line once while the pane scrolls, though lines repeat and the scrollback is full",
  async (wez) => {
    const burst =
      'for i in $(seq 100); do echo $i; printf "same\\n%.0s" $(seq 20); sleep 0.005; done; echo "end $line"';
    const pane = await piped(wez, burst);
    const expected = [];
    for (const round of ["a", "b"]) {
      await wez.tmux("send-keys", "-t", pane, "-l", `${round}\r`);
      await logged(wez, "piped", `end ${round}`);
      expected.push(...numbers(100).flatMap((n) => [n, ...Array(20).fill("same")]), `end ${round}`);
    }
    assert.deepEqual(linesOf(wez, "piped"), expected);
  },
);

testOnWezTerm("a pipe repeats nothing after a full-screen program or a resize", async (wez) => {
  const pane = await piped(wez, 'eval "$line"');
  const run = async (script, last) => {
    await wez.tmux("send-keys", "-t", pane, script, "Enter");
    await logged(wez, "piped", last);
  };
  const long = "0".repeat(150);
  await run("echo one; echo two", "two");
  await run("printf '\\033[?1049h\\033[Hmenu\\n'", "menu");
  await run(`printf '\\033[?1049l'; seq 100; echo ${long}`, long);
  await run("printf '\\033[?1049h\\033[Heditor\\n'", "editor");
  await run("printf '\\033[?1049l'; echo back", "back");
  await wez.tmux("split-window", "-dh", "-t", pane, "cat");
  await run("echo narrow", "narrow");
  assert.deepEqual(linesOf(wez, "piped"), ["one", "two", "menu", ...numbers(100), long, "editor", "back", "narrow"]);
});

testOnWezTerm("a pipe that stops reading holds up nobody, and misses only what outruns the scrollback", async (wez) => {
  const stalled = "while [ -d ~ ] && [ ! -e ~/go ]; do sleep 0.1; done; cat >~/piped";
  const pane = await piped(wez, "seq -f '%060.0f' 10000; echo end", stalled);
  const other = await piped(wez, "echo other", "cat >~/other");
  await wez.tmux("send-keys", "-t", pane, "Enter");
  await wez.shows(pane, "end");
  await wez.tmux("send-keys", "-t", other, "Enter");
  await logged(wez, "other", "other");
  wez.write("go", "");
  await logged(wez, "piped", "end");
  const got = linesOf(wez, "piped").slice(0, -1).map(Number);
  assert.deepEqual(got.filter((number, i) => number <= got[i - 1]), []);
  assert.deepEqual(got.slice(-900).map(String), numbers(900, 9101));
});

testOnWezTerm(
  "a control client that stops reading holds up nobody, and is let go once it is far behind",
  async (wez) => {
    const client = wez.spawn(["tmux", "-C", "attach"], { stdin: "piped" });
    const isAttached = async () => (await wez.tmux("list-clients", "-F", "#{client_control_mode}")).includes("1");
    await eventually(isAttached, "the client attaches");
    const writer = client.stdin.getWriter();
    await writer.write(new TextEncoder().encode("set -g @began 1 ; display -p '#{p900000:pid}'\n"));
    await eventually(() => wez.tmux("show", "-gqv", "@began"), "the client has more to print than its pipe holds");
    await wez.tmux("source-file", wez.write("renames", numbers(1100).map((n) => `rename-session s${n}\n`).join("")));
    assert.ok(Deno.statSync(`${wez.instance}/state.json`).size < 200_000);
    const { stdout, code } = await client.output();
    assert.ok(new TextDecoder().decode(stdout).endsWith("%exit too far behind\n"));
    assert.equal(code, 1);
    assert.equal(await isAttached(), false);
    await writer.close().catch(() => {});
  },
);

testOnWezTerm("-CC is refused in a pane, and works on any other terminal", async (wez) => {
  await wez.shows(await wez.open("tmux -CC attach; cat"), "would have WezTerm attach to itself");
  const spawn = "import pty; pty.spawn(['tmux', '-CC', 'attach', '-f', 'no-output'])";
  const { stdout } = await wez.run(["python3", "-c", spawn], { input: "display -p inside\n\n" });
  assert.match(stdout, /\x1bP1000p%begin .*\r\ninside\r\n%end .*%exit\r\n\x1b\\$/s);
}, { needs: ["python3"] });

testOnWezTerm("hooks fire for a pane that the user focuses, resizes and closes", async (wez) => {
  await wez.tmux("split-window", "-dh", "cat");
  await wez.open("cat");
  await wez.tmux("select-window", "-t", "@0");
  const hooks = ["pane-focus-in", "pane-focus-out", "pane-exited", "window-layout-changed", "session-window-changed"];
  for (const hook of [...hooks, "client-resized"]) {
    await wez.tmux("set-hook", "-g", hook, 'run "echo #{hook} #{?hook_pane,#{hook_pane},#{window_id}} >>~/log"');
  }
  let seen = 0;
  const fires = async (action, ...lines) => {
    await action;
    await eventually(() => linesOf(wez, "log").length >= seen + lines.length, lines.join(", "));
    assert.deepEqual(linesOf(wez, "log").slice(seen), lines);
    seen += lines.length;
  };
  await fires(wez.press("F1"), "pane-focus-out %0", "pane-focus-in %1");
  await fires(wez.press("F2"), "window-layout-changed @0");
  await fires(wez.press("F3"), "pane-exited %1", "window-layout-changed @0", "pane-focus-in %0");
  await fires(wez.press("F4"), "session-window-changed @1", "pane-focus-out %0", "pane-focus-in %2");
  await wez.desktop.xdotool("getactivewindow", "windowsize", 700, 500);
  await logged(wez, "log", "client-resized @1");
}, {
  gui: true,
  cols: 100,
  rows: 30,
  lua: `config.keys = {
    { key = 'F1', action = wezterm.action.ActivatePaneDirection 'Right' },
    { key = 'F2', action = wezterm.action.AdjustPaneSize { 'Left', 5 } },
    { key = 'F3', action = wezterm.action.CloseCurrentPane { confirm = false } },
    { key = 'F4', action = wezterm.action.ActivateTabRelative(1) },
  }`,
});
