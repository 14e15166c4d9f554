// claude-wez as a launcher, and who answers a tmux call.
import { assert, eventually } from "../support/assert.ts";
import { test, TMUX, twinUnless, WEZTERM } from "../support/needs.ts";
import { Sandbox, startTmux, startWezTerm, testOnWezTerm } from "../support/terminal.ts";
import { toolsBin } from "../support/tools.ts";

const OURS = "tmux 3.5a (wezterm-shim)";
const REPORT =
  `printf '[%s]' "$@"; echo " $CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS/$CLAUDE_CODE_TMUX_TRUECOLOR/$TMUX_PANE"`;

/** Runs the launcher with a `claude` that is a shell script. */
function launch(terminal, args, { script = REPORT, env = {}, base = terminal.plain } = {}) {
  terminal.write("bin/claude", `#!/bin/sh\n${script}\n`, 0o755);
  return terminal.run(["claude-wez", ...args], { base, env: { PATH: `${terminal.home}/bin:${base.PATH}`, ...env } });
}

testOnWezTerm("teams, pane mode and true colour are on, unless the user chose otherwise", async (wez) => {
  const seen = async (args, env) => (await launch(wez, args, { env })).stdout.trim();
  assert.equal(await seen(["-p", "a b", "", "c\r"]), "[--teammate-mode][tmux][-p][a b][][c\r] 1/1/%0");
  assert.equal(await seen(["--", "--help"]), "[--teammate-mode][tmux][--help] 1/1/%0");
  assert.equal(await seen(["mcp", "list"]), "[mcp][list] 1/1/%0");
  assert.equal(await seen(["daemon", "status"]), "[daemon][status] 1/1/%0");
  assert.equal(await seen(["--teammate-mode=in-process"]), "[--teammate-mode=in-process] 1/1/%0");
  wez.write(".claude/settings.json", '{"teammateMode": "in-process"}');
  assert.equal(
    await seen([], { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "0", CLAUDE_CODE_TMUX_TRUECOLOR: "0" }),
    "[] 0/0/%0",
  );
});

testOnWezTerm("each launch heeds config.toml as it then is, and names its faults", async (wez) => {
  const faultsWith = async (text, env) => {
    if (text !== undefined) wez.write(".config/claude-wez/config.toml", text);
    return (await launch(wez, [], { env })).stderr;
  };
  assert.equal(await faultsWith('[team]\nlayout = "grid"'), "");
  assert.equal(await faultsWith(undefined), "");
  assert.match(await faultsWith(undefined, { CLAUDE_WEZ_TEAM_LAYOUT: "ring" }), /LAYOUT="ring" is ignored/);
  assert.match(await faultsWith('[team]\nlayout = "gird"'), /team.layout = "gird" is ignored/);
  assert.match(await faultsWith(undefined), /team.layout = "gird" is ignored/);
});

testOnWezTerm("the exit status, the pid and the signals are the program's own", async (wez) => {
  assert.equal((await launch(wez, [], { script: "exit 42" })).code, 42);
  assert.equal((await launch(wez, [], { script: "kill -PIPE $$" })).code, 141);
  assert.equal((await launch(wez, [], { script: 'test "$CLAUDE_WEZ_LEAD" = $$' })).code, 0);
  assert.equal((await wez.run(["claude-wez", "exec", "--", "no-such-program"])).code, 127);
});

testOnWezTerm("inside itself the launcher nests cleanly", async (wez) => {
  const script = 'echo "$PATH" | tr : "\\n" | grep -c wezterm-tmux-shim; tmux display -p "#S #D"';
  assert.equal(
    await wez.ok(["claude-wez", "exec", "--", "claude-wez", "exec", "--", "sh", "-c", script]),
    "1\nwezterm %0",
  );
});

Deno.test("outside WezTerm, or with no socket, it warns in one line and runs plain claude", async () => {
  await using box = new Sandbox();
  for (const env of [{}, { TERM_PROGRAM: "WezTerm" }, { WEZTERM_UNIX_SOCKET: `${box.home}/gone`, WEZTERM_PANE: "0" }]) {
    const { stdout, stderr } = await launch(box, ["x"], { env });
    assert.equal(stdout, "[x] //\n");
    assert.match(stderr, /^claude-wez: .*, so running plain claude\n$/);
  }
});

Deno.test("a script named claude that calls the launcher gets the next claude on PATH", async () => {
  await using box = new Sandbox();
  box.write("real/claude", '#!/bin/sh\necho "real $KEY $*"\n', 0o755);
  box.write("other", '#!/bin/sh\nclaude-wez "$@"\n', 0o755);
  const PATH = `${box.home}/bin:${box.home}/real:${box.plain.PATH}`;
  for (const script of ['KEY=work exec claude-wez "$@"', 'KEY=work "$HOME/other" "$@"']) {
    assert.equal((await launch(box, ["x"], { script, env: { PATH } })).stdout, "real work x\n");
  }
});

Deno.test("with no claude on PATH it says how to get one", async () => {
  await using box = new Sandbox();
  const { code, stderr } = await box.run([`${toolsBin()}/claude-wez`], { env: { PATH: box.home } });
  assert.equal(code, 127);
  assert.match(stderr, /npm install -g @anthropic-ai\/claude-code/);
  assert.match(await box.ok(["claude-wez", "--version"]), /^claude-wez \d+\.\d+\.\d+$/);
});

test("inside real tmux it leaves tmux in charge", { needs: [TMUX] }, async () => {
  await using tmux = await startTmux();
  const { stdout, stderr } = await launch(tmux, [], { base: tmux.env, script: 'echo "$TMUX"; tmux -V' });
  assert.deepEqual([stdout, stderr], [`${tmux.env.TMUX}\n${await tmux.tmux("-V")}\n`, ""]);
});

testOnWezTerm("a call goes to us or to real tmux by the first rule that applies", async (wez) => {
  const real = wez.write("real/tmux", '#!/bin/sh\necho "real $* <$TMUX$CLAUDE_WEZ_INSTANCE>"', 0o755);
  const version = (flags, env) => wez.ok(["tmux", ...flags, "-V"], { env: { REAL_TMUX: real, ...env } });
  const none = { TMUX: undefined, CLAUDE_WEZ_INSTANCE: undefined };
  assert.equal(await version([]), OURS);
  assert.equal(await version(["-L", "default"]), OURS);
  assert.equal(await version([], { TMUX: undefined }), OURS);
  assert.equal(await version(["-S", wez.instance], none), OURS);
  assert.equal(await version(["-S", "/other"]), "real -S /other -V <>");
  assert.equal(await version(["-Lwork"]), "real -Lwork -V <>");
  assert.equal(await version([], { TMUX: "/other,1,0" }), "real -V </other,1,0>");
  assert.equal(await version([], none), "real -V <>");
});

const SHELLENV = {
  bash: 'eval "$(claude-wez shellenv)"',
  zsh: 'eval "$(claude-wez shellenv)"',
  fish: "claude-wez shellenv fish | source",
};

for (const [shell, line] of Object.entries(SHELLENV)) {
  test(`shellenv puts ${shell} under this tmux`, { needs: [WEZTERM, shell, twinUnless(shell !== "zsh")] }, async () => {
    await using wez = await startWezTerm({ home: "it's \\ hôme", launch: false });
    assert.equal(await wez.ok([shell, "-c", `${line}; tmux -V; tmux display -p '#S #D'`]), `${OURS}\nwezterm %0`);
  });
}

testOnWezTerm(
  "on a terminal the lead's $TMUX is hidden unless that is turned off, and its hint names us",
  async (wez) => {
    const script = 'echo "$CLAUDE_CODE_RESUME_HINT_COMMAND $3 ${CLAUDE_WEZ_TMUX:+kept}" >>"$HOME/seen"';
    const claude = wez.write("bin/claude", `#!/bin/sh\n# pwd -P >|\n${script}\n`, 0o755);
    wez.write("off/claude-wez/config.toml", "[lead]\nhide_tmux = false\n");
    await wez.open(`claude-wez --lead ${claude}; XDG_CONFIG_HOME="$HOME/off" claude-wez --lead ${claude}`);
    await eventually(() => wez.read("seen").split("\n").length > 2);
    assert.equal(wez.read("seen"), "claude-wez --settings kept\nclaude-wez  \n");
  },
);
