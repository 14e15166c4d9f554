// pipe-pane under strain. Its ordinary answers are in the transcripts.
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { serverOf } from "../support/server.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const linesOf = (wez, name) => wez.read(name).split(/\r?\n/).slice(0, -1);
const logged = (wez, name, line) => eventually(() => linesOf(wez, name).includes(line), `${name} has ${line}`);

/** Opens a pane that runs a script at each Enter, and pipes it to a command. */
async function piped(wez, script, command = "cat >>~/piped") {
  const pane = await wez.open(`stty -echo; echo ready; while read -r line; do ${script}; done`);
  await wez.shows(pane, "ready");
  await wez.tmux("pipe-pane", "-t", pane, command);
  return pane;
}

const numbers = (count, first = 1) => Array.from({ length: count }, (_, i) => `${first + i}`);

testOnWezTerm(
  "a pipe gets each line once while the pane scrolls, though lines repeat and the scrollback is full",
  async (wez) => {
    const burst =
      'for i in $(seq 100); do echo $i; printf "same\\n%.0s" $(seq 20); sleep 0.005; done; echo "end $line"';
    const pane = await piped(wez, burst);
    const expected = [];
    for (const round of ["a", "b"]) {
      await wez.tmux("send-keys", "-t", pane, "-l", `${round}\r`);
      await logged(wez, "piped", `end ${round}`);
      expected.push(...numbers(100).flatMap((n) => [n, ...Array(20).fill("same")]), `end ${round}`);
    }
    assert.deepEqual(linesOf(wez, "piped"), expected);
  },
  { needs: TEST_ALL },
);

testOnWezTerm("a pipe repeats nothing after a full-screen program or a resize", async (wez) => {
  const pane = await piped(wez, 'eval "$line"');
  const run = async (script, last) => {
    await wez.tmux("send-keys", "-t", pane, script, "Enter");
    await logged(wez, "piped", last);
  };
  const long = "0".repeat(150);
  await run("echo one; echo two", "two");
  await run("printf '\\033[?1049h\\033[Hmenu\\n'", "menu");
  await run(`printf '\\033[?1049l'; seq 100; echo ${long}`, long);
  await run("printf '\\033[?1049h\\033[Heditor\\n'", "editor");
  await run("printf '\\033[?1049l'; echo back", "back");
  await wez.tmux("split-window", "-dh", "-t", pane, "cat");
  await run("echo narrow", "narrow");
  assert.deepEqual(linesOf(wez, "piped"), ["one", "two", "menu", ...numbers(100), long, "editor", "back", "narrow"]);
});

testOnWezTerm("a pipe that stops reading holds up nobody, and is told how much outran the scrollback", async (wez) => {
  const stalled = "while [ -d ~ ] && [ ! -e ~/go ]; do sleep 0.1; done; cat >~/piped";
  const pane = await piped(wez, "seq -f '%060.0f' 10000; echo end", stalled);
  const other = await piped(wez, "echo other", "cat >~/other");
  await wez.tmux("send-keys", "-t", pane, "Enter");
  await wez.shows(pane, "end");
  await wez.tmux("send-keys", "-t", other, "Enter");
  await logged(wez, "other", "other");
  wez.write("go", "");
  await logged(wez, "piped", "end");
  const got = [];
  for (const line of linesOf(wez, "piped").slice(0, -1)) {
    const lost = line.match(/^\[claude-wez: (\d+) rows lost; raise scrollback_lines\]$/)?.[1];
    got.push(...lost ? numbers(Number(lost), got.length + 1) : [`${Number(line)}`]);
  }
  assert.deepEqual(got, numbers(10_000));
}, { needs: TEST_ALL });

testOnWezTerm("hooks and pipes carry on after the server is killed", async (wez) => {
  await wez.tmux("set-hook", "-g", "pane-exited", 'run "echo #{hook_pane} >>~/log"');
  const doomed = (await wez.cli("split-pane", "--pane-id", 0)).trim();
  const pane = await piped(wez, "seq $line", "cat >~/piped");
  await wez.tmux("send-keys", "-t", pane, "1 100", "Enter");
  await logged(wez, "piped", "100");
  Deno.kill(await serverOf(wez), "SIGKILL");
  await wez.cli("kill-pane", "--pane-id", doomed);
  await wez.tmux("send-keys", "-t", pane, "101 200", "Enter");
  await logged(wez, "piped", "200");
  assert.deepEqual(linesOf(wez, "piped"), numbers(200));
  await logged(wez, "log", "%1");
  assert.deepEqual(linesOf(wez, "log"), ["%1"]);
}, { needs: TEST_ALL });

testOnWezTerm("a pipe that is set up in the call that starts a program has its first and last lines", async (wez) => {
  const program = "echo first; echo crashed >&2; exit 1";
  await wez.tmux("new-window", "-n", "job", program, ";", "pipe-pane", "-t", "job", "cat >~/piped; echo end >>~/piped");
  await logged(wez, "piped", "end");
  assert.deepEqual(linesOf(wez, "piped"), ["first", "crashed", "end"]);
});

testOnWezTerm("a slow command gets the end of a pane that has closed", async (wez) => {
  const slow = "until [ -e ~/go ]; do sleep 0.05; done; cat >~/piped; echo end >>~/piped";
  const pane = await piped(wez, "seq -f %0150g 1000; exit", slow);
  await wez.tmux("send-keys", "-t", pane, "Enter");
  await eventually(async () => !(await wez.paneIds()).includes(pane), "the pane closes");
  wez.write("go", "");
  await logged(wez, "piped", "end");
  assert.deepEqual(linesOf(wez, "piped"), [...numbers(1000).map((n) => n.padStart(150, "0")), "end"]);
});

testOnWezTerm("what is written to a pipe's named pipes reaches neither its pane nor its command", async (wez) => {
  const pane = await wez.open("echo ready; cat");
  await wez.shows(pane, "ready");
  await wez.tmux("pipe-pane", "-IO", "-t", pane, "until [ -e ~/go ]; do sleep 0.05; done; echo own; cat >~/piped");
  const forge = ["-exec", "sh", "-c", 'echo forged 1<>"$0"', "{}", ";", "-print"];
  assert.ok(
    await wez.ok(["find", `${wez.instance}/private/`, wez.instance, "-type", "p", "-path", "*/pipe*", ...forge]),
  );
  wez.write("go", "");
  await eventually(() => linesOf(wez, "piped").length >= 2);
  assert.deepEqual(linesOf(wez, "piped"), ["own", "own"]);
});
