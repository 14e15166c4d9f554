// Keys and pastes arrive whole and in order, reach only their own program, and never freeze WezTerm.
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL, twinUnless } from "../support/needs.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";

const paste = (wez, pane, input) =>
  wez.ok(["wezterm", "cli", "--no-auto-start", "send-text", "--pane-id", `${pane}`], { input });
const LINES = "echo line >>ran\n".repeat(5000);

async function openDeaf(wez, first = "true") {
  const pane = await wez.open(`${first}; echo deaf; exec sleep 600`);
  await wez.shows(pane, "deaf");
  return pane;
}

for (const [mode, first] of [["raw", "stty raw -echo"], ["line", "stty -echo"]]) {
  testOnWezTerm(`keys for a ${mode} tty that the user's paste has filled don't freeze WezTerm`, async (wez) => {
    const pane = await openDeaf(wez, first);
    await paste(wez, 1, LINES);
    await wez.tmux("send-keys", "-t", pane, "x", ";", "set-buffer", "text", ";", "paste-buffer", "-t", pane);
    await wez.tmux("paste-buffer", "-p", "-t", pane);
    assert.equal((await wez.rows()).length, 2);
  }, { needs: twinUnless(mode === "raw") });
}

testOnWezTerm("keys for a tty that is full of the terminal's answers don't freeze WezTerm", async (wez) => {
  const pane = await openDeaf(wez, "stty -icanon -echo; for i in $(seq 4000); do printf '\\033[c'; done");
  await wez.tmux("send-keys", "-t", pane, "x");
  assert.equal((await wez.rows()).length, 2);
}, { needs: TEST_ALL });

testOnWezTerm("Ctrl-C reaches a program whose tty is full", async (wez) => {
  const pane = await openDeaf(wez, "stty -echo");
  await paste(wez, 1, LINES);
  await wez.tmux("set", "-p", "-t", pane, "remain-on-exit", "on", ";", "send-keys", "-t", pane, "C-c");
  await eventually(async () => await wez.format(pane, "#{pane_dead_signal}") === "2");
});

testOnWezTerm("what is typed ahead of a program arrives whole and in order", async (wez) => {
  const pane = await wez.open("stty raw -echo; echo ready; until [ -e go ]; do sleep 0.1; done; exec cat >got");
  await wez.shows(pane, "ready");
  const parts = ["first", String.fromCharCode(...Array(127).keys()).slice(1) + "\x7f", "日本".repeat(300)];
  for (const part of parts) await wez.tmux("send-keys", "-t", pane, "-l", "--", part);
  wez.write("go", "");
  await eventually(() => wez.read("got") === parts.join(""));
});

testOnWezTerm("as on macOS, a long line waits for the shell's prompt, and is refused if none comes", async (wez) => {
  // The server keeps the system that it started with.
  const env = { CLAUDE_WEZ_SYSTEM: "macos", CLAUDE_WEZ_DIRECT: "1" };
  const long = "x".repeat(5000);
  const slow = await wez.open("sleep 2; exec bash");
  await wez.ok(["tmux", "send-keys", "-t", slow, `echo ${long} >long`, "Enter"], { env });
  await eventually(() => wez.read("long") === `${long}\n`);
  const { stderr } = await wez.run(["tmux", "send-keys", "-t", await openDeaf(wez), long, "Enter"], { env });
  assert.match(stderr, /takes lines of at most 1020 bytes at present, so nothing was typed/);
}, { needs: TEST_ALL });

for (const end of ["is killed", "has exited"]) {
  testOnWezTerm(`a paste to a program that ${end} doesn't reach the next one`, async (wez) => {
    const pane = await wez.open(
      "echo deaf; until [ -e go ]; do sleep 0.1; done",
      ";",
      "set",
      "-g",
      "remain-on-exit",
      "on",
    );
    await wez.shows(pane, "deaf");
    await paste(wez, 1, LINES);
    if (end === "has exited") {
      wez.write("go", "");
      await eventually(async () => await wez.format(pane, "#{pane_dead}") === "1");
    }
    await wez.tmux("respawn-pane", "-k", "-t", pane, "bash", ";", "send-keys", "-t", pane, "echo own >>ran", "Enter");
    await eventually(() => wez.read("ran").includes("own"));
    assert.equal(wez.read("ran"), "own\n");
  }, { needs: twinUnless(end === "is killed") });
}

testOnBoth("a CR at the end of an argument is typed", async (terminal) => {
  await terminal.tmux("send-keys", "-t", "%0", "-l", "echo $((6 * 7))\r");
  await terminal.shows("%0", "42");
  // Deno drops such a CR from its own arguments, which only a direct call has.
  await terminal.ok(["tmux", "send-keys", "-t", "%0", "-l", "echo $((8 * 9))\r"], { env: { CLAUDE_WEZ_DIRECT: "1" } });
  await terminal.shows("%0", "72");
});

testOnWezTerm(
  "text for a pane that isn't reading fails, however it is divided, and WezTerm still answers",
  async (wez) => {
    const pane = await wez.open("stty raw -echo; echo deaf; exec sleep 600");
    await wez.shows(pane, "deaf");
    const results = await Promise.all(
      [1, 2, 3, 4].map(() => wez.tryTmux("send-keys", "-t", pane, "-l", "x".repeat(6000))),
    );
    assert.equal(results.filter(({ code }) => code === 0).length, 1);
    assert.match(
      results.find(({ code }) => code !== 0).stderr,
      /^pane %1 is not reading its input: \d+ of 6000 bytes were delivered/,
    );
    assert.equal((await wez.rows()).length, 2);
  },
);

testOnWezTerm("1 MB reaches a pane that is reading, whole and in order", async (wez) => {
  const pane = await wez.open("stty raw -echo; echo ready; exec cat >got");
  await wez.shows(pane, "ready");
  const input = Array.from({ length: 100_000 }, (_, i) => `${i} 日本`).join("");
  await wez.ok(["tmux", "load-buffer", "-", ";", "paste-buffer", "-t", pane], { input });
  await eventually(() => wez.read("got") === input);
});
