import { assert } from "../support/assert.ts";
import { targetAnswer } from "./fixtures/product.ts";
import { TARGETS } from "./fixtures/tmux-answers.ts";

for (const [name, cases] of Object.entries(TARGETS)) {
  Deno.test(name, async () => {
    for (const [kind, target, expected] of cases) {
      assert.deepEqual([target, await targetAnswer(kind, target)], [target, expected]);
    }
  });
}
