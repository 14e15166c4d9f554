import { assert } from "../support/assert.ts";
import { twinUnless } from "../support/needs.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { findProgram, toolsBin } from "../support/tools.ts";

const shellenvLine = () => `eval "$(${toolsBin()}/claude-wez shellenv)"`;

/** Some systems' /etc/profile sets PATH afresh, so a sound set-up has the line that checkup advises. */
function setUp(wez) {
  wez.write("bin/claude", "#!/bin/sh\necho '2.1.358 (Claude Code)'", 0o755);
  wez.write(".bash_profile", `PATH=$PATH:${toolsBin()}\n${shellenvLine()}`);
}

async function problems(wez, env, field = "detail") {
  const { code, stdout } = await wez.run(["claude-wez", "checkup", "--json"], {
    env: { PATH: `${wez.home}/bin:${wez.plain.PATH}`, ...env },
  });
  const { ok, checks } = JSON.parse(stdout);
  const found = checks.filter(({ status }) => status === "problem");
  assert.deepEqual([code, ok], found.length > 0 ? [1, false] : [0, true]);
  assert.ok(found.every(({ mend }) => mend));
  return found.map((each) => `${each.check}: ${each[field]}`).join("\n");
}

testOnWezTerm("checkup passes on a sound set-up, and names each fault with its mend", async (wez) => {
  setUp(wez);
  assert.equal(await problems(wez), "");
  assert.match(await problems(wez, { WEZTERM_UNIX_SOCKET: `${wez.home}/gone` }), /^wezterm: .*no server running/);
  assert.match(await problems(wez, { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "0" }), /^settings: .*turns teams off$/);

  const faults = [
    [
      ".claude/settings.json",
      '{"teammateMode": "in-process"}',
      /^settings: teammateMode is "in-process" in .*settings.json/,
    ],
    [".bashrc", 'PATH="$HOME/other:$PATH"', /^pane-path: .*other\/tmux wins/],
    [".config/claude-wez/agents.toml", "[[agent]", /^registry: .*agents.toml: line 1/],
    ["bin/claude", "#!/bin/sh\nexit 1", /^claude: .*--version fails/],
  ];
  wez.write("other/tmux", "#!/bin/sh", 0o755);
  for (const [name, text, message] of faults) {
    const path = wez.write(name, text);
    assert.match(await problems(wez), message);
    Deno.removeSync(path);
  }
}, { launch: false });

const LOGIN_FILES = { bash: [".bash_profile", ".bash_profile"], zsh: [".zprofile", ".zshrc"] };

for (const [shell, [loginFile, lastFile]] of Object.entries(LOGIN_FILES)) {
  testOnWezTerm(`checkup sees Homebrew's tmux win in a login ${shell}, and its advice works`, async (wez) => {
    setUp(wez);
    const env = { SHELL: findProgram(shell) };
    wez.write("homebrew/bin/tmux", "#!/bin/sh", 0o755);
    wez.write(loginFile, `PATH=$HOME/homebrew/bin:$PATH:${toolsBin()}\n`);
    assert.match(await problems(wez, env), /^pane-path: the login files of .*homebrew\/bin\/tmux wins[^\n]*$/);
    assert.equal(await problems(wez, env, "mend"), `pane-path: end ~/${lastFile} with eval "$(claude-wez shellenv)"`);
    wez.write(lastFile, `${wez.read(lastFile)}${shellenvLine()}\n`);
    assert.equal(await problems(wez, env), "");
  }, { launch: false, needs: [shell, twinUnless(shell === "bash")] });
}
