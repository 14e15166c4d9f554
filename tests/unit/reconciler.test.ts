// The reconciler, on a model of WezTerm that has its traps.
import { panesOf, rectangles } from "../../lib/layout/cell.ts";
import { arrange, PRESETS } from "../../lib/layout/presets.ts";
import { moveDivider } from "../../lib/layout/resize.ts";
import { Listing } from "../../lib/mux/reconciler/listing.ts";
import { killPane, selectPane, setZoom, swapPanes } from "../../lib/mux/model/panes.ts";
import { createSession, freeIndex, nameWindow } from "../../lib/mux/model/sessions.ts";
import { allPlaces, placeOfPane } from "../../lib/mux/model/state.ts";
import { assert, seeded } from "../support/assert.ts";
import { ModelWezTerm } from "./fixtures/model-wezterm.ts";
import { addPane, addWindow, Reconciler } from "./fixtures/product.ts";

const LARGE = { cols: 200, rows: 60 };
const MAIN_PANE = { sizes: (_axis, room) => ({ main: Math.floor(room / 2), other: 0 }), maxColumns: 0 };

function start(options) {
  const model = new ModelWezTerm(options);
  return { model, reconciler: new Reconciler(model) };
}

/** The user's pane on the left, with the focus, and panes 1 and 2 in a column. */
async function startWithThree(options) {
  const { model, reconciler } = start(options);
  await reconciler.change((state) => addPane(state, 0, { axis: "width", size: 30 }));
  await reconciler.change((state) => addPane(state, 1, { axis: "height", size: 8 }));
  model.requests.length = 0;
  return { model, reconciler };
}

const firstWindow = (state) => state.sessions[0].windows[0];

function geometry(model) {
  return model.rows.map(({ pane_id, size, left_col, top_row, is_active }) =>
    `${pane_id} ${size.cols}x${size.rows}+${left_col}+${top_row}${is_active ? "*" : ""}`
  );
}

function usePreset(window, preset) {
  window.layout = arrange(preset, window.panes.map(({ id }) => id), window.layout, MAIN_PANE);
}

function swap(state, a, b) {
  swapPanes(placeOfPane(state, a), placeOfPane(state, b));
}

/** WezTerm has the state's panes and no others, each in its cell, and none was lost on the way. */
function assertMatches(model, state, message) {
  const wanted = allPlaces(state).map(({ window, pane }) => {
    const { left, top, width, height } = rectangles(window.layout).find((cell) => cell.pane === pane.id);
    return [pane.wez, window.tab, left, top, width, height, window.active === pane.id].join();
  });
  const listed = model.rows.map(({ pane_id, tab_id, left_col, top_row, size, is_active }) =>
    [pane_id, tab_id, left_col, top_row, size.cols, size.rows, is_active].join()
  );
  assert.deepEqual(listed.sort(), wanted.sort(), message);
  assert.deepEqual(model.opened.filter((pane) => !pane.wasKilled && !model.mux.panes.includes(pane)), [], message);
  assert.deepEqual(model.rows.filter((row) => row.workspace !== "default"), [], message);
}

/** One change of the kinds that commands make. The user's pane stays open, and stays active in its window. */
function editAtRandom({ pick, between, chance }, state) {
  const { session, window, pane } = pick(allPlaces(state));
  const other = pick(window.panes);
  const axis = pick(["width", "height"]);
  const isRoomy = rectangles(window.layout).every((cell) => cell[axis] >= 12) && window.panes.length < 6;
  const split = () => isRoomy && addPane(state, pane.id, { axis, before: chance(0.5), full: chance(0.2) });
  pick([
    split,
    split,
    split,
    () => usePreset(window, pick(PRESETS)),
    () => other !== pane && swap(state, pane.id, other.id),
    () => isRoomy && moveDivider(window.layout, pane.id, axis, between(-4, 4)),
    () => pane.id !== 0 && killPane(state, { session, window, pane }),
    () => session.windows.length < 2 && addWindow(state, session, freeIndex(state, session), "new", window.layout),
    () => window !== firstWindow(state) && selectPane(state, window, pane),
  ])();
}

Deno.test("the user's windows, tabs and panes become sessions, windows and layouts", async () => {
  const { model, reconciler } = start();
  await model.cli("split-pane", "--pane-id", 0, "--right", "--cells", 30);
  await model.cli("spawn", "--pane-id", 0);
  await model.cli("set-tab-title", "--tab-id", 1, "notes");
  await model.cli("spawn", "--new-window");
  const state = await reconciler.observe();
  const places = allPlaces(state).map(({ session, window, pane }) => `${session.name}:${window.index} ${pane.wez}`);
  assert.deepEqual(places, ["wezterm:0 0", "wezterm:0 1", "wezterm:1 2", "wezterm-1:2 3"]);
  assert.equal(state.sessions[0].windows[1].name, "notes");
  assert.ok(allPlaces(state).every(({ pane }) => !pane.ours));
  assertMatches(model, state);
  assert.deepEqual(model.requests, ["list"]);
});

Deno.test("a pane keeps its id when the user moves it, and a closed pane's id is not used again", async () => {
  const { model, reconciler } = await startWithThree();
  await model.cli("move-pane-to-new-tab", "--pane-id", 1);
  await model.cli("kill-pane", "--pane-id", 2);
  await model.cli("split-pane", "--pane-id", 0, "--bottom");
  const state = await reconciler.observe();
  assert.deepEqual(state.sessions[0].windows.map(({ layout }) => panesOf(layout)), [[0, 3], [1]]);
  assertMatches(model, state);
});

Deno.test("new panes get their cells and their programs, and the focus stays", async () => {
  const { model } = await startWithThree();
  assert.deepEqual(geometry(model), ["0 49x24+0+0*", "1 30x15+50+0", "2 30x8+50+16"]);
  assert.ok(model.opened.every((pane) => pane.isRunning));
});

Deno.test("when WezTerm already matches, it is only listed", async () => {
  const { model, reconciler } = await startWithThree();
  await reconciler.change(() => {});
  assert.deepEqual(model.requests, ["list"]);
});

Deno.test("sizes change with no move and no change of focus", async () => {
  const { model, reconciler } = await startWithThree();
  await reconciler.change((state) => moveDivider(firstWindow(state).layout, 0, "width", -9));
  assert.deepEqual(geometry(model), ["0 40x24+0+0*", "1 39x15+41+0", "2 39x8+41+16"]);
  assert.deepEqual(model.requests.filter((name) => name === "move" || name === "focus"), []);
});

Deno.test("a swap moves one pane out and in again", async () => {
  const { model, reconciler } = await startWithThree();
  await reconciler.change((state) => swap(state, 1, 2));
  assert.deepEqual(geometry(model), ["0 49x24+0+0*", "2 30x15+50+0", "1 30x8+50+16"]);
  assert.equal(model.requests.filter((name) => name === "move").length, 2);
});

Deno.test("a zoomed tab is unzoomed for its work, and zoomed again", async () => {
  const { model, reconciler } = await startWithThree();
  await reconciler.change((state) => setZoom(firstWindow(state), true));
  await reconciler.change((state) => swap(state, 1, 2));
  assert.deepEqual(geometry(model), ["0 80x24+0+0*", "2 30x15+50+0", "1 30x8+50+16"]);
  assert.equal(model.rows[0].is_zoomed, true);
});

Deno.test("a window's name becomes its tab's title", async () => {
  const { model, reconciler } = start();
  await reconciler.change((state) => nameWindow(firstWindow(state), "build\x07 logs"));
  assert.equal(model.rows[0].tab_title, "build logs");
});

Deno.test("a new window opens behind the user's, and comes forward only when it is shown", async () => {
  const { model, reconciler } = start({ gui: "own" });
  await reconciler.change((state) => addWindow(state, state.sessions[0], 1, "new"));
  assert.deepEqual(model.rows.map((row) => [row.window_id, row.tab_id === 0]), [[0, true], [0, false]]);
  assert.equal(model.mux.gui.focusedPane.id, 0);
  await reconciler.change(() => {}, { showing: 1 });
  assert.equal(model.mux.gui.focusedPane.id, 1);
});

Deno.test("a detached session has a workspace of its own, until it is attached", async () => {
  const { model, reconciler } = start({ gui: "own" });
  const seen = () => [model.rows[1].workspace, model.mux.gui.focusedPane.id];
  await reconciler.change((state) => {
    const session = Object.assign(createSession(state, "away"), { becoming: "detached" });
    addWindow(state, session, 0, "new");
  });
  assert.deepEqual(seen(), ["tmux:away", 0]);
  await reconciler.change((state) => state.sessions[0].becoming = "attached");
  assert.deepEqual(seen(), ["default", 1]);
});

Deno.test("with a GUI attached to a mux server, a pane opens but none is moved", async () => {
  const { model, reconciler } = start({ gui: "attached" });
  await reconciler.change((state) => addPane(state, 0, { axis: "width", size: 30 }));
  await assert.rejects(reconciler.change((state) => swap(state, 0, 1)), /can't move panes while a GUI is attached/);
  assert.deepEqual(geometry(model), ["0 49x24+0+0*", "1 30x24+50+0"]);
  assert.ok(!model.requests.includes("move"));
});

Deno.test("sizes that an attached GUI undoes with a stale answer are sent again", async () => {
  const { model, reconciler } = start({ gui: "attached" });
  await model.cli("split-pane", "--pane-id", 0, "--right", "--cells", 30);
  let hasAnswered = false;
  model.beforeRequest = async (name) => {
    if (hasAnswered || name !== "list" || !model.requests.includes("resize")) return;
    hasAnswered = true;
    await model.cli("adjust-pane-size", "--pane-id", 0, "--amount", 9, "Right");
  };
  await reconciler.change((state) => moveDivider(firstWindow(state).layout, 0, "width", -9));
  assert.ok(hasAnswered);
  assert.deepEqual(geometry(model), ["0 40x24+0+0", "1 39x24+41+0*"]);
});

Deno.test("work that something keeps undoing ends in an error", async () => {
  const { model, reconciler } = await startWithThree();
  model.beforeRequest = (name) => name === "list" && model.cli("zoom-pane", "--pane-id", 0, "--zoom");
  await assert.rejects(reconciler.change((state) => setZoom(firstWindow(state), false)), /did not settle/);
});

/** Plays a change that moves panes, once for each request that it makes. */
async function atEachRequest(play) {
  const edit = (state) => usePreset(firstWindow(state), "even-vertical");
  const trial = await startWithThree();
  await trial.reconciler.change(edit);
  assert.ok(trial.model.requests.includes("move"));
  // The first request is the listing that comes before the edit.
  const counts = [...trial.model.requests.keys()].slice(1);
  await Promise.all(counts.map(async (count) => play({ ...await startWithThree(), edit, count })));
}

Deno.test("wherever a call is cut off, the next one finishes its work", async () => {
  await atEachRequest(async ({ model, reconciler, edit, count }) => {
    await assert.rejects(reconciler.change(edit, { wezterm: model.connection(count) }), /cut off/);
    const state = await reconciler.observe();
    assert.deepEqual(geometry(model), ["0 80x8+0+0*", "1 80x7+0+9", "2 80x7+0+17"], `after ${count} requests`);
    assert.equal(state.pending, undefined);
  });
});

for (
  const [deed, words, panes] of [
    ["closes", ["kill-pane", "--pane-id", 2], [0, 1]],
    ["opens", ["split-pane", "--pane-id", 0, "--right"], [0, 1, 2, 3]],
  ]
) {
  Deno.test(`whenever the user ${deed} a pane in the middle of a layout, no pane is lost or left hidden`, async () => {
    await atEachRequest(async ({ model, reconciler, edit, count }) => {
      model.beforeRequest = () => model.requests.length === count && model.cli(...words);
      await reconciler.change(edit);
      const state = await reconciler.observe();
      assert.deepEqual(model.rows.map((row) => row.pane_id).sort(), panes, `after ${count} requests`);
      assert.deepEqual(model.rows.filter((row) => row.workspace !== "default"), []);
      assert.equal(allPlaces(state).length, panes.length);
    });
  });
}

Deno.test("after any series of changes, WezTerm has the layouts that were asked for", async () => {
  for (let seed = 1; seed <= 30; seed++) {
    const random = seeded(seed);
    const { model, reconciler } = start(LARGE);
    for (let step = 0; step < 15; step++) {
      let asked;
      const layoutsOf = (state) => state.sessions[0].windows.map(({ layout }) => rectangles(layout));
      const state = await reconciler.change((state) => {
        editAtRandom(random, state);
        asked = layoutsOf(state);
      });
      assert.deepEqual(layoutsOf(state), asked, `seed ${seed}, step ${step}`);
      assertMatches(model, state, `seed ${seed}, step ${step}`);
    }
  }
});

Deno.test("a key typed at any moment goes to the user's pane, or to one that has no program and passes it on", async () => {
  let passedOn = 0;
  for (let seed = 1; seed <= 30; seed++) {
    const random = seeded(seed);
    const { model, reconciler } = start({ ...LARGE, gui: "own" });
    for (let step = 0; step < 15; step++) {
      const focused = new Set();
      model.beforeRequest = () => {
        const pane = model.mux.gui.focusedPane;
        assert.ok(pane.id === 0 || !pane.isRunning, `seed ${seed}, step ${step}: pane ${pane.id} has the keyboard`);
        if (pane.id !== 0) focused.add(pane);
      };
      assertMatches(model, await reconciler.change((state) => editAtRandom(random, state)));
      assert.equal(model.mux.gui.focusedPane.id, 0);
      for (const pane of focused) assert.equal(pane.passesKeysTo, 0, `seed ${seed}, step ${step}`);
      passedOn += focused.size;
    }
  }
  assert.ok(passedOn > 30);
});

Deno.test("a GUI that still names a pane that has closed is asked again where the keyboard is", async () => {
  const named = [7, 7, 0];
  const listing = new Listing({
    list: () => [{ pane_id: 0, tab_id: 3 }],
    clients: () => [{ focused_pane_id: named.shift() }],
  });
  await listing.renew();
  assert.equal(await listing.hasKeyboard({ tab: 3 }), true);
});
