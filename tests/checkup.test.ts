import { assert } from "./support/assert.ts";
import { testOnWezTerm } from "./support/terminal.ts";

async function problems(wez, env) {
  const { code, stdout } = await wez.run(["claude-wez", "checkup", "--json"], {
    env: { PATH: `${wez.home}/bin:${wez.plain.PATH}`, ...env },
  });
  const { ok, checks } = JSON.parse(stdout);
  const found = checks.filter(({ status }) => status === "problem");
  assert.deepEqual([code, ok], found.length > 0 ? [1, false] : [0, true]);
  assert.ok(found.every(({ mend }) => mend));
  return found.map(({ check, detail }) => `${check}: ${detail}`).join("\n");
}

testOnWezTerm("checkup passes on a sound set-up, and names each fault with its mend", async (wez) => {
  wez.write("bin/claude", "#!/bin/sh\necho '2.1.358 (Claude Code)'", 0o755);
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
