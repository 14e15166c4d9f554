// An upgrade, or an uninstall, while the server is at work.
import { namesIn, stat } from "../../lib/os/paths.ts";
import { findProcess } from "../../lib/os/processes.ts";
import { startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { serverOf } from "../support/server.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { toolsBin } from "../support/tools.ts";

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
