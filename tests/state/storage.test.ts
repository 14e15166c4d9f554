// The state's file and folder: damaged, unwritable, another user's, or from a newer release.
import { Transaction } from "../../lib/mux/transaction.ts";
import { assert } from "../support/assert.ts";
import { need, needToRun, test, TEST_ALL, WEZTERM } from "../support/needs.ts";
import { cli, overwriteState, sabotage } from "../support/sabotage.ts";
import { geometry, openPanes } from "../support/team.ts";
import { startWezTerm, testOnWezTerm } from "../support/terminal.ts";

const isRoot = Deno.uid() === 0;

testOnWezTerm("a damaged state is rebuilt with the same ids, and a newer one is left alone", async (wez) => {
  await openPanes(wez, 3);
  await wez.tmux("kill-pane", "-t", "%1");
  const path = `${wez.instance}/private/state.json`;
  const good = Deno.readTextFileSync(path);
  for (
    const text of [
      good.slice(0, 200),
      "",
      "\0garbage",
      "null",
      '{"version":1}',
      good.replace('"active":0', '"active":77'),
    ]
  ) {
    await overwriteState(wez, text);
    const { stdout, stderr } = await wez.tryTmux("list-panes", "-F", "#D");
    assert.equal(stdout, "%0\n%3\n%2\n");
    assert.match(stderr, /state was damaged and has been rebuilt/);
  }
  const newer = good.replace('"version":1', '"version":2');
  await overwriteState(wez, newer);
  assert.match((await wez.tryTmux("kill-pane", "-t", "%2")).stderr, /format version 2, newer than this program's 1/);
  assert.deepEqual([Deno.readTextFileSync(path), (await wez.rows()).length], [newer, 3]);
});

testOnWezTerm("when the state can't be written, a change is refused whole, and reading still works", async (wez) => {
  await openPanes(wez, 2);
  const before = await geometry(wez);
  for (const command of ["split-window cat", "select-layout even-horizontal", "kill-pane -t %1"]) {
    // With no file allowed to grow, every write fails, as on a full disk.
    const { code, stderr } = await wez.sh(`trap '' XFSZ; ulimit -f 0; tmux ${command}`);
    assert.equal(code, 1);
    assert.match(stderr, /^can't write .*: File too large\n$/);
  }
  assert.equal((await wez.sh("trap '' XFSZ; ulimit -f 0; tmux list-panes -F '#D'")).stdout, "%0\n%2\n%1\n");
  assert.deepEqual(await geometry(wez), before);
}, { needs: TEST_ALL });

testOnWezTerm(
  "when the instance's disk is full, a new pane is refused at once, and keys are still typed",
  async (wez) => {
    // The state is in the runtime folder, which has room.
    const script = `mount -t tmpfs -o size=64k,mode=700 none "$0/panes"
    cat /dev/zero >"$0/panes/fill" 2>/dev/null
    tmux send-keys 'echo $((6 * 7))' Enter; tmux new-window -P cat`;
    await wez.open("cat");
    const sandbox = ["unshare", "-m", "sh", "-c", script, wez.instance];
    const { code, stdout, stderr } = await wez.run(sandbox, { env: { CLAUDE_WEZ_DIRECT: "1" } });
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /^can't write .*: No space left on device\n$/);
    await wez.shows("%0", "42");
    assert.equal((await wez.rows()).length, 2);
  },
  { needs: [needToRun("leave to make a mount namespace", "unshare", "-m", "true")] },
);

testOnWezTerm("a pane that closes before its program has started fails its call", async (wez) => {
  const closing = sabotage(wez, "spawn", 1, cli("kill-pane --pane-id $answer"), { after: true });
  const { code, stdout, stderr } = await wez.run(["tmux", "new-window", "-P", "cat"], closing);
  assert.deepEqual([code, stdout, stderr], [
    1,
    "",
    "create pane failed: the pane closed as it opened\n",
  ]);
});

test("a read-only state folder is named", { needs: [WEZTERM, isRoot ? "setpriv" : []] }, async () => {
  await using wez = await startWezTerm();
  // Root writes anywhere, unless it gives that up.
  const powerless = isRoot ? ["setpriv", "--bounding-set=-dac_override"] : [];
  const folders = [wez.instance, `${wez.instance}/private`];
  for (const folder of folders) Deno.chmodSync(folder, 0o500);
  // A server that has kept root's powers could write there.
  const env = { CLAUDE_WEZ_DIRECT: "1" };
  const { stderr } = await wez.run([...powerless, "tmux", "split-window", "cat"], { env });
  for (const folder of folders) Deno.chmodSync(folder, 0o700);
  assert.match(stderr, /^can't (write|make) .*: Permission denied\n$/);
  assert.equal((await wez.rows()).length, 1);
});

testOnWezTerm("a state folder that others can write in is refused", async (wez) => {
  const root = wez.instance.replace(/\/[^/]*$/, "");
  Deno.chmodSync(root, 0o777);
  assert.match((await wez.tryTmux("list-panes")).stderr, /is open to other users; .*chmod 700/);
  assert.match((await wez.run(["claude-wez", "checkup"])).stdout, /problem +state .* is open to other users/);
  Deno.chmodSync(root, 0o755);
  await wez.tmux("list-panes");
  assert.equal(Deno.statSync(root).mode & 0o777, 0o700);
});

testOnWezTerm("a state folder that is another user's is refused", async (wez) => {
  Deno.chownSync(wez.instance.replace(/\/[^/]*$/, ""), 12345, null);
  assert.match((await wez.tryTmux("list-panes")).stderr, /belongs to another user \(uid 12345\)/);
}, { needs: [need("root", isRoot)] });

testOnWezTerm("nothing that a transaction lent works afterwards", async (wez) => {
  const instance = { path: wez.instance, socket: wez.env.WEZTERM_UNIX_SOCKET };
  const access = { instance, client: { env: wez.env }, caller: {} };
  const [tx, session] = await Transaction.run(access, (tx) => [tx, tx.state.sessions[0]]);
  assert.throws(() => tx.state, /after its transaction had ended/);
  assert.throws(() => tx.save(), /after its transaction had ended/);
  assert.throws(() => session.name = "other", TypeError);
});

testOnWezTerm("only the instances of WezTerms that are known to have ended are deleted", async (wez) => {
  const here = JSON.parse(Deno.readTextFileSync(`${wez.instance}/site`));
  const sites = {
    "here": here,
    "before a restart": { ...here, boot: "earlier", mounts: "other" },
    "in a container": { ...here, mounts: "other" },
    "on another host": { ...here, host: "other", boot: "other" },
  };
  const folderOf = (at) => `.local/state/wezterm-tmux-shim/00000000-${at}`;
  for (const [at, site] of Object.values(sites).entries()) {
    wez.write(`${folderOf(at)}/socket`, `${wez.home}/unseen`);
    wez.write(`${folderOf(at)}/site`, JSON.stringify(site));
  }
  await wez.launch();
  const kept = Object.keys(sites).filter((_, at) => wez.read(`${folderOf(at)}/socket`));
  assert.deepEqual(kept, ["in a container", "on another host"]);
});

testOnWezTerm("the state outlives a runtime folder that WezTerm's socket is not in", async (wez) => {
  const runtime = `${wez.home}/runtime`;
  Deno.mkdirSync(runtime);
  wez.plain.XDG_RUNTIME_DIR = runtime;
  await wez.launch();
  await wez.tmux("rename-session", "kept", ";", "set-buffer", "text");
  Deno.removeSync(runtime, { recursive: true });
  assert.equal(await wez.tmux("display", "-p", "#S", ";", "show-buffer"), "kept\ntext");
}, { launch: false });
