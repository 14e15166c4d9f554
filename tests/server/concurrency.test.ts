// Callers that overlap keep their own answers, and a slow one holds up no other.
import { assert, eventually } from "../support/assert.ts";
import { sabotage } from "../support/sabotage.ts";
import { serverOf } from "../support/server.ts";
import { geometry } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const times = (count, action) => Promise.all(Array.from({ length: count }, (_, i) => action(i)));

async function openDeaf(wez, first = "true") {
  const pane = await wez.open(`${first}; echo deaf; exec sleep 600`);
  await wez.shows(pane, "deaf");
  return pane;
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
  await wez.tmux("send-keys", "-t", pane, "C-s");
  const waiting = wez.tryTmux("send-keys", "-R", "-t", pane);
  await wez.tmux("select-pane", "-t", pane, "-T", "later", ";", "select-pane", "-t", pane, "-P", "bg=red");
  assert.equal(await wez.format(pane, "#T"), "later");
  await waiting;
  await wez.tmux("send-keys", "-t", pane, "C-q");
  await eventually(async () => await wez.format(pane, "#T") && (await wez.rows())[1].title === "later");
});

testOnWezTerm("a slow capture, a reader that has stopped and a stubborn program hold up nobody", async (wez) => {
  const stubborn = await openDeaf(wez, "trap '' HUP");
  await wez.ok(["tmux", "load-buffer", "-"], { input: "x".repeat(1_000_000) });
  const hold = `echo 1 >${wez.home}/held; until [ -e ${wez.home}/free ]; do sleep 0.05; done`;
  const slow = [
    wez.run(["tmux", "capture-pane", "-p", "-S", "-"], sabotage(wez, "get-text", 1, hold)),
    wez.sh("tmux show-buffer | until [ -e free ]; do sleep 0.05; done"),
    wez.tryTmux("respawn-pane", "-k", "-t", stubborn, "cat"),
  ];
  await eventually(() => wez.read("held"));
  assert.match(await wez.ok(["tmux", "list-panes"], { env: { CLAUDE_WEZ_LOG: `${wez.home}/log` } }), /history 0\//);
  assert.doesNotMatch(wez.read("log"), /get-text/);
  wez.write("free", "");
  assert.deepEqual((await Promise.all(slow)).map(({ code }) => code), [0, 0, 0]);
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
});
