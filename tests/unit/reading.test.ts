// Which screens the tracker reads.
import { needsReading, readingOf } from "../../lib/agents/reading.ts";
import { lastGoodRegistry } from "../../lib/agents/registry.ts";
import { parseScreen } from "../../lib/agents/screen.ts";
import { assert } from "../support/assert.ts";
import { test } from "../support/needs.ts";

const kind = lastGoodRegistry({ HOME: "/nonexistent" }).kinds.find(({ name }) => name === "codex");

/** An agent that has been printing for a minute, and whose screen was read five seconds ago. */
function atWork(now) {
  const pane = { id: "%1", title: "⠋ shop", cursorX: 2, cursorY: 1 };
  const watched = {
    pane,
    printed: now,
    printing: now - 60_000,
    agent: { kind, process: { active: true }, session: {} },
  };
  const reading = readingOf(watched, parseScreen(["esc to interrupt", "› "], 2, 1));
  watched.agent.reading = { ...reading, time: now - 5000 };
  return watched;
}

test("an agent at work is read again only when its cursor or its title changes, or its output ends", () => {
  const now = Date.now();
  const watched = atWork(now);
  const isReadAfter = (change, later = 0) =>
    needsReading({ ...watched, pane: { ...watched.pane, ...change } }, now + later, false);
  assert.deepEqual([isReadAfter({}), isReadAfter({ title: "⠙ shop" })], [false, false]);
  assert.deepEqual([isReadAfter({ cursorY: 2 }), isReadAfter({ title: "docs" }), isReadAfter({}, 1000)], [
    true,
    true,
    true,
  ]);
});
