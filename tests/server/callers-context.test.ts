// What is peculiar to a caller neither breaks its call nor sticks to the server.
import { stampOf } from "../../lib/os/paths.ts";
import { findProcess } from "../../lib/os/processes.ts";
import { tryLock } from "../../lib/store/lock.ts";
import { assert, eventually } from "../support/assert.ts";
import { LINUX, REAL_WEZTERM } from "../support/needs.ts";
import { serverOf } from "../support/server.ts";
import { testOnWezTerm } from "../support/terminal.ts";

testOnWezTerm("neither the server nor a background job keeps the first caller's files or its call log", async (wez) => {
  const first = await serverOf(wez);
  Deno.kill(first, "SIGKILL");
  await eventually(() => !findProcess(first));
  const withLock = 'use Fcntl ":flock"; $^F = 99; open(F, ">held"); flock(F, LOCK_EX); system(@ARGV); exit $? >> 8';
  const job = ["tmux", "run-shell", "-b", "while [ -d ~ ]; do sleep 0.2; done"];
  await wez.ok(["perl", "-e", withLock, ...job], { env: { CLAUDE_WEZ_LOG: `${wez.home}/log` } });
  await wez.ok(["perl", "-e", withLock, ...job], { env: { CLAUDE_WEZ_DIRECT: "1" }, timeout: 20_000 });
  using free = tryLock(`${wez.home}/held`);
  assert.ok(free);

  const logged = wez.read("log");
  await wez.tmux("set-hook", "-g", "window-renamed", "run 'tmux list-panes >~/listed'", ";", "rename-window", "new");
  await eventually(() => wez.read("listed"));
  assert.equal(wez.read("log"), logged);
}, { needs: ["perl"] });

testOnWezTerm("calls work from a folder that has been removed, but nothing is launched there", async (wez) => {
  const { stdout, stderr } = await wez.sh(`mkdir gone; cd gone; rmdir ../gone
    echo text | tmux load-buffer -; tmux show-buffer; tmux -V | cut -c-4; claude-wez tmux show-buffer
    claude-wez exec -- touch launched`);
  assert.equal(stdout, "text\ntmux\ntext\n");
  assert.equal(stderr, `claude-wez: the working folder, ${wez.home}/gone, has been removed; cd to another\n`);
}, { needs: [LINUX] });

testOnWezTerm("the caller's variables reach its programs as they were, and don't act on ours", async (wez) => {
  const env = { NODE_OPTIONS: "-r dotenv/config", PS1: "my $prompt ", OLDPWD: "/usr", PWD: wez.home, SHLVL: "7" };
  const given = (await wez.ok(["claude-wez", "exec", "--", "env"], { env })).split("\n");
  for (const [name, value] of Object.entries(env)) assert.ok(given.includes(`${name}=${value}`), name);
  assert.deepEqual(given.filter((line) => /^(_CW_|DENO_NO_UPDATE_CHECK)/.test(line)), []);

  const script = `read() { return 1; }; printf() { :; }; export -f read printf; export TMOUT=1 SHELLOPTS; set -u
    tmux new-window -d 'printenv NODE_OPTIONS >seen; exit 3' \\; set -g remain-on-exit on
    bash -p ${wez.instance}/bin/tmux run-shell 'sleep 1.5; echo slow'`;
  assert.deepEqual(await wez.sh(script, { env }), { code: 0, stdout: "slow\n", stderr: "" });
  await eventually(async () => await wez.format("%1", "#{pane_dead_status}") === "3");
  assert.equal(wez.read("seen"), "-r dotenv/config\n");
});

testOnWezTerm("a wezterm.lua that works only in the GUI doesn't change a new session's size", async (wez) => {
  wez.write(".wezterm.lua", wez.read(".wezterm.lua").replace("return config", "wezterm.gui.get_appearance()\n$&"));
  await wez.tmux("new-session", "-d", "-s", "sized", "-x", "100", "-y", "30", "cat");
  assert.equal(await wez.format("sized", "#{window_width}x#{window_height}"), "100x30");
}, { needs: [REAL_WEZTERM] });

testOnWezTerm("output that can't be written is a failure", async (wez) => {
  for (const client of ["tmux", "claude-wez tmux"]) {
    const { code, stderr } = await wez.sh(`${client} display -p text >/dev/full`);
    assert.deepEqual([code, stderr], [1, "can't write the output\n"]);
  }
}, { needs: [LINUX] });

testOnWezTerm("several long outputs, and the caller's own files, share one call", async (wez) => {
  const [a, b] = ["a", "b"].map((letter) => letter.repeat(300_000));
  wez.write("a", a);
  const call = "tmux load-buffer -b a a \\; load-buffer -b b - \\; show-buffer -b a \\; run 'sleep 0.3' \\; " +
    "show-buffer -b b \\; save-buffer -b b /dev/fd/7 \\; source-file <(echo display -p end) 7>saved";
  assert.ok((await wez.sh(call, { input: b })).stdout === `${a}${b}end\n`);
  assert.ok(wez.read("saved") === b);
  assert.ok(await wez.tmux("show-buffer", "-b", "a", ";", "run", "sleep 0.3", ";", "show-buffer", "-b", "b") === a + b);
});

testOnWezTerm("launching again leaves the tmux script, and so the server, as they are", async (wez) => {
  const before = [stampOf(`${wez.instance}/bin/tmux`), await serverOf(wez)];
  await wez.launch();
  assert.deepEqual([stampOf(`${wez.instance}/bin/tmux`), await serverOf(wez)], before);
});
