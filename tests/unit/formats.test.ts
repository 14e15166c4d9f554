import { assert } from "../support/assert.ts";
import { formatAnswer } from "./fixtures/product.ts";
import { FORMATS } from "./fixtures/tmux-answers.ts";

for (const [name, cases] of Object.entries(FORMATS)) {
  Deno.test(name, async () => {
    for (const [format, expected] of cases) assert.deepEqual([format, await formatAnswer(format)], [format, expected]);
  });
}

// tmux has no such errors: it gives an empty value, or tries to make the whole of it.
Deno.test("a format that refers to itself, or that would be huge, fails with a message", async () => {
  assert.equal(await formatAnswer("#{E:@a}", ["@a #{E:@a}"]), "! format is nested more than 100 deep");
  assert.match(await formatAnswer("#{R:#{R:x,10000},10000}"), /^! the format's result /);
});
