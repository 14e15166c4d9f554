// Waits keep their length, whatever the time is set to and however long they are.
import { ageOf, poll, sleep, within } from "../../lib/os/wait.ts";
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

Deno.test("a wait that is longer than a timer can count doesn't end at once", async () => {
  const soon = sleep(30).then(() => "done");
  assert.equal(await within(2 ** 40, soon), "done");
});
