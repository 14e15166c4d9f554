// Input that is odd, hostile or too large stays text, or is refused with its reason.
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { testOnWezTerm } from "../support/terminal.ts";

async function assertFails(wez, args, message) {
  const { code, stderr } = await wez.tryTmux(...args);
  assert.equal(code, 1);
  assert.match(stderr, message);
}

testOnWezTerm("bytes that aren't UTF-8 survive in a buffer, and a paste of them says why it can't be", async (wez) => {
  const bytes = Uint8Array.from({ length: 256 }, (_, i) => i);
  await wez.tmux("load-buffer", wez.write("in", bytes), ";", "save-buffer", "out");
  assert.deepEqual(Deno.readFileSync(`${wez.home}/out`), bytes);
  await assertFails(wez, ["paste-buffer"], /not UTF-8/);
  assert.equal(
    (await wez.sh("tmux set-buffer $'a\\xffb'; tmux show-buffer | od -An -tx1")).stdout.replace(/\s/g, ""),
    "61ff62",
  );
});

testOnWezTerm("names, titles and paths stay text", async (wez) => {
  const text = `a b'c"d:$(touch pwned)\`touch pwned\`; 日本 -x`;
  wez.write(`${text}/file`, "");
  const pane = await wez.open(
    "-n",
    text,
    "-c",
    `${wez.home}/${text}`,
    "-e",
    `VALUE=${text}`,
    'printf %s "$VALUE" >file; exec cat',
  );
  await wez.tmux("select-pane", "-t", pane, "-T", text, ";", "select-pane", "-t", pane, "-T", "\x1b]0;forged\x07");
  await eventually(async () => await wez.format(pane, "#W|#T|#{b:pane_current_path}") === [text, text, text].join("|"));
  await eventually(() => wez.read(`${text}/file`) === text);
  assert.equal((await wez.sh("find . -name pwned")).stdout, "");
});

testOnWezTerm("a config file with a BOM and CRLF reads like a clean one", async (wez) => {
  await wez.tmux(
    "source-file",
    wez.write("conf", "\ufeffset -g @a one\r\n# note\r\nset -g @b \\\r\n  'two words'\r\n"),
  );
  assert.equal(await wez.format("%0", "#{@a}|#{@b}"), "one|two words");
  await wez.tmux("source-file", wez.write("conf", "# note\rset -g @a three\r"));
  assert.equal(await wez.format("%0", "#{@a}"), "three");
});

testOnWezTerm("what is too deep or too large is refused", async (wez) => {
  await assertFails(
    wez,
    ["source-file", wez.write("loop", "source-file loop\nsource-file loop\n")],
    /too many nested files/,
  );
  await assertFails(
    wez,
    ["display", "-p", "#{?pane_id,".repeat(10_000) + "}".repeat(10_000)],
    /nested more than \d+ deep/,
  );
  const deep = await wez.tryTmux("source-file", wez.write("deep", "if 1 { ".repeat(10_000) + "} ".repeat(10_000)));
  assert.deepEqual([deep.code, deep.stdout], [1, `${wez.home}/deep:1: commands are nested more than 100 deep\n`]);
  await assertFails(wez, ["load-buffer", "/dev/zero"], /limit is 64 MB/);
  await assertFails(wez, ["send-keys", "-N", "4000000000", "x"], /limit is 64 MB/);
}, { needs: TEST_ALL });

testOnWezTerm("what WezTerm can't do fails with the reason, and checkup remembers it", async (wez) => {
  await assertFails(wez, ["choose-tree", "-Z"], /^choose-tree is not supported on WezTerm: /);
  await assertFails(wez, ["split-window", "-Q"], /^command split-window: unknown flag -Q\n$/);
  await assertFails(wez, ["frobnicate"], /^unknown command: frobnicate\n$/);
  assert.match(
    (await wez.run(["claude-wez", "checkup"])).stdout,
    /choose-tree is not[^]*unknown flag -Q[^]*frobnicate/,
  );
});

testOnWezTerm("a huge name is kept, and a huge command or variable is refused by name", async (wez) => {
  const huge = "n".repeat(140_000);
  const source = (text) => wez.run(["tmux", "source-file", "-"], { input: text });
  assert.equal((await source(`rename-window ${huge}\nrename-session ${huge}\nselect-pane -T ${huge}`)).stderr, "");
  assert.equal(await wez.tmux("split-window", "-d", "-P", "-F", "#{n:window_name}", "cat"), "140000");
  assert.equal((await source(`split-window ${huge}`)).stderr, "command too long: the limit is 120 KB\n");
  assert.match((await source(`run-shell ${huge}`)).stderr, /^can't run .*Argument list too long\n$/);
  assert.match((await source(`setenv -g BIG ${huge}\nrespawn-pane -k -t %1`)).stderr, /^command too long/);
  assert.equal((await wez.rows()).length, 2);
}, { needs: TEST_ALL });
