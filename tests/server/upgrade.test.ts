// An upgrade, or an uninstall, while the server is at work.
import { namesIn, stat } from "../../lib/os/paths.ts";
import { findProcess } from "../../lib/os/processes.ts";
import { startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { needToRun, TEST_ALL } from "../support/needs.ts";
import { serverOf } from "../support/server.ts";
import { geometry, startLead } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { DENO, ROOT, toolsBin } from "../support/tools.ts";

const RELEASE = "87237a7";
const HISTORY = needToRun(`commit ${RELEASE} in git`, "git", "-C", ROOT, "cat-file", "-e", RELEASE);
const UNTIL_GO = "while [ -d ~ ] && [ ! -e ~/go ]; do sleep 0.1; done";

/** Puts a copy of the program first on PATH, by one rename, as the installer does. */
function installCopy(wez) {
  wez.write("own/draft", Deno.readFileSync(`${toolsBin()}/claude-wez`), 0o755);
  Deno.renameSync(`${wez.home}/own/draft`, `${wez.home}/own/claude-wez`);
  wez.plain.PATH = `${wez.home}/own:${wez.plain.PATH}`;
}

testOnWezTerm("an upgrade cuts short no pager, hook or pipe, and repeats nothing", async (wez) => {
  installCopy(wez);
  await wez.launch();
  const old = await serverOf(wez);
  const text = "line\n".repeat(100_000);
  await wez.ok(["tmux", "load-buffer", "-"], { input: text });
  const paging = wez.sh(`tmux show-buffer | { head -c 1 >begun; ${UNTIL_GO}; cat; }`);
  await wez.tmux("set-hook", "-g", "window-renamed", `run 'echo 1 >>~/hook; ${UNTIL_GO}' ; run 'echo 2 >>~/hook'`);
  // This is more than a pipe holds, and the pane closes before its reader has taken any.
  const flood = "seq -f %070g 2000";
  await wez.tmux("new-window", "-n", "flood", flood, ";", "pipe-pane", `${UNTIL_GO}; cat >~/piped; echo end >>~/piped`);
  await wez.tmux("rename-window", "-t", "@0", "renamed");
  await eventually(async () => wez.read("begun") && wez.read("hook") && (await wez.paneIds()).length === 1);

  installCopy(wez);
  await eventually(async () => await serverOf(wez) !== old);
  wez.write("go", "");
  assert.ok((await paging).stdout.endsWith(text.slice(65_536)));
  await eventually(() => wez.read("piped").endsWith("end\n") && !findProcess(old));
  assert.ok(wez.read("piped").replaceAll("\r", "") === `${await wez.ok(flood.split(" "))}\nend\n`);
  assert.equal(wez.read("hook"), "1\n2\n");
}, { launch: false });

testOnWezTerm("the documented uninstall leaves no mark, server or private file behind", async (wez) => {
  installCopy(wez);
  await wez.launch();
  await startAgent(wez, "codex", { mode: "dialog" });
  await eventually(async () => (await wez.rows())[1].tab_title.startsWith("🔔"));
  const server = await serverOf(wez);
  await wez.ok(["rm", "-rf", "own", ".local/state/wezterm-tmux-shim"]);
  await eventually(() => !findProcess(server));
  assert.doesNotMatch((await wez.rows())[1].tab_title, /🔔/);
  assert.deepEqual(namesIn(wez.plain.XDG_RUNTIME_DIR).filter((name) => name.startsWith("claude-wez")), []);
  assert.equal(stat(`${wez.home}/.local/state/wezterm-tmux-shim`), undefined);
}, { launch: false, needs: TEST_ALL });

testOnWezTerm(`a team, a pipe and a stored key from release ${RELEASE} survive the upgrade`, async (wez) => {
  const install = (source) => wez.ok([DENO, "run", "-A", `${source}/install.ts`, "--no-tmux"], { base: wez.plain });
  await wez.ok(["bash", "-c", `git -C "$0" archive --prefix=old/ ${RELEASE} | tar -x`, ROOT]);
  await install(`${wez.home}/old`);
  wez.plain.PATH = `${wez.home}/.local/bin:${wez.plain.PATH}`;
  await wez.launch();
  const lead = await startLead(wez);
  const mates = [await lead.add(), await lead.add(), await lead.add()];
  await wez.tmux("pipe-pane", "-t", mates[0], "cat >~/piped", ";", "send-keys", "-t", mates[0], "before", "Enter");
  await wez.ok(["tmux", "setenv", "-g", "TOKEN", "sk-0123456789"], { env: { KEY: "sk-0123456789" } });
  await eventually(() => wez.read("piped") === "before\r\n".repeat(2));
  const old = await serverOf(wez);
  assert.ok(stat(`${wez.instance}/secrets`));

  await install(ROOT);
  await eventually(async () => await serverOf(wez) !== old && !findProcess(old));
  assert.equal(await wez.tmux("showenv", "-g", "TOKEN"), "TOKEN=sk-0123456789");
  assert.equal(stat(`${wez.instance}/secrets`), undefined);
  await wez.tmux("send-keys", "-t", mates[0], "after", "Enter");
  await eventually(() => wez.read("piped") === "before\r\n".repeat(2) + "after\r\n".repeat(2));
  await lead.tmux("respawn-pane", "-k", "-t", mates[1], "echo again; exec cat");
  await wez.shows(mates[1], "again");
  await wez.tmux("send-keys", "-t", mates[2], "C-d");
  await eventually(async () => `${await geometry(wez)}` === "60x50+0+0 *,139x25+61+0,139x24+61+26");
  assert.equal(await lead.add(), "%4");
}, { launch: false, needs: [TEST_ALL, HISTORY] });
