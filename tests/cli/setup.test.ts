// `claude-wez setup`, with an agent whose `mcp add` and `mcp remove` only edit its settings.
import { PROGRAM } from "../../lib/cli/usage/program.ts";
import { nameOf } from "../../lib/cli/usage/usage.ts";
import { SUBCOMMAND_NAMES } from "../../lib/launcher/arguments.ts";
import { stat } from "../../lib/os/paths.ts";
import { assert } from "../support/assert.ts";
import { test } from "../support/needs.ts";
import { Sandbox } from "../support/terminal.ts";
import { toolsBin } from "../support/tools.ts";

const CLAUDE = `#!/bin/sh
echo "$*" >>~/calls
case $2 in
  add) echo '{"mcpServers":{"claude-wez":{}}}' >~/.claude.json ;;
  remove) echo '{}' >~/.claude.json ;;
esac`;
const SKILL = ".claude/skills/claude-wez-relay/SKILL.md";

function newUser() {
  const box = new Sandbox();
  box.write("bin/claude", CLAUDE, 0o755);
  box.write(".wezterm.lua", "return {}");
  Object.assign(box.plain, { PATH: `${box.home}/bin:${toolsBin()}:/usr/bin:/bin`, SHELL: "/usr/bin/fish" });
  box.setup = (...flags) => box.ok(["claude-wez", "setup", ...flags]);
  box.files = () => box.ok(["sh", "-c", "find . ! -path './.local/state*' ! -name calls ! -name .claude.json | sort"]);
  return box;
}

test("setup only lists with no terminal, adds each extra once, and --undo leaves what was there before", async () => {
  await using box = newUser();
  const before = await box.files();
  assert.match(await box.setup(), /module: write[^]*skill[^]*fish[^]*mcp add[^]*Nothing was changed/);
  assert.deepEqual([await box.files(), box.read("calls")], [before, ""]);

  assert.match(await box.setup("--yes"), /\.wezterm\.lua[^]*apply_to_config\(config\)[^]*Ctrl-Shift-A/);
  for (const path of [SKILL, ".wezterm/claude-wez.lua", ".config/fish/completions/claude-wez.fish"]) {
    assert.match(box.read(path), /claude-wez/);
  }
  assert.match(await box.setup("--yes"), /^Every extra is in place/);
  await box.setup("--undo", "--yes");
  assert.deepEqual([await box.files(), box.read(".wezterm.lua")], [before, "return {}"]);
  const calls =
    `mcp add --scope user claude-wez -- ${toolsBin()}/claude-wez serve-mcp\nmcp remove --scope user claude-wez\n`;
  assert.equal(box.read("calls"), calls);
});

test("setup --undo leaves what the user added or edited, and a failure stops no other change", async () => {
  await using box = newUser();
  box.write(".wezterm/claude-wez.lua", "-- mine");
  box.write("bin/claude", "#!/bin/sh\necho not allowed >&2; exit 3", 0o755);
  const { code, stderr } = await box.run(["claude-wez", "setup", "--yes"]);
  assert.deepEqual([code, stderr], [1, "claude-wez: claude mcp add failed: not allowed\n"]);
  box.write(SKILL, "edited");
  assert.match(await box.setup("--undo", "--yes"), /Left .*SKILL\.md, which has been edited/);
  assert.deepEqual([box.read(".wezterm/claude-wez.lua"), box.read(SKILL)], ["-- mine", "edited"]);
  assert.equal(stat(`${box.home}/.config/fish/completions`), undefined);
});

test("a word that is one slip from a subcommand goes to Claude Code only after --", async () => {
  await using box = newUser();
  assert.deepEqual(SUBCOMMAND_NAMES, PROGRAM.subcommands.map(nameOf));
  for (const [word, meant] of Object.entries({ inbx: "inbox", restoer: "restore", setups: "setup", Relay: "relay" })) {
    const { code, stderr } = await box.run(["claude-wez", word]);
    assert.deepEqual([code, stderr.match(/did you mean (\w+)\?/)[1]], [2, meant]);
  }
  for (const args of [["--", "inbx"], ["inbx is empty"], ["install"]]) await box.run(["claude-wez", ...args]);
  assert.equal(box.read("calls"), "inbx\ninbx is empty\ninstall\n");
});
