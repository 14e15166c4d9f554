// The settings that hide $TMUX from Claude Code, and the shell prefix that gives it back to Claude Code's programs.
import { argumentsHidingTmux } from "../../lib/cli/hide-tmux.ts";
import { assert } from "../support/assert.ts";
import { test } from "../support/needs.ts";
import { Sandbox } from "../support/terminal.ts";

const PREFIX = "CLAUDE_CODE_SHELL_PREFIX";

function hide(box, args = [], { env = {}, claude = "bin/claude" } = {}) {
  const client = { env: { HOME: box.home, ...env }, cwd: `${box.home}/shop` };
  return argumentsHidingTmux(client, box.write(claude, "", 0o755), args);
}

const settingsIn = (args) => JSON.parse(Deno.readTextFileSync(args[args.lastIndexOf("--settings") + 1]));

/** Runs a command as Claude Code would with those settings. */
function runThrough(box, args, command, env = {}) {
  const { env: own } = settingsIn(args);
  return box.ok([own[PREFIX], command], { base: { PATH: "/usr/bin:/bin", CLAUDE_WEZ_TMUX: "/s,1,0", ...own, ...env } });
}

Deno.test("Claude Code's programs get $TMUX back, and none of the means", async () => {
  await using box = new Sandbox("it's home");
  const args = hide(box, ["--model", "opus", "--", "--settings"]);
  assert.deepEqual(args.toSpliced(1, 1), ["--settings", "--model", "opus", "--", "--settings"]);
  const own = args.slice(0, 2);
  assert.equal(settingsIn(own).env.TMUX, "");
  const report = `echo "$TMUX [$${PREFIX}$CLAUDE_WEZ_TMUX]"`;
  assert.equal(await runThrough(box, own, report, { CLAUDE_CODE_CHILD_SESSION: "1" }), "/s,1,0 []");
  assert.equal(await runThrough(box, own, "printenv a.b", { "a.b": "dotted" }), "dotted");
});

test("the Bash tool's commands run in the shell that their snapshot is of", { needs: ["zsh"] }, async () => {
  await using box = new Sandbox();
  const command = (kind) =>
    `source /snapshot-${kind}-1.sh 2>/dev/null || true && echo "\${ZSH_VERSION:+zsh}\${BASH:+bash}" && pwd -P >| cwd`;
  for (const kind of ["zsh", "bash"]) {
    assert.equal(await runThrough(box, hide(box), command(kind), { SHELL: "/bin/fish" }), kind);
  }
});

Deno.test("the user's own prefix and --settings keep working", async () => {
  await using box = new Sandbox();
  const own = box.write("my prefix", `#!/bin/sh\nprintf '[%s]' "$@" "$TMUX"`, 0o755);
  assert.equal(await runThrough(box, hide(box, [], { env: { [PREFIX]: own } }), "a 'b'"), "[a 'b'][/s,1,0]");

  const mine = { model: "opus", env: { A: "1", [PREFIX]: `${own} -c` }, sandbox: { enabled: true } };
  const path = box.write("mine.json", `\ufeff${JSON.stringify(mine)}\r\n`);
  const args = hide(box, [`--settings=${path}`, "hello"]);
  assert.deepEqual(args.toSpliced(2, 1), [`--settings=${path}`, "--settings", "hello"]);
  const { model, env, sandbox } = settingsIn(args);
  assert.deepEqual([model, env.A, sandbox.enabled, sandbox.filesystem.allowRead], ["opus", "1", true, [env[PREFIX]]]);
  assert.equal(await runThrough(box, args, "a"), "[-c][a][/s,1,0]");
});

Deno.test("$TMUX stays where hiding it would change what the user's settings do", async () => {
  await using box = new Sandbox();
  const unusable = ["/no/such.json", "{broken", '{"permissions":{"deny":["Read(/secrets/**)"]}}'];
  const withoutShell = '{"hooks":{"Stop":[{"hooks":[{"command":"notify","args":[]}]}]}}';
  for (const given of [...unusable, withoutShell]) assert.equal(hide(box, ["--settings", given]), undefined, given);
  assert.ok(hide(box, ["--settings", '{"permissions":{"deny":["Read(//etc/**)"]}}']));

  assert.equal(hide(box, [], { claude: "claude/versions/2.1.63" }), undefined);
  assert.ok(hide(box, [], { claude: "claude/versions/2.1.1000" }));
  box.write("@anthropic-ai/claude-code/package.json", '{ "version": "2.1.99" }');
  assert.equal(hide(box, [], { claude: "@anthropic-ai/claude-code/cli.js" }), undefined);

  box.write("shop/.claude/settings.json", JSON.stringify({ env: { [PREFIX]: "./from-the-project" } }));
  assert.equal(hide(box), undefined);
});
