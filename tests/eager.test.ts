// The installer's rewriting of the tmux bundle. Every test that runs the installed program runs its result.
import { finishEager, markEager } from "../lib/cli/eager.ts";
import { assert } from "./support/assert.ts";

const PROGRAM = `
var early = add2(1)(2);
function add2(a, same = (x) => x) { return (b) => same(a) + b; }
async function later() { return await 4; }
function* each() { yield "function f() {\\n}"; }
function cold() { return () => 5; }
var twice = (x) => (y) => x * y, table = { run: () => 6 };
var result = [early, await later(), ...each(), cold()(), twice(2)(7), table.run()];
export { result };
`;

Deno.test("hot functions end up in parentheses, and the program does what it did", async () => {
  const eager = finishEager(markEager(PROGRAM, ["add", "later", "each", "twice", "table", "gone"]));
  const { result } = await import(`data:text/javascript,${encodeURIComponent(eager)}`);
  assert.deepEqual(result, [3, 4, "function f() {\n}", 5, 14, 6]);
  for (
    const part of [
      "var add2 = (function (a, same = ((x) => x)) { return ((b) => same(a) + b); });",
      "var later = (async function () {",
      "var each = (function* () {",
      "twice = ((x) => ((y) => x * y))",
      "function cold() { return () => 5; }",
      "table = { run: () => 6 }",
    ]
  ) assert.ok(eager.includes(part), `${part} is not in:\n${eager}`);
});
