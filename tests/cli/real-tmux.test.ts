// Real tmux beside this one.
import { assert, eventually } from "../support/assert.ts";
import { TMUX } from "../support/needs.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { REAL_TMUX } from "../support/tools.ts";

const OURS = "tmux 3.5a (wezterm-shim)";

testOnWezTerm("real tmux, called by its path, has a server of its own, whose panes' calls are its", async (wez) => {
  const report = "{ tmux -V; env -u TERM_PROGRAM tmux display -p '#S'; } >inside; cat";
  await wez.ok([REAL_TMUX, "new-session", "-d", "-s", "real", report]);
  try {
    assert.equal(await wez.ok([REAL_TMUX, "list-sessions", "-F", "#S"]), "real");
    await eventually(() => wez.read("inside").endsWith("real\n"), "the real pane reports");
    assert.doesNotMatch(wez.read("inside"), /wezterm-shim/);
    assert.equal(await wez.tmux("list-sessions", "-F", "#S"), "wezterm");
    const socket = wez.env.TMUX.split(",")[0];
    assert.equal(await wez.ok(["tmux", "-S", socket, "display", "-p", "#{socket_path}"], { base: wez.plain }), socket);
  } finally {
    await wez.ok([REAL_TMUX, "kill-server"]);
  }
}, { needs: TMUX });

testOnWezTerm("a $TMUX of the released form is ours, and a call that needs real tmux says so", async (wez) => {
  const released = { TMUX: `${wez.instance},1,0`, CLAUDE_WEZ_INSTANCE: undefined };
  assert.equal(await wez.ok(["tmux", "-V"], { env: released }), OURS);
  assert.equal(await wez.ok(["tmux", "display", "-p", "#S #D"], { env: released }), "wezterm %0");

  const env = { PATH: `${wez.instance}/bin` };
  for (const [flag, value] of [["-L", "overmind"], ["-S", `${wez.home}/socket`]]) {
    const { code, stderr } = await wez.run(["tmux", flag, value, "new-session", "-d"], { env });
    assert.equal(code, 1);
    assert.match(
      stderr,
      new RegExp(`^this call is for real tmux, .*: ${flag} names .*; install tmux, or set REAL_TMUX`),
    );
  }
});
