// The server starts once, gives way to its successor, and loses or repeats no call when it is killed.
import { namesIn } from "../../lib/os/paths.ts";
import { findProcess, ProcessTable } from "../../lib/os/processes.ts";
import { assert, eventually, seeded } from "../support/assert.ts";
import { LINUX, TEST_ALL, twinUnless } from "../support/needs.ts";
import { sabotage } from "../support/sabotage.ts";
import { serverOf } from "../support/server.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { DENO, ROOT } from "../support/tools.ts";

const times = (count, action) => Promise.all(Array.from({ length: count }, (_, i) => action(i)));

async function killServer(wez) {
  const pid = await serverOf(wez);
  Deno.kill(pid, "SIGKILL");
  await eventually(() => !findProcess(pid));
}

// On a Mac, /bin/sh is bash 3.2.
for (const shell of ["/bin/sh", "dash", "bash"]) {
  testOnWezTerm(`under ${shell}, a call that the server declines or dies in comes to an end`, async (wez) => {
    await serverOf(wez);
    const client = [shell, `${wez.instance}/bin/tmux`];
    assert.equal(await wez.ok([...client, "display", "-p", "#D"]), "%0");
    assert.match(await wez.ok([...client, "-V"]), /^tmux /);
    const { code, stderr } = await wez.run([...client, "list-panes"], sabotage(wez, "list", 1, "kill -9 $PPID"));
    assert.deepEqual([code, stderr], [1, "server exited unexpectedly\n"]);
  }, { needs: [shell === "dash" ? "dash" : [], twinUnless(shell === "/bin/sh")] });
}

testOnWezTerm("a server that is killed 100 times among 8 callers repeats no call and hangs none", async (wez) => {
  const { between } = seeded(12);
  const sent = [];
  let kills = 0;
  const callers = times(8, async (caller) => {
    for (let n = 0; kills < 100; n++) {
      const word = `<${caller}.${n}>`;
      const answer = await wez.tryTmux("set", "-ga", "@words", word, ";", "display", "-p", `${word}#D`);
      sent.push({ word, isDone: answer.code === 0 });
      const outcomes = [{ code: 0, stdout: `${word}%0\n`, stderr: "" }, {
        code: 1,
        // The server may be killed between the output and the status.
        stdout: answer.stdout && `${word}%0\n`,
        stderr: "server exited unexpectedly\n",
      }];
      assert.deepEqual(answer, outcomes[Math.min(answer.code, 1)]);
    }
  });
  const killer = (async () => {
    const read = () => Number(Deno.readTextFileSync(`${wez.instance}/server/pid`));
    for (const killed = []; kills < 100; kills++) {
      const pid = await eventually(() =>
        !killed.includes(read()) && Deno.statSync(`${wez.instance}/server/${read()}/wake`) && read()
      );
      await new Promise((resolve) => setTimeout(resolve, between(0, 60)));
      Deno.kill(pid, "SIGKILL");
      killed.push(pid);
    }
  })();
  await Promise.all([callers, killer]).finally(() => kills = 100);
  const words = await wez.tmux("show", "-gv", "@words");
  for (const { word, isDone } of sent) {
    const count = words.split(word).length - 1;
    assert.ok(isDone ? count === 1 : count <= 1, `${word} ran ${count} times`);
  }
}, { needs: TEST_ALL });

testOnWezTerm("a server that is stopped, even in the middle of a call, is continued by the next call", async (wez) => {
  const pid = await serverOf(wez);
  Deno.kill(pid, "SIGSTOP");
  assert.equal(await wez.format("%0", "#{pid}"), `${pid}`);
  const stop = sabotage(wez, "list", 1, `kill -STOP $PPID; echo 1 >${wez.home}/stopped`);
  const held = wez.ok(["tmux", "list-panes", "-F", "#D"], stop);
  await eventually(() => wez.read("stopped"));
  assert.equal(await wez.format("%0", "#{pid}"), `${pid}`);
  assert.equal(await held, "%0");
});

testOnWezTerm("twenty first calls at once start one server, which checkup reports", async (wez) => {
  await killServer(wez);
  const pids = new Set(await times(20, () => wez.format("%0", "#{pid}")));
  assert.deepEqual([...pids], [`${await serverOf(wez)}`]);
  const table = new ProcessTable();
  const servers = (await wez.ok(["ps", "-A", "-o", "pid="])).match(/\d+/g)
    .filter((pid) => table.arguments(Number(pid)).join(" ").endsWith(`--server ${wez.instance}`));
  assert.deepEqual(servers, [...pids]);
  assert.match(
    (await wez.run(["claude-wez", "checkup"])).stdout,
    new RegExp(`ok +server +running, as process ${servers[0]}\n`),
  );
}, { needs: [TEST_ALL, "ps"] });

testOnWezTerm("the server keeps no file open after a call, and doesn't outlive its WezTerm", async (wez) => {
  const pid = await serverOf(wez);
  const open = () => namesIn(`/proc/${pid}/fd`).length;
  await wez.tmux("split-window", "cat");
  const before = open();
  for (let i = 0; i < 20; i++) {
    await wez.tmux("set", "-p", "@n", `${i}`, ";", "send-keys", "x", ";", "resize-pane", "-U");
  }
  await eventually(() => open() < before + 10);
  await wez.quit();
  await eventually(() => !findProcess(pid));
}, { needs: [TEST_ALL, LINUX] });

testOnWezTerm("after an upgrade the old server gives way", async (wez) => {
  const install = () => wez.ok([DENO, "run", "-A", `${ROOT}/install.ts`, "--no-tmux"], { base: wez.plain });
  for (const change of [() => install().then(() => wez.ok([".local/bin/claude-wez", "exec", "--", "true"])), install]) {
    const old = await serverOf(wez);
    await change();
    await eventually(async () => await serverOf(wez) !== old && !findProcess(old));
  }
}, { needs: TEST_ALL });
