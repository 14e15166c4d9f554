// No key goes astray while panes open and move. The stand-in's GUI has a user who types at the worst moments.
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { startLead } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const IN_GUI = { gui: "stand-in", cols: 120, rows: 30 };
const recorder = (name) => `stty raw -echo; echo recording; exec cat >>keys-${name}`;

async function record(wez, pane) {
  await wez.tmux("send-keys", "-t", pane, recorder("user"), "Enter");
  await eventually(async () => /^recording/m.test(await wez.screen(pane)));
}

async function assertTypesThrough(wez, work) {
  const typed = await wez.typeThrough(work);
  assert.notEqual(typed, "");
  // A key that went elsewhere shows as a gap before this one.
  await wez.type(".");
  await eventually(() => (wez.read("keys-user") + wez.read("keys-other")).includes("."));
  assert.deepEqual([wez.read("keys-user"), wez.read("keys-other")], [`${typed}.`, ""]);
}

for (const [where, domain] of [["the GUI", undefined], ["a GUI on a mux server", "unix"]]) {
  testOnWezTerm(`in ${where}, a key typed as each teammate opens reaches the lead`, async (wez) => {
    const { add } = await startLead(wez);
    await record(wez, "%0");
    await assertTypesThrough(wez, async () => {
      for (let i = 0; i < 3; i++) await add(recorder("other"));
    });
  }, { ...IN_GUI, domain });
}

testOnWezTerm("a key typed as each pane opens, moves or closes reaches the pane that has the focus", async (wez) => {
  await wez.tmux("split-window", "-d", recorder("other"), ";", "split-window", "-t", "%1");
  await record(wez, "%2");
  await assertTypesThrough(wez, async () => {
    await wez.tmux("split-window", "-d", "-b", "-t", "%0", recorder("other"));
    await wez.tmux("select-layout", "even-horizontal");
    await wez.tmux("swap-pane", "-d", "-s", "%0", "-t", "%1");
    await wez.tmux("kill-pane", "-t", "%0");
  });
}, IN_GUI);

testOnWezTerm("work in a tab that the user isn't looking at leaves the keyboard where it is", async (wez) => {
  await record(wez, "%0");
  await assertTypesThrough(wez, async () => {
    const pane = await wez.open(recorder("other"));
    await wez.tmux("split-window", "-d", "-t", pane, recorder("other"));
    await wez.tmux("select-pane", "-t", "%2");
  });
  assert.equal(await wez.format("@1", "#{pane_id}"), "%2");
}, IN_GUI);

testOnWezTerm("no key lands in a pane that moves into a narrow place", async (wez) => {
  await wez.tmux("split-window", "-d", recorder("other"), ";", "split-window", "-d", "-t", "%1", recorder("other"));
  await record(wez, "%0");
  await assertTypesThrough(wez, async () => {
    for (const layout of ["tiled", "main-vertical", "tiled", "even-vertical", "main-horizontal"]) {
      await wez.tmux("split-window", "-d", "-t", "%0", recorder("other"), ";", "select-layout", layout);
    }
  });
}, { ...IN_GUI, needs: TEST_ALL });
