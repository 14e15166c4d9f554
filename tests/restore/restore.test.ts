// Agents come back after WezTerm has ended. Claude Code is a script that keeps its files where the real one does.
import { quote } from "../../lib/os/quote.ts";
import { relayJson, scriptedAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const FOLDER = ".local/state/wezterm-tmux-shim/workspaces";
const RARE = { needs: TEST_ALL };

/** Each start adds its folder, whether it can lead, and its arguments to the file `starts`. */
function installClaude(wez) {
  const script = `#!/bin/bash
home=\${CLAUDE_CONFIG_DIR:-~/.claude} id=session-of-$(tr -dc a-z <<<"\${PWD##*/}")-1
echo "\${PWD##*/} \${CLAUDE_CONFIG_DIR##*/} lead=$((CLAUDE_WEZ_LEAD == $$)) $*" >>~/starts
echo "\${PWD##*/}:$DATABASE:$ANTHROPIC_API_KEY" >>~/variables
mkdir -p "$home/sessions" "$home/projects/any" && touch "$home/projects/any/$id.jsonl"
echo "{\\"status\\":\\"idle\\",\\"sessionId\\":\\"$id\\",\\"kind\\":\\"interactive\\"}" >"$home/sessions/$$.json"
printf '\\n❯ '
exec perl ~/agents/claude "$@"
`;
  wez.write("agents/claude", "<STDIN>");
  wez.write("bin/claude", script, 0o755);
  wez.env = wez.plain = { ...wez.plain, PATH: `${wez.home}/bin:${wez.plain.PATH}` };
  for (const name of [".bashrc", ".bash_profile"]) wez.write(name, `PATH=${quote(wez.plain.PATH)}\nPS1="$ "\n`);
}

/** Types a command in a new tab of the user's own, and gives WezTerm's id for its pane. */
async function startByHand(wez, project, command, ...how) {
  wez.write(`${project}/file`, "");
  const pane = await wez.cli("spawn", "--cwd", `${wez.home}/${project}`, ...how);
  await wez.cli("send-text", "--no-paste", "--pane-id", pane, `PATH=~/bin:$PATH; ${command}\r`);
  return pane;
}

function savedFiles(wez) {
  return [...Deno.readDirSync(`${wez.home}/${FOLDER}`)].filter(({ isFile }) => isFile).map(({ name }) =>
    `${FOLDER}/${name}`
  ).sort();
}

function isSaved(wez, ...texts) {
  return eventually(() => texts.every((text) => wez.read(savedFiles(wez).at(-1)).includes(text)), `${texts} is saved`);
}

async function restart(wez) {
  await wez.quit();
  await wez.boot();
  wez.write("starts", "");
  wez.write("variables", "");
}

function restore(wez, ...args) {
  return wez.run(["claude-wez", "restore", ...args], { base: wez.plain });
}

/** Each pane but the first, with the windows numbered in order. */
async function panesOf(wez) {
  const rows = (await wez.rows()).sort((a, b) => a.window_id - b.window_id || a.tab_id - b.tab_id);
  const windows = [...new Set(rows.map((row) => row.window_id))];
  return rows.slice(1).map((row) => {
    const { window_id, workspace, tab_title, size, left_col, top_row, is_active, cwd } = row;
    const place = `${size.cols}x${size.rows}+${left_col}+${top_row}${is_active ? "*" : ""}`;
    return `${windows.indexOf(window_id)} ${workspace} [${tab_title}] ${place} ${cwd.match(/([^/]+)\/?$/)[1]}`;
  });
}

async function comesBackWhole(wez) {
  installClaude(wez);
  await wez.launch();
  const shop = await startByHand(wez, "shop", "claude-wez --model opus 'a private prompt'");
  await wez.cli("set-tab-title", "--pane-id", shop, "it's #{mine}");
  wez.write("notes/file", "");
  await wez.cli("split-pane", "--pane-id", shop, "--right", "--cells", 50, "--cwd", `${wez.home}/notes`);
  const command = "KEY=a-private-key CLAUDE_CONFIG_DIR=~/work claude private";
  await startByHand(wez, "blog", command, "--new-window", "--workspace", "writing");
  await isSaved(wez, "session-of-shop", "session-of-blog");
  await wez.ok(["claude-wez", "relay", "name", (await relayJson(wez, "list"))[0].pane, "boss"]);
  await isSaved(wez, "boss", "/notes", "mine");
  assert.doesNotMatch(wez.read(savedFiles(wez)[0]), /private/);
  const before = await panesOf(wez);

  await restart(wez);
  const inbox = await wez.run(["claude-wez", "inbox"]);
  assert.match(inbox.stderr, /^claude-wez restore brings back the 2 agents of your last WezTerm.$/m);
  const { code, stdout, stderr } = await restore(wez);
  assert.deepEqual([code, stderr, stdout.split("\n").slice(1)], [0, "", [
    "boss  %1  resumed",
    "blog  %3  resumed; in the workspace writing",
    "",
  ]]);
  assert.deepEqual(wez.read("starts").trim().split("\n").sort(), [
    "blog work lead=0 --resume session-of-blog-1",
    "shop  lead=1 --teammate-mode tmux --resume session-of-shop-1 --model opus",
  ]);
  await eventually(async () => assert.deepEqual(await panesOf(wez), before) ?? true);
  assert.match((await restore(wez)).stdout, /^boss +- +already open in %1\nblog +- +already open in %3$/m);
  assert.equal((await wez.rows()).length, 4);

  await wez.launch();
  assert.deepEqual((await relayJson(wez, "list")).map(({ nickname }) => nickname), ["boss", null]);
  await wez.tmux("send-keys", "-t", "%1", "Enter");
  await wez.shows("%1", "$ ");
  await wez.tmux("send-keys", "-t", "%1", "echo in ${PWD##*/}, under ${TMUX:-no tmux}", "Enter");
  await wez.shows("%1", "in shop, under no tmux");
  assert.match((await wez.tryTmux("kill-window", "-t", "%1")).stderr, /not closing panes that tmux did not open/);
}

testOnWezTerm("tabs and conversations come back as they were, and only once", comesBackWhole, { launch: false });
testOnWezTerm("they come back on a mux server that has a GUI too", comesBackWhole, {
  ...RARE,
  launch: false,
  gui: "stand-in",
  domain: "unix",
});

testOnWezTerm("an agent gets its own account or is held, and the next try starts it", async (wez) => {
  installClaude(wez);
  await startByHand(wez, "shop", "ANTHROPIC_API_KEY=work-key claude");
  await startByHand(wez, "blog", "claude --settings '{}'");
  await isSaved(wez, "session-of-shop", "session-of-blog");
  assert.doesNotMatch(wez.read(savedFiles(wez)[0]), /work-key/);
  await restart(wez);
  const { code, stdout } = await restore(wez);
  assert.match(stdout, /^shop +%1 +held: ANTHROPIC_API_KEY is not what it was.*\nblog +%2 +held: .* --settings/m);
  assert.deepEqual([code, wez.read("starts")], [1, ""]);
  assert.match(await wez.cli("get-text", "--pane-id", 1), /^shop is held: [^]*^\$ claude --resume session-of-shop-1$/m);

  const env = { ANTHROPIC_API_KEY: "work-key", DATABASE: "the caller's" };
  const again = await wez.run(["claude-wez", "restore"], { base: wez.plain, env });
  assert.match(again.stdout, /^shop +%3 +resumed\nblog +%2 +held: /m);
  assert.deepEqual([again.code, wez.read("variables"), (await wez.rows()).length], [1, "shop::work-key\n", 3]);
});

const HOOKS = {
  bash: [".bash_profile", "PROMPT_COMMAND='export DATABASE=${PWD##*/}'"],
  zsh: [".zshrc", "precmd() { export DATABASE=${PWD##*/} }"],
  fish: [".config/fish/config.fish", "function hook --on-event fish_prompt; set -gx DATABASE (basename $PWD); end"],
};
for (const [shell, [file, hook]] of Object.entries(HOOKS)) {
  testOnWezTerm(
    `an agent starts after the prompt's hooks of a fresh ${shell}, in a folder of any name`,
    async (wez) => {
      installClaude(wez);
      wez.write(file, `${wez.read(file)}\nexport PATH=${quote(wez.plain.PATH)}\n${hook}\n`);
      wez.write("50% a\\b/file", "");
      const script = `cd ~/'50% a'*; ${quote(shell)} -l; exit`;
      const pane = await startByHand(wez, "shop", script);
      await wez.cli("send-text", "--no-paste", "--pane-id", pane, "claude\r");
      await isSaved(wez, "50% a");
      await restart(wez);
      assert.match((await restore(wez)).stdout, / resumed$/m);
      assert.equal(wez.read("variables"), "50% a\\b:50% a\\b:\n");
    },
    { needs: [TEST_ALL, shell] },
  );
}

testOnWezTerm("a confined agent is held, and one whose wrapper names itself goes through that", async (wez) => {
  installClaude(wez);
  wez.write("bin/jail", '#!/bin/sh\nexec setpriv --no-new-privs claude "$@"\n', 0o755);
  wez.write("bin/named", '#!/bin/sh\nexport CLAUDE_WEZ_RESUME_WITH=named DATABASE=jailed\nexec jail "$@"\n', 0o755);
  await startByHand(wez, "shop", "jail");
  await startByHand(wez, "blog", "named");
  await startByHand(wez, "docs", "timeout --foreground 100 claude");
  await isSaved(wez, "session-of-shop", "session-of-blog", "session-of-docs");
  await restart(wez);
  const { stdout } = await restore(wez);
  assert.match(stdout, /^shop .* held: it was confined.*\nblog .* resumed\ndocs .* held: it ran under timeout/m);
  assert.match(stdout, /CLAUDE_WEZ_RESUME_WITH/);
  assert.equal(wez.read("variables"), "blog:jailed:\n");
}, { needs: [TEST_ALL, "setpriv"] });

testOnWezTerm("an agent whose tab was closed comes back by its title, at once or later", async (wez) => {
  installClaude(wez);
  const panes = [await startByHand(wez, "shop", "claude"), await startByHand(wez, "blog", "claude")];
  await isSaved(wez, "session-of-shop", "session-of-blog");
  assert.match((await restore(wez, "shop")).stderr, /shop is still running/);
  for (const pane of panes) await wez.cli("kill-pane", "--pane-id", pane);
  await eventually(async () => /^shop +%\d +resumed$/m.test((await restore(wez, "shop")).stdout));
  await eventually(async () => /^TITLE.*\nblog /m.test((await restore(wez, "--list")).stdout));
  assert.match((await restore(wez, "BLOG")).stdout, /^blog +%\d +resumed\n$/);
  assert.match((await restore(wez, "blog")).stdout, /already open/);
  assert.match((await restore(wez, "docs")).stderr, /no saved agent is called docs/);
}, RARE);

testOnWezTerm("an agent under Ctrl-Z stays saved when the server is replaced", async (wez) => {
  installClaude(wez);
  const pane = await startByHand(wez, "shop", "claude");
  await isSaved(wez, "session-of-shop");
  await wez.cli("send-text", "--no-paste", "--pane-id", pane, "\x1a");
  await wez.launch();
  Deno.kill(Number(await wez.format("%0", "#{pid}")), "SIGKILL");
  await eventually(() => wez.tmux("list-panes"));
  await startByHand(wez, "blog", "claude");
  await isSaved(wez, "session-of-shop", "session-of-blog");
}, RARE);

testOnWezTerm("an agent that the user quits is dropped, even with the marks off", async (wez) => {
  installClaude(wez);
  wez.write(".config/claude-wez/config.toml", "[marks]\nenabled = false\n");
  const pane = await startByHand(wez, "shop", "claude");
  await isSaved(wez, "session-of-shop");
  await wez.cli("send-text", "--no-paste", "--pane-id", pane, "\r");
  await eventually(() => savedFiles(wez).length === 0);
  await restart(wez);
  assert.equal((await restore(wez)).stdout, "There is nothing to restore.\n");
}, RARE);

testOnWezTerm("only the first launch offers to restore, and an agent in the new WezTerm loses nothing", async (wez) => {
  installClaude(wez);
  await startByHand(wez, "shop", "claude");
  await isSaved(wez, "session-of-shop");
  await restart(wez);
  const offers = async (project) => {
    const pane = await startByHand(wez, project, "claude-wez");
    await isSaved(wez, `session-of-${project}`);
    return (await wez.cli("get-text", "--pane-id", pane)).includes("claude-wez restore brings back the agent of");
  };
  assert.deepEqual([await offers("blog"), await offers("notes")], [true, false]);
  assert.match((await restore(wez, "--list")).stdout, /^- +still running +blog, notes\n1 +[-\d]+ [:\d]+ +shop$/m);
  const dry = await restore(wez, "--dry-run", "1");
  assert.match(dry.stdout, /^shop +cd \S+\/shop && claude --resume session-of-shop-1$/m);
  assert.equal((await wez.rows()).length, 3);
  assert.match((await restore(wez, "2")).stderr, /there is no saved workspace 2/);

  const both = await Promise.all([restore(wez), restore(wez)]);
  assert.deepEqual(both.map(({ stdout }) => stdout.match(/resumed|already open/)[0]).sort(), [
    "already open",
    "resumed",
  ]);
}, RARE);

testOnWezTerm("a damaged file is refused, and an agent that fails to start is reported", async (wez) => {
  installClaude(wez);
  await startByHand(wez, "shop", "claude");
  await isSaved(wez, "session-of-shop");
  await restart(wez);
  const [file] = savedFiles(wez);
  const sound = wez.read(file);
  const faults = [
    [sound.slice(0, -9), /is damaged, so it is left as it is/],
    [sound.replace("session-of-shop-1", "--print"), /is damaged/],
    [sound.replace('"version":1', '"version":2'), /newer than this program's 1/],
  ];
  for (const [text, message] of faults) {
    wez.write(file, text);
    const { code, stderr } = await restore(wez);
    assert.match(stderr, message);
    assert.deepEqual([code, wez.read(file), (await wez.rows()).length], [1, text, 1]);
  }
  wez.write(file, sound);
  wez.write("bin/claude", "#!/bin/sh\nexit 1\n", 0o755);
  const { code, stdout } = await restore(wez);
  assert.deepEqual([code, stdout.split("\n")[1]], [1, "shop  %1  ended as it started; its pane shows why"]);
}, RARE);

testOnWezTerm("with saving turned off, no file is written", async (wez) => {
  wez.write(".config/claude-wez/config.toml", "[restore]\nenabled = false\n");
  const agent = scriptedAgent(wez, "codex", "dialog");
  await startByHand(wez, "shop", quote(...agent.command));
  await wez.cli("activate-pane", "--pane-id", 0);
  await eventually(async () => (await wez.rows()).some(({ tab_title }) => tab_title.includes("🔔")));
  await agent.become("busy");
  await eventually(async () => !(await wez.rows()).some(({ tab_title }) => tab_title.includes("🔔")));
  assert.throws(() => savedFiles(wez), Deno.errors.NotFound);
}, RARE);
