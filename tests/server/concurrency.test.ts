// Callers that overlap keep their own answers, and a slow one holds up no other.
import { writeToTty } from "../../lib/os/tty.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { patient, sabotage } from "../support/sabotage.ts";
import { serverOf } from "../support/server.ts";
import { geometry } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const times = (count, action) => Promise.all(Array.from({ length: count }, (_, i) => action(i)));

async function openDeaf(wez, first = "true") {
  const pane = await wez.open(`${first}; echo deaf; exec sleep 600`);
  await wez.shows(pane, "deaf");
  return pane;
}

/** A run that a test can ask whether it has ended. */
function watched(running) {
  const run = { hasEnded: false, ended: running.finally(() => run.hasEnded = true) };
  return run;
}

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

testOnWezTerm("a pane that Ctrl-S has stopped holds up nobody, and gets its title when it goes on", async (wez) => {
  const pane = await openDeaf(wez);
  const tty = await wez.format(pane, "#{pane_tty}");
  await wez.tmux("send-keys", "-t", pane, "C-s");
  await eventually(() => writeToTty(tty, ".", 20).then(() => false, () => true), "the pane's output stops");

  const reset = watched(wez.run(["tmux", "set", "-g", "@began", "1", ";", "send-keys", "-R", "-t", pane], patient()));
  await eventually(() => wez.tmux("show", "-gqv", "@began"), "the reset begins");
  await wez.tmux("select-pane", "-t", pane, "-T", "later", ";", "select-pane", "-t", pane, "-P", "bg=red");
  assert.equal(await wez.format(pane, "#T"), "later");
  assert.equal(reset.hasEnded, false);

  await wez.tmux("send-keys", "-t", pane, "C-q");
  assert.equal((await reset.ended).code, 0);
  await eventually(async () => await wez.format(pane, "#T") && (await wez.rows())[1].title === "later");
});

testOnWezTerm("a slow capture, a reader that has stopped and a stubborn program hold up nobody", async (wez) => {
  const untilFree = `until [ -e ${wez.home}/free ]; do sleep 0.05; done`;
  const stubborn = await wez.open(`trap 'echo 1 >hung-up' HUP; echo ready; ${untilFree}`);
  await wez.shows(stubborn, "ready");
  await wez.ok(["tmux", "load-buffer", "-"], { input: "x".repeat(1_000_000) });
  const slowText = sabotage(wez, "get-text", 1, `echo 1 >${wez.home}/capturing; ${untilFree}`);
  const slow = [
    wez.run(["tmux", "capture-pane", "-p", "-S", "-"], patient(slowText)),
    wez.sh(`tmux show-buffer | { head -c 1 >reading; ${untilFree}; }`),
    wez.run(["tmux", "respawn-pane", "-k", "-t", stubborn, "cat"], patient()),
  ].map(watched);
  await eventually(() => ["capturing", "reading", "hung-up"].every((name) => wez.read(name)), "all three are waiting");

  assert.match(await wez.ok(["tmux", "list-panes"], { env: { CLAUDE_WEZ_LOG: `${wez.home}/log` } }), /history 0\//);
  assert.doesNotMatch(wez.read("log"), /get-text/);
  assert.deepEqual(slow.map(({ hasEnded }) => hasEnded), [false, false, false]);
  wez.write("free", "");
  for (const { ended } of slow) assert.equal((await ended).code, 0);

  // A program that never gives way is killed, once its time is up.
  const deaf = await openDeaf(wez, "trap '' HUP");
  await wez.tmux("respawn-pane", "-k", "-t", deaf, "echo successor; exec cat");
  await wez.shows(deaf, "successor");
});

testOnWezTerm("20 splits at once, 20 kills at once and layouts at once lose no pane", async (wez) => {
  await wez.tmux("split-window", "-d", "-h", "-l", "20", "cat");
  const splits = await times(
    20,
    () => wez.tryTmux("split-window", "-d", "-t", "%0", "-l", "2", "-P", "-F", "#D", "cat"),
  );
  const ids = splits.filter(({ code }) => code === 0).map(({ stdout }) => stdout.trim());
  assert.equal(new Set(ids).size, 16);
  assert.deepEqual(
    splits.filter(({ code }) => code !== 0).map(({ stderr }) => stderr),
    Array(4).fill("no space for new pane\n"),
  );
  await times(4, (i) => wez.tmux("select-layout", ["tiled", "even-horizontal", "main-vertical", "main-horizontal"][i]));
  assert.equal((await geometry(wez)).length, 18);
  await times(20, (i) => wez.tryTmux("kill-pane", "-t", ids[i % ids.length]));
  assert.deepEqual([await wez.paneIds(), (await wez.rows()).length], [["%0", "%1"], 2]);
}, { needs: TEST_ALL });
