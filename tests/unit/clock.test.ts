// Setting the time back stops nothing.
import { ageOf, poll } from "../../lib/os/wait.ts";
import { assert } from "../support/assert.ts";

Deno.test("a wait still ends, and a stored time counts as old, when the time is set back an hour", async () => {
  const { now } = Date;
  const stored = now();
  let tries = 0;
  const setBack = () => {
    Date.now = () => now() - 3_600_000;
    return ++tries > 500;
  };
  try {
    assert.equal(await poll(setBack, { timeout: 20, interval: 5 }), undefined);
    assert.equal(ageOf(stored), Infinity);
  } finally {
    Date.now = now;
  }
});
