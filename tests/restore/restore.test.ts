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
home=\${CLAUDE_CONFIG_DIR:-~/.claude} id=session-of-\${PWD##*/}-1
echo "\${PWD##*/} \${CLAUDE_CONFIG_DIR##*/} lead=$((CLAUDE_WEZ_LEAD == $$)) $*" | sed 's/ --settings [^ ]*//' >>~/starts
mkdir -p "$home/sessions" "$home/projects/any" && touch "$home/projects/any/$id.jsonl"
echo "{\\"status\\":\\"idle\\",\\"sessionId\\":\\"$id\\",\\"cwd\\":\\"$PWD\\"}" >"$home/sessions/$$.json"
printf '\\n❯ '
exec perl ~/agents/claude "$@"
`;
  wez.write("agents/claude", "<STDIN>");
  wez.write("bin/claude", script, 0o755);
  wez.env = wez.plain = { ...wez.plain, PATH: `${wez.home}/bin:${wez.plain.PATH}` };
  wez.plain.PANE_PATH = wez.plain.PATH;
}

/** Types a command in a new tab of the user's own, and gives WezTerm's id for its pane. */
async function startByHand(wez, project, command, ...how) {
  wez.write(`${project}/file`, "");
  const pane = await wez.cli("spawn", "--cwd", `${wez.home}/${project}`, ...how);
  await wez.cli("send-text", "--no-paste", "--pane-id", pane, `PATH=~/bin:$PATH; ${command}\r`);
  return pane;
}

function savedFiles(wez) {
  return [...Deno.readDirSync(`${wez.home}/${FOLDER}`)].map(({ name }) => `${FOLDER}/${name}`).sort();
}

function isSaved(wez, ...texts) {
  return eventually(() => texts.every((text) => wez.read(savedFiles(wez).at(-1)).includes(text)), `${texts} is saved`);
}

async function restart(wez) {
  await wez.quit();
  await wez.boot();
  wez.write("starts", "");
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
  const command = "KEY=a-private-key CLAUDE_CONFIG_DIR=~/work claude --system-prompt private";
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
    "blog  %3  resumed; without --system-prompt; in the workspace writing",
    "",
  ]]);
  assert.deepEqual(wez.read("starts").trim().split("\n").sort(), [
    "blog work lead=1 --teammate-mode tmux --resume session-of-blog-1",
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
  assert.match(dry.stdout, /^shop +cd \S+\/shop && claude-wez --resume session-of-shop-1$/m);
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
