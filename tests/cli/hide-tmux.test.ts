// The settings that hide $TMUX from Claude Code, and the shell prefix that gives it back to Claude Code's programs.
import { hideTmux } from "../../lib/launcher/hide-tmux.ts";
import { assert } from "../support/assert.ts";
import { test } from "../support/needs.ts";
import { Sandbox } from "../support/terminal.ts";

const PREFIX = "CLAUDE_CODE_SHELL_PREFIX";

function hide(box, args = [], { env = {}, claude = "bin/claude", text = "&& pwd -P >| ", cwd = "shop/sub" } = {}) {
  box.write(`${cwd}/file`, "");
  const client = { env: { HOME: box.home, TMUX: "/s,1,0", ...env }, cwd: `${box.home}/${cwd}` };
  return hideTmux(client, box.write(claude, text, 0o755), args);
}

const settingsIn = (args) => JSON.parse(Deno.readTextFileSync(args[args.lastIndexOf("--settings") + 1]));

/** Runs a command as Claude Code would with those settings and variables. */
function runThrough(box, { args, variables }, command, env = {}) {
  const base = { PATH: "/usr/bin:/bin", ...variables, ...settingsIn(args).env, ...env };
  return box.ok([variables[PREFIX], command], { base });
}

Deno.test("Claude Code's programs get $TMUX back, and none of the means", async () => {
  await using box = new Sandbox("it's home");
  const { args, variables } = await hide(box, ["--model", "opus", "--", "--settings"]);
  assert.deepEqual(args.toSpliced(1, 1), ["--settings", "--model", "opus", "--", "--settings"]);
  const own = { args: args.slice(0, 2), variables };
  assert.deepEqual(settingsIn(own.args).env, { TMUX: "" }, "a prefix here would outrank the project's");
  const report = `echo "$TMUX [$${PREFIX}$CLAUDE_WEZ_TMUX]"`;
  assert.equal(await runThrough(box, own, report, { CLAUDE_CODE_CHILD_SESSION: "1" }), "/s,1,0 []");
  assert.equal(await runThrough(box, own, "printenv a.b", { "a.b": "dotted" }), "dotted");
});

test("the Bash tool's commands run in the shell that their snapshot is of", { needs: ["zsh"] }, async () => {
  await using box = new Sandbox();
  const command = (kind) =>
    `source /snapshot-${kind}-1.sh 2>/dev/null || true && echo "\${ZSH_VERSION:+zsh}\${BASH:+bash}" && pwd -P >| cwd`;
  for (const kind of ["zsh", "bash"]) {
    assert.equal(await runThrough(box, await hide(box), command(kind), { SHELL: "/bin/fish" }), kind);
  }
});

Deno.test("the user's own prefix and --settings keep working", async () => {
  await using box = new Sandbox();
  const own = box.write("my prefix", `#!/bin/sh\nprintf '[%s]' "$@" "$TMUX"`, 0o755);
  const through = async (prefix, command) =>
    runThrough(box, await hide(box, [], { env: { [PREFIX]: prefix } }), command);
  assert.equal(await through(own, "a 'b'"), "[a 'b'][/s,1,0]");
  assert.equal(await through(`${own} -c`, "a"), "[-c][a][/s,1,0]");

  const mine = { model: "opus", env: { A: "1" }, sandbox: { enabled: true } };
  const path = box.write("mine.json", `\ufeff${JSON.stringify(mine)}\r\n`);
  const { args, variables } = await hide(box, [`--settings=${path}`, "hello"]);
  assert.deepEqual(args.toSpliced(2, 1), [`--settings=${path}`, "--settings", "hello"]);
  const { model, env, sandbox } = settingsIn(args);
  assert.deepEqual([model, env.A, sandbox.enabled], ["opus", "1", true]);
  assert.deepEqual(sandbox.filesystem.allowRead, [variables[PREFIX]]);
});

const OTHER_PREFIX = JSON.stringify({ env: { [PREFIX]: "./audit" } });
const HOOK_WITHOUT_SHELL = '{"hooks":{"Stop":[{"hooks":[{"command":"notify","args":[]}]}]}}';

Deno.test("$TMUX stays where the user's --settings would mean something else", async () => {
  await using box = new Sandbox();
  const unusable = ["/no/such.json", "{broken", '{"permissions":{"deny":["Read(/secrets/**)"]}}'];
  for (const given of [...unusable, HOOK_WITHOUT_SHELL, OTHER_PREFIX]) {
    assert.equal(await hide(box, ["--settings", given]), undefined, given);
  }
  assert.ok(await hide(box, ["--settings", '{"permissions":{"deny":["Read(//etc/**)"]}}']));
});

Deno.test("$TMUX stays for an old Claude Code, for one whose commands have another shape, and for a wrapper", async () => {
  await using box = new Sandbox();
  assert.equal(await hide(box, [], { claude: "claude/versions/2.1.63" }), undefined);
  assert.ok(await hide(box, [], { claude: "claude/versions/2.1.1000" }));
  assert.equal(await hide(box, [], { claude: "claude/versions/2.1.1000", text: "pwd > " }), undefined);
  assert.equal(await hide(box, [], { text: '#!/bin/sh\nexec /opt/claude --settings deny.json "$@"' }), undefined);
  box.write("@anthropic-ai/claude-code/package.json", '{ "version": "2.1.99" }');
  assert.equal(await hide(box, [], { claude: "@anthropic-ai/claude-code/cli.js" }), undefined);
});

Deno.test("$TMUX stays where any file that Claude Code might read gets round the prefix", async () => {
  await using box = new Sandbox();
  box.write("tree/.git", `gitdir: ${box.home}/shop/.git/worktrees/tree\n`);
  const files = [
    ["shop/.claude/settings.local.json", OTHER_PREFIX],
    ["shop/.claude/settings.local.json", OTHER_PREFIX, "tree"],
    [".claude/remote-settings.json", OTHER_PREFIX],
    [".claude/plugins/cache/market/notify/1.0/hooks/hooks.json", HOOK_WITHOUT_SHELL],
  ];
  for (const [name, text, cwd] of files) {
    box.write(name, text);
    assert.equal(await hide(box, [], { cwd }), undefined, name);
    box.write(name, "{}");
    assert.ok(await hide(box, [], { cwd }), name);
  }
});
