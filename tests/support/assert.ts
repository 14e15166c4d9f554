// The one place that imports the assertions, so that another library is a small change.
import assert from "node:assert/strict";

export { assert };

const MAX_PAUSE = 400;

/** Polls until `check` gives something truthy, and returns it. A check that throws has not passed yet. */
export async function eventually(check, what = String(check), timeout = 20_000) {
  const deadline = Date.now() + timeout;
  // Many checks start a program, so a long wait asks less often, and leaves the processors to the other tests.
  let last;
  for (let pause = 25;; pause = Math.min(pause * 1.5, MAX_PAUSE)) {
    try {
      if ((last = await check())) return last;
    } catch (error) {
      last = error.message;
    }
    if (Date.now() > deadline) assert.fail(`never: ${what}\nlast: ${last}`);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** A seeded source of choices (mulberry32). */
export function seeded(seed) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let t = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  return { between, pick: (items) => items[between(0, items.length - 1)], chance: (odds) => next() < odds };
}
