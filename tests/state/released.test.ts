// States that earlier releases wrote. The files in tests/released/ are their programs' own.
import { cString, isMac, libc } from "../../lib/os/libc.ts";
import { remove, stat } from "../../lib/os/paths.ts";
import { lock } from "../../lib/store/lock.ts";
import { assert } from "../support/assert.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { ROOT } from "../support/tools.ts";

const KEY = 'sk-"made-up"-0123456789';

/** Splits the first pane as it was in those states, and puts one in place of the present one. */
async function useState(wez, name, prepare = () => {}) {
  await wez.cli("split-pane", "--pane-id", 0, "--right", "--cells", 99);
  using _turn = await lock(`${wez.instance}/lock`);
  remove(`${wez.instance}/private/state.json`);
  await wez.ok(["cp", "-R", `${ROOT}/tests/released/${name}/.`, wez.instance]);
  prepare();
}

/** Puts a text in System V shared memory, and gives the segment's id. */
function share(text) {
  const symbols = { shmget: { parameters: ["i32", "usize", "i32"], result: "i32" } };
  const library = Deno.dlopen(isMac ? "/usr/lib/libSystem.B.dylib" : "libc.so.6", symbols);
  const bytes = cString(text);
  const id = library.symbols.shmget(0, BigInt(bytes.length), 0o1600);
  library.close();
  const address = libc("shmat")(id, null, 0);
  new Uint8Array(Deno.UnsafePointerView.getArrayBuffer(address, bytes.length)).set(bytes);
  libc("shmdt")(address);
  return id;
}

testOnWezTerm("a state that release b3ea895 wrote opens whole", async (wez) => {
  await wez.cli("set-tab-title", "--tab-id", 0, "notes");
  await useState(wez, "state");
  const format = "#S #W #D #{pane_width} #{@mark} #{COLOUR}";
  assert.equal(await wez.tmux("list-panes", "-F", format), "work notes %0 100  teal\nwork notes %1 99 kept teal");
  assert.equal(await wez.tmux("show-buffer", "-b", "saved"), "some text");
  await wez.tmux("respawn-pane", "-k", "-t", "%1");
  await wez.shows("%1", "from before");
});

testOnWezTerm("a state with the markers of release 87237a7 is migrated whole, and its memory is freed", async (wez) => {
  const path = `${wez.instance}/secrets`;
  const nameSegment = (id) =>
    Deno.writeTextFileSync(path, JSON.stringify({ ...JSON.parse(Deno.readTextFileSync(path)), id }));
  // A caller in a container sees some other memory, or none. It must leave the markers for one that can read them.
  const other = share("someone else's");
  await useState(wez, "state-87237a7", () => nameSegment(other));
  await wez.tmux("set", "-g", "@changed", "meanwhile");
  assert.equal(libc("shmctl")(other, 0, null), 0);

  const id = share(Deno.readTextFileSync(`${ROOT}/tests/released/state-87237a7/memory`));
  {
    using _turn = await lock(`${wez.instance}/lock`);
    nameSegment(id);
  }
  assert.equal(await wez.format("%1", "#S #{@mark} #{@changed} #{TOKEN}"), `billing-api kept meanwhile ${KEY}`);
  assert.equal(await wez.tmux("show-buffer", "-b", "saved"), `key ${KEY}`);
  await wez.tmux("respawn-pane", "-k", "-t", "%1");
  await wez.shows("%1", KEY);
  assert.deepEqual([stat(path), libc("shmctl")(id, 0, null)], [undefined, -1]);
});
