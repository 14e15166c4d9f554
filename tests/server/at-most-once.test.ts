// A call runs once, or not at all if it was cancelled, and its answer goes to its own caller.
import { namesIn, stat } from "../../lib/os/paths.ts";
import { findProcess } from "../../lib/os/processes.ts";
import { lock } from "../../lib/store/lock.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { sabotage } from "../support/sabotage.ts";
import { serverOf } from "../support/server.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const slotsOf = async (wez) => `${wez.instance}/server/${await serverOf(wez)}/slots`;
const claimsIn = (slots) => namesIn(slots).filter((name) => stat(`${slots}/${name}/claim`));
const untilFree = (wez) => `echo 1 >${wez.home}/held; until [ -e ${wez.home}/free ]; do sleep 0.05; done`;

testOnWezTerm("the server runs the commands of every kind of caller", async (wez) => {
  const server = await serverOf(wez);
  wez.write("file", "list-panes");
  const callers = [
    ["claude-wez", "tmux", "list-panes"],
    ["claude-wez", "relay", "list"],
    ["claude-wez", "exec", "--", "true"],
    ["tmux", "-C", "list-panes"],
    ["tmux", "run-shell", "true"],
    ["tmux", "source-file", "file"],
  ];
  for (const argv of callers) {
    await wez.ok(argv, sabotage(wez, "list", 1, `echo $PPID >${wez.home}/parent`));
    assert.equal(wez.read("parent"), `${server}\n`, argv.join(" "));
  }
});

testOnWezTerm("a hang-up neither repeats a call nor cuts it short, but ends one that is waiting", async (wez) => {
  await serverOf(wez);
  const { env } = sabotage(wez, "list", 1, untilFree(wez));
  const call = wez.spawn(["tmux", "list-panes", "-F", "#D", ";", "set", "-ga", "@runs", "x"], { env });
  await eventually(() => wez.read("held"));
  call.kill("SIGHUP");
  wez.write("free", "");
  const { code, stdout } = await call.output();
  assert.deepEqual([code, new TextDecoder().decode(stdout)], [0, "%0\n"]);
  assert.equal(await wez.tmux("show", "-gv", "@runs"), "x");

  for (const client of [["tmux"], ["claude-wez", "tmux"]]) {
    const waiting = wez.spawn([...client, "wait-for", "channel"]);
    await eventually(() => namesIn(`${wez.instance}/tickets`).length === 1);
    await eventually(() => !findProcess(waiting.pid) || waiting.kill("SIGHUP"));
    assert.equal((await waiting.output()).signal, "SIGHUP");
    await wez.tmux("wait-for", "-S", "channel", ";", "wait-for", "channel");
  }
});

testOnWezTerm("a call that is interrupted while it waits runs no more of its commands", async (wez) => {
  const pane = await wez.open("cat");
  const slots = await slotsOf(wez);
  {
    using _turn = await lock(`${wez.instance}/lock`);
    const call = wez.spawn(["tmux", "kill-pane", "-t", pane]);
    // The server replaces a slot once its call has been taken and is slow.
    await eventually(() => namesIn(slots).length === 9 && claimsIn(slots).length === 1);
    call.kill("SIGINT");
    await call.output();
  }
  const slow = wez.spawn(["tmux", "run-shell", untilFree(wez), ";", "kill-pane", "-t", pane]);
  await eventually(() => wez.read("held"));
  slow.kill("SIGINT");
  await slow.output();
  wez.write("free", "");
  await eventually(() => claimsIn(slots).length === 0);
  assert.deepEqual(await wez.paneIds(), ["%0", pane]);
});

testOnWezTerm("a slot whose caller has stalled is removed, and never given to another", async (wez) => {
  const slots = await slotsOf(wez);
  const [name] = await eventually(() => claimsIn(slots).length === 0 && namesIn(slots));
  Deno.writeTextFileSync(`${slots}/${name}/claim`, `${Deno.pid}\n`, { createNew: true });
  await eventually(() => !stat(`${slots}/${name}`));
  for (let count = 0; count < 20; count++) assert.equal(await wez.format("%0", `${count}`), `${count}`);
  await eventually(() => namesIn(slots).length === 8);
  assert.equal(namesIn(slots).includes(name), false);
}, { needs: TEST_ALL });

testOnWezTerm("a process that has a dead server's pid is not continued", async (wez) => {
  const server = await serverOf(wez);
  const other = wez.spawn(["sleep", "600"]);
  other.kill("SIGSTOP");
  Deno.kill(server, "SIGKILL");
  await eventually(() => !findProcess(server) && findProcess(other.pid).active === false);
  Deno.renameSync(`${wez.instance}/server/${server}`, `${wez.instance}/server/${other.pid}`);
  Deno.writeTextFileSync(`${wez.instance}/server/pid`, `${other.pid}\n`);
  assert.equal(await wez.format("%0", "#D"), "%0");
  assert.equal(findProcess(other.pid).active, false);
});

testOnWezTerm("Ctrl-Z doesn't stop a caller that has had to take the lock itself", async (wez) => {
  const { env } = sabotage(wez, "list", 1, untilFree(wez));
  // The system ignores Ctrl-Z in a process group that no shell could continue, so this one has a shell with job control.
  const job = wez.sh("set -m; tmux list-panes -F '#D' & echo $! >pid; wait $!", {
    env: { ...env, CLAUDE_WEZ_DIRECT: "1" },
  });
  await eventually(() => wez.read("held") && wez.read("pid"));
  Deno.kill(-Number(wez.read("pid")), "SIGTSTP");
  wez.write("free", "");
  const { code, stdout } = await job;
  assert.deepEqual([code, stdout], [0, "%0\n"]);
});
