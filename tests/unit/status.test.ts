// An agent's status from look to look, and what is news.
import { advance } from "../../lib/agents/status.ts";
import { assert } from "../support/assert.ts";

const LOOKS = {
  work: { verdict: { state: "busy", working: true } },
  rest: { verdict: { state: "ready", working: false } },
  error: { verdict: { state: "ready", working: false, failed: true } },
  ask: { verdict: { state: "asking", working: false }, question: "May I?" },
  askMore: { verdict: { state: "asking", working: false }, question: "And this?" },
};

/** The looks are a second apart, and "@" says that the user sees the pane. Gives the last status, and then the news. */
function watch(looks, history = { status: "idle", since: 0, settled: 0 }) {
  const news = looks.split(" ").flatMap((look, at) => {
    const sighting = { time: 1000 * at, since: 1000 * at, isInSight: look.endsWith("@") };
    return advance(history, { ...sighting, ...LOOKS[look.replace("@", "")] });
  }).map(({ status }) => status);
  return [history.status, ...news].join(" ");
}

Deno.test("each question, failure and finish is news once", () => {
  assert.equal(watch("work ask ask ask"), "asking asking");
  assert.equal(watch("work rest rest rest"), "finished finished");
  assert.equal(watch("work error error error@ error"), "failed failed");
  assert.equal(watch("work error error work rest rest"), "finished failed finished");
});

Deno.test("a finish lasts until the user looks, and a half-drawn screen is none", () => {
  assert.equal(watch("work rest rest rest@ rest"), "idle finished");
  assert.equal(watch("work rest@ rest@ rest@"), "idle finished");
  assert.equal(watch("work rest work"), "working");
});

Deno.test("a dialog that follows another between two looks is news too", () => {
  assert.equal(watch("ask askMore askMore askMore"), "asking asking asking");
});

Deno.test("a new server keeps a status, and doesn't announce it again", () => {
  for (const looks of ["work rest rest", "ask"]) {
    const history = { status: "idle", since: 0, settled: 0 };
    const [status] = watch(looks, history).split(" ");
    assert.equal(watch(looks.split(" ").at(-1), JSON.parse(JSON.stringify(history))), status);
  }
});
