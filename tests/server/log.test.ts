// The server's log, and what checkup makes of it.
import { logPath, readLog, writeLog } from "../../lib/mux/server-process.ts";
import { stat } from "../../lib/os/paths.ts";
import { findProcess } from "../../lib/os/processes.ts";
import { startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { serverOf } from "../support/server.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { scratchFolder, toolsBin } from "../support/tools.ts";

const checkup = async (wez) => (await wez.run(["claude-wez", "checkup"])).stdout;

Deno.test("the log stays small, keeps its newest lines, and holds no inherited value", () => {
  const instance = { path: scratchFolder() };
  Deno.mkdirSync(`${instance.path}/server`);
  for (let count = 1; count <= 3000; count++) {
    writeLog(instance, { KEY: "sk-0123456789" }, "fault", `${count}\nsk-0123456789`);
  }
  assert.ok(stat(logPath(instance)).size < 66_000);
  assert.equal(readLog(instance).faults.at(-1), "3000 ${KEY}");
  Deno.removeSync(instance.path, { recursive: true });
});

testOnWezTerm("a sound server logs no fault, though it has watched an agent", async (wez) => {
  await startAgent(wez, "codex", { mode: "dialog" });
  await eventually(async () => (await wez.rows())[1].tab_title.startsWith("🔔"));
  assert.deepEqual(readLog({ path: wez.instance }).faults, []);
});

testOnWezTerm("calls work without a server that crashes as it starts, and checkup gives the reason", async (wez) => {
  // Imports run first, so only a module can fail before the program does anything.
  const crash = wez.write("crash.js", 'if (Deno.args[0] === "--server") throw new Error("no room for a server");');
  const program = Deno.readTextFileSync(`${toolsBin()}/claude-wez`).replace(
    /^\/\/ Uses /m,
    `import "file://${crash}";\n$&`,
  );
  wez.write("own/claude-wez", program, 0o755);
  wez.plain.PATH = `${wez.home}/own:${wez.plain.PATH}`;
  await wez.launch();
  assert.equal(await wez.tmux("split-window", "-P", "-F", "#D", "cat"), "%1");
  await eventually(async () =>
    /problem +server +it ended as it started.*no room for a server/.test(await checkup(wez))
  );
}, { launch: false });

testOnWezTerm("a server that is told to end does so, and the state stays", async (wez) => {
  await wez.tmux("set-buffer", "kept");
  const server = await serverOf(wez);
  Deno.kill(server, "SIGTERM");
  await eventually(() => !findProcess(server));
  assert.match(await checkup(wez), /note +server +none is running/);
  assert.equal(await wez.tmux("show-buffer"), "kept");
}, { needs: TEST_ALL });
