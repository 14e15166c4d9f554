// When the focus goes back from a pane that has caught the user's keys. A named pipe stands for that pane's tty.
import { Descriptor, makeFifo } from "../../lib/os/descriptor.ts";
import { focus } from "../../lib/wezterm/protocol.ts";
import { assert } from "../support/assert.ts";
import { straysIn } from "./fixtures/product.ts";

const OWNER = 0;
const CATCHER = 1;

/**
 * Gives the focus back, and gives each batch that the owner got, with ">" for the focus. `user` types at two moments: while
 * WezTerm is `busy` with a request that waits for it, and just `after` it has answered. Each is told how often it has come.
 */
async function batchesWith({ busy = () => "", after = () => "" }) {
  const folder = Deno.makeTempDirSync();
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => Deno.removeSync(folder, { recursive: true }));
  makeFifo(`${folder}/tty`);
  const tty = cleanUp.use(Descriptor.open(`${folder}/tty`, "both"));
  const type = (text) => tty.writeSome(new TextEncoder().encode(text));
  const keyOf = ({ name, fields }) => name === "focus" ? ">" : String.fromCodePoint(fields[2]);
  const batches = [];
  let waits = 0;
  const ask = (requests) => {
    const text = requests.map(keyOf).join("");
    const hasFocus = !batches.join("").includes(">");
    if (requests[0].fields[0] === CATCHER) type((hasFocus ? busy(++waits) : "") + text);
    else if (batches.push(text) && hasFocus && !text.includes(">")) type(after(batches.length));
  };
  await straysIn(`${folder}/tty`, CATCHER, OWNER).passOnAround({ ask }, focus(OWNER));
  return batches;
}

Deno.test("if the user isn't typing, the focus goes back at once", async () => {
  assert.deepEqual(await batchesWith({}), [">"]);
});

Deno.test("if the user is typing, the focus goes back in one write with the next key", async () => {
  assert.deepEqual(await batchesWith({ busy: () => "a", after: () => "b" }), ["a", "b>"]);
});

Deno.test("keys that a busy WezTerm has held up are no pause, so the focus waits for a true one", async () => {
  assert.deepEqual(await batchesWith({ busy: (count) => "abc"[count - 1] ?? "" }), ["a", "b", "c", ">"]);
});

Deno.test("however long keys keep being held up, the focus goes back after eight waits", async () => {
  const batches = await batchesWith({ busy: (count) => "abcdefghijkl"[count - 1] ?? "" });
  assert.deepEqual(batches, [..."abcdefgh", ">"]);
});
