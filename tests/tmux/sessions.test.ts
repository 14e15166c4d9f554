// Detached sessions and `claude-wez tmux`, where real tmux has no answer to compare with.
import { assert, eventually } from "../support/assert.ts";
import { TMUX, twinUnless } from "../support/needs.ts";
import { testOnWezTerm } from "../support/terminal.ts";

async function workspaces(wez) {
  return [...new Set((await wez.rows()).map((row) => row.workspace))].sort();
}

testOnWezTerm("a detached session has a workspace of its own, and the size of the caller's window", async (wez) => {
  await wez.tmux("split-window", "-h", "cat", ";", "new-session", "-d", "-s", "work", "cat");
  assert.equal(await wez.format("work:", "#{window_width}x#{window_height}"), "110x30");
  assert.deepEqual(await workspaces(wez), ["default", "tmux:work"]);
  assert.equal(await wez.tmux("list-clients", "-t", "work"), "");
  assert.equal(await wez.tmux("list-clients", "-F", "#S"), "wezterm");
  const outside = { TMUX: undefined, TMUX_PANE: undefined, WEZTERM_PANE: undefined };
  assert.equal(await wez.ok(["tmux", "list-clients"], { env: outside }), "");
  await wez.tmux("rename-session", "-t", "work", "--", "-it's 日本");
  assert.deepEqual(await workspaces(wez), ["default", "tmux:-it's 日本"]);
  // As tmuxp does, in the left half of the window.
  const size = await wez.tmux("new-session", "-dP", "-F", "#{window_width}", "-x", "55", "-y", "30", "cat");
  assert.equal(size, "110");
}, { cols: 110, rows: 30 });

testOnWezTerm("switch-client shows one session, and puts away the one that it leaves", async (wez) => {
  const make = (name) => wez.tmux("new-session", "-dP", "-F", "#D", "-s", name, "-x", "40", "-y", "10", "cat");
  const [first] = [await make("a"), await make("b")];
  await wez.tmux("switch-client", "-t", "a");
  assert.deepEqual(await workspaces(wez), ["default", "tmux:b"]);
  assert.equal(await wez.format("a:", "#{window_width}x#{window_height} #{session_attached}"), "200x50 1");
  await wez.ok(["tmux", "switch-client", "-t", "b"], { env: { TMUX_PANE: first } });
  assert.deepEqual(await workspaces(wez), ["default", "tmux:a"]);
  const hidden = await wez.run(["tmux", "detach-client"], { env: { TMUX_PANE: first } });
  assert.equal(hidden.stderr, "no current client\n");
  await wez.tmux("detach-client", "-s", "b");
  assert.deepEqual(await workspaces(wez), ["default", "tmux:a", "tmux:b"]);
});

testOnWezTerm("the modes of a full-screen program are not guessed at", async (wez) => {
  const pane = await wez.open("printf '\\033[?1049hfull'; stty raw; exec cat");
  await eventually(async () => await wez.format(pane, "[#{alternate_on}#{wrap_flag}]") === "[]");
  assert.match((await wez.tryTmux("capture-pane", "-ap", "-t", pane)).stderr, /only the screen that is showing/);
});

testOnWezTerm("claude-wez tmux is ours in a plain pane, and a tmux script there is real tmux's", async (wez) => {
  const plain = { base: wez.plain };
  await wez.cli("spawn", "--pane-id", 0, "--", "cat");
  assert.equal(await wez.ok(["claude-wez", "tmux", "display", "-p", "#S #D"], plain), "wezterm %0");
  assert.doesNotMatch(await wez.ok([`${wez.instance}/bin/tmux`, "-V"], plain), /wezterm-shim/);
  assert.doesNotMatch(await wez.ok(["claude-wez", "tmux", "-L", "other", "-V"], plain), /wezterm-shim/);
}, { needs: TMUX });

testOnWezTerm("checkup says that key bindings do nothing", async (wez) => {
  await wez.tmux("bind-key", "r", "display-message", "hello");
  assert.match((await wez.run(["claude-wez", "checkup"])).stdout, /1 tmux key binding is kept, but does nothing/);
});

for (const home of ["home", "long".repeat(12)]) {
  testOnWezTerm(`the path in $TMUX is a socket, with a HOME of ${home.length} characters`, async (wez) => {
    const socket = wez.env.TMUX.split(",")[0];
    assert.ok(Deno.statSync(socket).isSocket);
    assert.equal(
      await wez.ok(["tmux", "-S", socket, "display", "-p", "#S"], { env: { TERM_PROGRAM: "tmux" } }),
      "wezterm",
    );
  }, { home, needs: twinUnless(home === "home") });
}

testOnWezTerm("switch-client hides the last session, and a job's targets follow it", async (wez) => {
  for (const name of ["a", "b"]) {
    await wez.tmux("new-session", "-d", "-s", name, "cat", ";", "split-window", "-d", "-t", `${name}:`, "cat");
  }
  const visit = (name) => `tmux switch-client -t ${name}:; tmux select-pane -t 1; tmux display -p '##S ##P'`;
  assert.equal(await wez.tmux("run-shell", `${visit("a")}; ${visit("b")}`), "a 1\nb 1");
  assert.deepEqual(await workspaces(wez), ["default", "tmux:a"]);
  // A switch from before a job began is not its own.
  assert.equal(await wez.tmux("run-shell", "tmux display -p '##S'"), "wezterm");
  await wez.tmux("switch-client", "-t", "wezterm");
  assert.deepEqual(await workspaces(wez), ["default", "tmux:a", "tmux:b"]);
});
