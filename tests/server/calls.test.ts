// A call through the server is like a direct one.
import { namesIn } from "../../lib/os/paths.ts";
import { assert, eventually } from "../support/assert.ts";
import { BWRAP } from "../support/needs.ts";
import { sabotage } from "../support/sabotage.ts";
import { serverOf } from "../support/server.ts";
import { wezTermCalls } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { toolsBin } from "../support/tools.ts";

const DIRECT = { env: { CLAUDE_WEZ_DIRECT: "1" } };
/** Options for a call, after which the file `parent` holds the pid of the process that ran `wezterm` for it. */
const witness = (wez) => sabotage(wez, "list", 1, `echo $PPID >${wez.home}/parent`);

testOnWezTerm("a call through the server gives the bytes and the status of a direct one", async (wez) => {
  const pid = await serverOf(wez);
  await wez.ok(["tmux", "list-panes"], witness(wez));
  assert.equal(wez.read("parent"), `${pid}\n`);
  const bytes = Uint8Array.from({ length: 200_000 }, (_, i) => i % 256);
  await wez.ok(["tmux", "load-buffer", "-b", "long", "-"], { input: bytes });
  await wez.ok(["tmux", "load-buffer", "-b", "short", "-"], { input: bytes.subarray(0, 256) });
  wez.write("a folder/file", "");
  const script = `cd 'a folder'; export OWN=$'two\\nlines \\xff'
    for buffer in long short; do tmux show-buffer -b $buffer | cksum; done
    tmux display -p '' \\; display -lp $'\\\\c %s \\r' \\; show-environment -g OWN \\; show-buffer -b short \\; kill-pane -t %9 2>&1 | cksum
    tmux new-window -P -F '#{pane_start_path}' cat \\; kill-window; tmux frobnicate; echo $?; tmux -Q; echo $?
    tmux load-buffer /dev/fd/8 \\; show-buffer 8<<<inherited; tmux set -g @long $(printf %0100000d 7) \\; display -p '#{n:@long}'`;
  const served = await wez.sh(script);
  assert.match(served.stdout, /a folder\n1\n1\ninherited\n100000\n$/);
  assert.deepEqual(served, await wez.sh(script, DIRECT));
});

testOnWezTerm("the server starts no program to list the panes, and sees each change at once", async (wez) => {
  const programsRun = async () => (await wezTermCalls(wez, "list-panes")).filter((call) => !call.startsWith("socket "));
  await serverOf(wez);
  await eventually(async () => (await programsRun()).length === 0);
  await wez.cli("split-pane", "--pane-id", 0, "--", "cat");
  assert.deepEqual(await programsRun(), []);
  assert.equal(await wez.format("%0", "#{window_panes}"), "2");
  for (const pane of [0, 1, 0]) {
    await wez.cli("activate-pane", "--pane-id", pane);
    assert.equal(await wez.format(`%${pane}`, "#{pane_active}"), "1");
  }
});

testOnWezTerm("the server goes on asking a wezterm whose listing is not the same as the socket's", async (wez) => {
  await serverOf(wez);
  const other = `#!/bin/sh\n${toolsBin()}/wezterm "$@" | sed 's/"cursor_x": *[0-9]*/"cursor_x": 77/'\n`;
  wez.write("other/wezterm", other, 0o755);
  wez.env.WEZTERM_EXECUTABLE_DIR = `${wez.home}/other`;
  for (let i = 0; i < 3; i++) assert.equal(await wez.format("%0", "#{cursor_x}"), "77");
});

testOnWezTerm("a call can close its own pane, and Ctrl-C cancels wait-for", async (wez) => {
  await serverOf(wez);
  await wez.open(`trap '' HUP; tmux kill-pane -t "$TMUX_PANE" \\; set -g @after yes; echo $? >status`);
  await eventually(() => wez.read("status") === "0\n");
  assert.equal(await wez.tmux("show", "-gv", "@after"), "yes");

  const waiting = wez.spawn(["tmux", "wait-for", "channel"]);
  await eventually(() => namesIn(`${wez.instance}/tickets`).length === 1);
  waiting.kill("SIGINT");
  assert.equal((await waiting.output()).signal, "SIGINT");
  await wez.tmux("wait-for", "-S", "channel", ";", "wait-for", "channel");
});

testOnWezTerm("a caller in a read-only sandbox is not served", async (wez) => {
  await serverOf(wez);
  const sandboxed = (...argv) => wez.run(["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", ...argv]);
  const { code, stderr } = await sandboxed("tmux", "new-window", "touch escaped");
  assert.equal(code, 1);
  assert.match(stderr, /Read-only file system/);
  assert.deepEqual([await wez.paneIds(), wez.read("escaped")], [["%0"], ""]);
}, { needs: [BWRAP] });

testOnWezTerm("a request from a caller that has claimed no slot is dropped", async (wez) => {
  const slots = `${wez.instance}/server/${await serverOf(wez)}/slots`;
  const ask = (option, claim) => {
    const slot = `${slots}/${namesIn(slots).filter(Number).sort((a, b) => b - a)[0]}`;
    const request = `printf '%s\\0' $$ $PPID / program 4 set -g ${option} yes "TMUX=$TMUX" ''`;
    return wez.sh(`cd ${slot}; ${claim}; exec 8<reply; ${request} >request; cat <&8`);
  };
  assert.equal((await ask("@forged", ":")).stdout, "");
  // With a claim the same request is served, so it isn't dropped for its form.
  await eventually(async () => (await ask("@claimed", "set -Ce; echo $$ >claim")).stdout.endsWith("exit 0\n"));
  assert.equal(await wez.format("%0", "#{@forged}|#{@claimed}"), "|yes");
});
