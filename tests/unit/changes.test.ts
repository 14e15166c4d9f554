// The events that are found by comparing the model before and after a change.
import { eventsBetween, summarize } from "../../lib/mux/events/changes.ts";
import { killPane, selectPane, setZoom } from "../../lib/mux/model/panes.ts";
import {
  attachWindow,
  createSession,
  detachWindow,
  nameWindow,
  renameSession,
  resizeWindow,
  selectWindow,
} from "../../lib/mux/model/sessions.ts";
import { placeOfPane } from "../../lib/mux/model/state.ts";
import { announce } from "../../lib/mux/events/listeners.ts";
import { assert } from "../support/assert.ts";
import { addPane, addWindow, sampleState } from "./fixtures/product.ts";

const BY_USER = { isByUser: true };

/** `edit` is given the place of pane %0 and the state. */
function eventsOf(edit, { isByUser = false, state = sampleState() } = {}) {
  const before = summarize(state);
  edit({ ...placeOfPane(state, 0), state });
  return eventsBetween(before, summarize(state), isByUser);
}

function namesOf(edit, options) {
  return eventsOf(edit, options).map(({ name }) => name);
}

const kill = (pane) => ({ state }) => killPane(state, placeOfPane(state, pane));

Deno.test("a change that no hook is about makes no event", () => {
  assert.deepEqual(eventsOf(({ window }) => window.options["@note"] = "x"), []);
});

Deno.test("a new active pane comes before the layout, unless the old one has closed", () => {
  const split = ({ state, window }) => selectPane(state, window, addPane(state, 0, { axis: "height" }));
  assert.deepEqual(namesOf(split), ["window-pane-changed", "window-layout-changed"]);
  assert.deepEqual(namesOf(kill(0)), ["window-layout-changed", "window-pane-changed"]);
});

Deno.test("zooming changes the layout", () => {
  assert.deepEqual(namesOf(({ window }) => setZoom(window, true)), ["window-layout-changed"]);
});

Deno.test("a pane exits only if no command killed it", () => {
  assert.deepEqual(namesOf(kill(1)), ["window-layout-changed"]);
  const [exited] = eventsOf(kill(1), BY_USER);
  assert.deepEqual(exited, { name: "pane-exited", at: { session: 0, window: 0, pane: 1 }, pane: 1 });
});

Deno.test("a pane that stays after its program dies once, and doesn't exit later", () => {
  const state = sampleState();
  assert.deepEqual(namesOf(({ pane }) => pane.dead = { time: 1 }, { state, ...BY_USER }), ["pane-died"]);
  assert.deepEqual(namesOf(() => {}, { state, ...BY_USER }), []);
  assert.deepEqual(namesOf(kill(0), { state, ...BY_USER }), ["window-layout-changed", "window-pane-changed"]);
});

Deno.test("a renaming tells the new name", () => {
  assert.deepEqual(eventsOf(({ window }) => nameWindow(window, "new")), [
    { name: "window-renamed", at: { session: 0, window: 0 }, window: { id: 0, name: "new" } },
  ]);
  assert.deepEqual(eventsOf(({ state, session }) => renameSession(state, session, "zoo")), [
    { name: "session-renamed", at: { session: 0 }, session: { id: 0, name: "zoo" } },
  ]);
  assert.deepEqual(namesOf(({ pane }) => pane.title = { text: "new" }), ["pane-title-changed"]);
});

Deno.test("only the user's resizing resizes the client, and that once for all of a session's windows", () => {
  const resize = ({ session }) => session.windows.forEach((window) => resizeWindow(window, { width: 90, height: 30 }));
  const windows = Array(3).fill(["window-layout-changed", "window-resized"]).flat();
  assert.deepEqual(namesOf(resize), windows);
  assert.deepEqual(namesOf(resize, BY_USER), [...windows, "client-resized"]);
});

Deno.test("a session's window changes by a command or by hand, and the event is at the new one", () => {
  const placesOf = (edit) => eventsOf(edit).map(({ name, at }) => [name, at.window]);
  assert.deepEqual(placesOf(({ session }) => selectWindow(session, session.windows[1])), [[
    "session-window-changed",
    1,
  ]]);
  assert.deepEqual(placesOf(({ session }) => session.shown = { window: 2, over: 0 }), [["session-window-changed", 2]]);
  assert.deepEqual(placesOf(({ session }) => session.shown = { window: 2, over: 1 }), []);
});

Deno.test("a session's window is linked before it is created, and unlinked before it closes", () => {
  const create = ({ state }) => addWindow(state, createSession(state, "new"), 0, "first");
  assert.deepEqual(namesOf(create), ["window-linked", "session-created"]);
  assert.deepEqual(eventsOf(kill(5)).map(({ name, session, window }) => [name, session.name, window?.name]), [
    ["window-unlinked", "work", "build"],
    ["session-closed", "work", undefined],
  ]);
});

Deno.test("a window whose last program ends leaves the layout before it is unlinked", () => {
  assert.deepEqual(namesOf(kill(3), BY_USER), ["pane-exited", "window-layout-changed", "window-unlinked"]);
});

Deno.test("a window that moves is linked to its new session and unlinked from the old", () => {
  const events = eventsOf(({ state, session }) => {
    const logs = session.windows[1];
    detachWindow(state, session, logs);
    attachWindow(state.sessions[1], logs, 1);
  });
  assert.deepEqual(events.map(({ name, session }) => `${name} ${session.name}`), [
    "window-linked work",
    "window-unlinked main",
  ]);
});

Deno.test("the focus is reported only while it is watched, and not as leaving a pane that has closed", () => {
  const state = sampleState();
  const focusing = (pane, edit = () => {}) =>
    eventsOf((place) => {
      edit(place);
      state.focus = { pane };
    }, { state }).filter(({ name }) => /focus|client/.test(name)).map(({ name, pane }) => [name, pane]);
  assert.deepEqual(focusing(1), []);
  assert.deepEqual(focusing(2), [["pane-focus-out", 1], ["pane-focus-in", 2]]);
  assert.deepEqual(focusing(0, kill(2)), [["pane-focus-in", 0]]);
  assert.deepEqual(focusing(5), [["client-session-changed", undefined], ["pane-focus-out", 0], ["pane-focus-in", 5]]);
});

Deno.test("a buffer that gets new contents is deleted and then changed", () => {
  const state = sampleState();
  const having = (...buffers) => namesOf(() => state.buffers = buffers, { state });
  assert.deepEqual(having({ name: "b", file: 1 }), ["paste-buffer-changed"]);
  assert.deepEqual(having({ name: "b", file: 2 }), ["paste-buffer-deleted", "paste-buffer-changed"]);
  assert.deepEqual(having(), ["paste-buffer-deleted"]);
});

Deno.test("however many events wait for a hook, the next one waits too", () => {
  const state = { sessions: [], options: { session: { "session-renamed": { 0: "" } }, window: {} } };
  for (let count = 0; count < 600; count++) announce(state, [{ name: "session-renamed", at: {} }], 0);
  assert.equal(state.events.length, 600);
});
