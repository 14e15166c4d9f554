// An agent's status from look to look, and who announces each event.
import { AttentionTracker } from "../../lib/agents/status.ts";
import { builtInAgents } from "../../lib/agents/registry.ts";
import { parseScreen } from "../../lib/agents/screen.ts";
import { assert } from "../support/assert.ts";

const ROW = { pane_id: 1, tab_id: 1, is_active: true };
const FOCUS = { here: ROW, beside: { pane_id: 2, tab_id: 1 }, away: { pane_id: 3, tab_id: 2 } };
const VERDICTS = {
  work: { state: "busy", working: true },
  rest: { state: "ready", working: false },
  error: { state: "ready", working: false, failed: true },
  ask: { state: "asking", working: false, text: "May I?" },
  askMore: { state: "asking", working: false, text: "And this?" },
};

/** Each look is "VERDICT@FOCUS". Gives the last status, and every announcement as "EVENT by ANNOUNCER". */
async function watch(kind, looks, statusNote = "") {
  const agent = builtInAgents().find(({ name }) => name === kind);
  const tracker = new AttentionTracker();
  const told = [];
  let mark;
  for (const look of looks.split(" ")) {
    const [name, focus = "away"] = look.split("@");
    const { text = "", ...verdict } = VERDICTS[name];
    const identity = { agent, pane: { id: "%1", statusNote }, process: { pid: 7 }, title: "shop" };
    const seen = { ...identity, ...verdict, screen: parseScreen([text], 0, 0), since: 0 };
    [mark] = await tracker.update([seen], new Map([["%1", ROW]]), () => Promise.resolve([FOCUS[focus]]));
    if (mark.news.due) told.push(`${mark.news.due.event} by ${mark.news.due.announcer}`);
    mark.news.due = undefined;
  }
  return [mark.record.status, ...told];
}

Deno.test("each event is announced once, by the server unless the user seems to be looking", async () => {
  assert.deepEqual(await watch("claude", "work ask ask ask"), ["asking", "asking by server"]);
  assert.deepEqual(await watch("claude", "work ask@beside ask"), ["asking", "asking by server"]);
  assert.deepEqual(await watch("claude", "work ask@here ask"), ["asking", "asking by lua"]);
  assert.deepEqual(await watch("claude", "work rest rest rest"), ["finished", "finished by server"]);
  assert.deepEqual(await watch("claude", "work rest rest rest@here rest"), ["idle", "finished by server"]);
  assert.deepEqual(await watch("claude", "work rest@here rest@here rest@here"), ["idle", "finished by lua"]);
  assert.deepEqual(await watch("claude", "work error error error@here error"), ["failed", "failed by server"]);
  assert.deepEqual(await watch("claude", "work rest work"), ["working"]);
});

Deno.test("a dialog that follows another between two looks is announced too", async () => {
  const told = ["asking by server", "asking by server"];
  assert.deepEqual(await watch("claude", "ask askMore askMore askMore"), ["asking", ...told]);
});

Deno.test("Codex is left to announce itself only once its pane has had the focus, and never for an error", async () => {
  assert.deepEqual(await watch("codex", "work ask"), ["asking", "asking by server"]);
  assert.deepEqual(await watch("codex", "work@here ask work rest rest"), ["finished"]);
  assert.deepEqual(await watch("codex", "work@here error error"), ["failed", "failed by server"]);
});

Deno.test("a new server keeps a status, and doesn't announce it again", async () => {
  assert.deepEqual(await watch("claude", "rest rest", "7 finished 5 false"), ["finished"]);
  assert.deepEqual(await watch("claude", "ask ask", "7 asking 5 false"), ["asking"]);
  assert.deepEqual(await watch("claude", "rest rest", "8 finished 5 false"), ["idle"]);
});
