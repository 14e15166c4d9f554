// The server: a call through it is like a direct one, and nothing that befalls it loses or repeats a call.
import { namesIn } from "../lib/os/paths.ts";
import { findProcess, ProcessTable } from "../lib/os/processes.ts";
import { assert, eventually, seeded } from "./support/assert.ts";
import { LINUX } from "./support/needs.ts";
import { sabotage } from "./support/sabotage.ts";
import { serverOf } from "./support/server.ts";
import { wezTermCalls } from "./support/team.ts";
import { testOnWezTerm } from "./support/terminal.ts";
import { DENO, ROOT, toolsBin } from "./support/tools.ts";

const DIRECT = { env: { CLAUDE_WEZ_DIRECT: "1" } };
const times = (count, action) => Promise.all(Array.from({ length: count }, (_, i) => action(i)));

/** Options for a call, after which the file `parent` holds the pid of the process that ran `wezterm` for it. */
const witness = (wez) => sabotage(wez, "list", 1, `echo $PPID >${wez.home}/parent`);

async function killServer(wez) {
  const pid = await serverOf(wez);
  Deno.kill(pid, "SIGKILL");
  await eventually(() => !findProcess(pid));
}

testOnWezTerm("a call through the server gives the bytes and the status of a direct one", async (wez) => {
  const pid = await serverOf(wez);
  await wez.ok(["tmux", "list-panes"], witness(wez));
  assert.equal(wez.read("parent"), `${pid}\n`);
  const bytes = Uint8Array.from({ length: 200_000 }, (_, i) => i % 256);
  await wez.ok(["tmux", "load-buffer", "-b", "long", "-"], { input: bytes });
  await wez.ok(["tmux", "load-buffer", "-b", "short", "-"], { input: bytes.subarray(0, 256) });
  wez.write("a folder/file", "");
  const script = `cd 'a folder'; export OWN=$'two\\nlines \\xff'
    for buffer in long short; do tmux show-buffer -b $buffer | cksum; done
    tmux display -p '' \\; display -lp $'\\\\c %s \\r' \\; show-environment -g OWN \\; show-buffer -b short \\; kill-pane -t %9 2>&1 | cksum
    tmux new-window -P -F '#{pane_start_path}' cat \\; kill-window; tmux frobnicate; echo $?; tmux -Q; echo $?
    tmux load-buffer /dev/fd/8 \\; show-buffer 8<<<inherited; tmux set -g @long $(printf %0100000d 7) \\; display -p '#{n:@long}'`;
  const served = await wez.sh(script);
  assert.match(served.stdout, /a folder\n1\n1\ninherited\n100000\n$/);
  assert.deepEqual(served, await wez.sh(script, DIRECT));
});

testOnWezTerm("the server starts no program to list the panes, and sees each change at once", async (wez) => {
  await serverOf(wez);
  await eventually(async () => (await wezTermCalls(wez, "list-panes")).length === 0);
  await wez.cli("split-pane", "--pane-id", 0, "--", "cat");
  assert.deepEqual(await wezTermCalls(wez, "list-panes"), []);
  assert.equal(await wez.format("%0", "#{window_panes}"), "2");
  for (const pane of [0, 1, 0]) {
    await wez.cli("activate-pane", "--pane-id", pane);
    assert.equal(await wez.format(`%${pane}`, "#{pane_active}"), "1");
  }
});

testOnWezTerm("the server goes on asking a wezterm whose listing is not the same as the socket's", async (wez) => {
  await serverOf(wez);
  const other = `#!/bin/sh\n${toolsBin()}/wezterm "$@" | sed 's/"cursor_x": *[0-9]*/"cursor_x": 77/'\n`;
  wez.write("other/wezterm", other, 0o755);
  wez.env.WEZTERM_EXECUTABLE_DIR = `${wez.home}/other`;
  for (let i = 0; i < 3; i++) assert.equal(await wez.format("%0", "#{cursor_x}"), "77");
});

// On a Mac, /bin/sh is bash 3.2.
for (const shell of ["/bin/sh", "dash", "bash"]) {
  testOnWezTerm(`under ${shell}, a call that the server declines or dies in comes to an end`, async (wez) => {
    await serverOf(wez);
    const client = [shell, `${wez.instance}/bin/tmux`];
    assert.equal(await wez.ok([...client, "display", "-p", "#D"]), "%0");
    assert.match(await wez.ok([...client, "-V"]), /^tmux /);
    const { code, stderr } = await wez.run([...client, "list-panes"], sabotage(wez, "list", 1, "kill -9 $PPID"));
    assert.deepEqual([code, stderr], [1, "server exited unexpectedly\n"]);
  }, { needs: shell === "dash" ? ["dash"] : [] });
}

testOnWezTerm("long output reaches a non-blocking pipe whole", async (wez) => {
  const input = Array.from({ length: 100_000 }, (_, i) => `${i}\n`).join("");
  await wez.ok(["tmux", "load-buffer", "-"], { input });
  const unblock = "use Fcntl; fcntl(STDOUT, F_SETFL, O_NONBLOCK); exec @ARGV";
  for (const options of [{}, DIRECT]) {
    assert.ok((await wez.sh(`perl -e '${unblock}' tmux show-buffer | { sleep 1; cat; }`, options)).stdout === input);
  }
}, { needs: ["perl", LINUX] });

testOnWezTerm("a call can close its own pane, and Ctrl-C cancels wait-for", async (wez) => {
  await serverOf(wez);
  await wez.open(`trap '' HUP; tmux kill-pane -t "$TMUX_PANE" \\; set -g @after yes; echo $? >status`);
  await eventually(() => wez.read("status") === "0\n");
  assert.equal(await wez.tmux("show", "-gv", "@after"), "yes");

  const waiting = wez.spawn(["tmux", "wait-for", "channel"]);
  await eventually(() => namesIn(`${wez.instance}/tickets`).length === 1);
  waiting.kill("SIGINT");
  assert.equal((await waiting.output()).signal, "SIGINT");
  await wez.tmux("wait-for", "-S", "channel", ";", "wait-for", "channel");
});

testOnWezTerm("callers at the same moment keep their own keys, environments and answers", async (wez) => {
  await serverOf(wez);
  const pane = await wez.open("stty raw -echo; echo ready; exec cat >got");
  await wez.shows(pane, "ready");
  const texts = [..."abcdefghijklmnop"].map((letter) => letter.repeat(9000));
  const answers = await times(
    texts.length,
    (i) =>
      wez.ok(["tmux", "send-keys", "-t", pane, "-l", texts[i], ";", "display", "-p", "#{OWN}"], {
        env: { OWN: `${i}` },
      }),
  );
  assert.deepEqual(answers.map(Number), [...texts.keys()]);
  await eventually(() => wez.read("got").length === texts.join("").length);
  assert.deepEqual(wez.read("got").match(/(.)\1*/g).sort(), texts);
});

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
        stdout: "",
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
});

testOnWezTerm("a server that is stopped, even in the middle of a call, goes on", async (wez) => {
  const pid = await serverOf(wez);
  Deno.kill(pid, "SIGSTOP");
  assert.equal(await wez.format("%0", "#{pid}"), `${pid}`);
  assert.equal(await wez.ok(["tmux", "list-panes", "-F", "#D"], sabotage(wez, "list", 1, "kill -STOP $PPID")), "%0");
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
});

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
}, { needs: [LINUX] });

testOnWezTerm("a caller in a read-only sandbox is not served", async (wez) => {
  await serverOf(wez);
  const sandboxed = (...argv) => wez.run(["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", ...argv]);
  const { code, stderr } = await sandboxed("tmux", "new-window", "touch escaped");
  assert.equal(code, 1);
  assert.match(stderr, /Read-only file system/);
  assert.deepEqual([await wez.paneIds(), wez.read("escaped")], [["%0"], ""]);
}, { needs: ["bwrap"] });

testOnWezTerm("a request from a caller that has claimed no slot is dropped", async (wez) => {
  const slot = `${wez.instance}/server/${await serverOf(wez)}/0`;
  const request = `printf '%s\\0' $$ $PPID / 4 set -g @forged yes "TMUX=$TMUX" ''`;
  assert.equal((await wez.sh(`exec 8<${slot}.reply; ${request} >${slot}.request; cat <&8`)).stdout, "");
  assert.equal(await wez.tmux("show", "-gqv", "@forged"), "");
});

testOnWezTerm("after an upgrade the old server gives way", async (wez) => {
  const install = () => wez.ok([DENO, "run", "-A", `${ROOT}/install.ts`, "--no-tmux"], { base: wez.plain });
  for (const change of [() => install().then(() => wez.ok([".local/bin/claude-wez", "exec", "--", "true"])), install]) {
    const old = await serverOf(wez);
    await change();
    await eventually(async () => await serverOf(wez) !== old && !findProcess(old));
  }
});
