import { assert } from "../support/assert.ts";
import { formatAnswer } from "./fixtures/product.ts";
import { OPTIONS } from "./fixtures/tmux-answers.ts";

for (const [name, cases] of Object.entries(OPTIONS)) {
  Deno.test(name, async () => {
    for (const [settings, format, expected] of cases) {
      assert.deepEqual([settings, await formatAnswer(format, settings)], [settings, expected]);
    }
  });
}
