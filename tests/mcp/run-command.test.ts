// Tracked commands, in every shell.
import { assert, eventually } from "../support/assert.ts";
import { startServer } from "../support/mcp.ts";
import { TEST_ALL, twinUnless } from "../support/needs.ts";
import { testOnBoth } from "../support/terminal.ts";

/** Each is a command, its output and its exit code. */
const EVERYWHERE = [
  ["true", "", 0],
  ["echo first; echo second", "first\nsecond", 0],
  ["printf 'no newline'", "no newline", 0],
  ["printf '\\n  a  \\n\\n日本\\n\\n'", "\n  a  \n\n日本\n", 0],
  ["sh -c 'echo oops >&2; exit 7'", "oops", 7],
  ["echo kept # a comment", "kept", 0],
  ["printf '%s\\n' 'it'\\''s $(literal) !! \\ ;'", "it's $(literal) !! \\ ;", 0],
  ["echo one\necho two", "one\ntwo", 0],
  ["printf '%0450d\\n%0200d\\nend\\n' 0 0", `${"0".repeat(450)}\n${"0".repeat(200)}\nend`, 0],
  ["printf '\\033[31mred\\033[0m\\n'", "red", 0],
  [`echo ${"x".repeat(20_000)} | wc -c | tr -d ' '`, "20001", 0],
  ["mkdir -p sub; cd sub; export KEPT=yes", "", 0],
  ["echo $KEPT; basename $PWD; cd", "yes\nsub", 0],
  ["echo first; return 3; echo second", "first", 3],
  ["echo gone; clear; echo after", "after", 0],
];
const HEREDOC = ["cat <<'END'\n$one\n  two\nEND", "$one\n  two", 0];

async function finished(mcp, commandId) {
  return await eventually(async () => {
    const result = await mcp.ok("get-command-result", { commandId });
    return result.data.status !== "pending" && result;
  });
}

for (const shell of ["bash", "zsh", "fish", "dash"]) {
  testOnBoth(`${shell} gives exact output and exit codes`, async (terminal) => {
    // The flag names another shell, and the pane's own wins.
    await using mcp = await startServer(terminal, ["--shell-type", shell === "fish" ? "bash" : "fish"]);
    const pane = await terminal.open(shell);
    for (const [command, output, exitCode] of [...EVERYWHERE, ...shell === "fish" ? [] : [HEREDOC]]) {
      const result = await mcp.run(pane, command);
      assert.deepEqual(
        [result.output, result.exitCode],
        [output, exitCode],
        `${command.slice(0, 80)}: ${JSON.stringify(result).slice(-600)}`,
      );
    }
    await mcp.run(pane, "echo seen by $((0)) the user || true");
    await terminal.shows(pane, "echo seen by $((0)) the user");
  }, { needs: [shell, twinUnless(shell === "bash")] });

  testOnBoth(`${shell} ends every awkward command with a true result`, async (terminal) => {
    await using mcp = await startServer(terminal);
    const paneId = await terminal.open(shell);
    assert.equal((await mcp.run(paneId, "sleep 60 &")).exitCode, 0);
    const unbalanced = await mcp.run(paneId, "echo 'unbalanced");
    assert.ok(unbalanced.exitCode > 0 && /quote|'/i.test(unbalanced.output), JSON.stringify(unbalanced));
    assert.equal((await mcp.run(paneId, "no-such-program")).exitCode, 127);

    const long = await mcp.run(paneId, "seq 10000; sh -c 'exit 3'");
    const lines = long.output.split("\n");
    assert.deepEqual(lines, lines.map((_, i) => `${10_001 - lines.length + i}`));
    assert.ok(lines.length > 1500 && long.exitCode === 3 && /truncated/.test(long.note));

    const { commandId } =
      (await mcp.ok("execute-command", { paneId, command: "sh -c 'echo wait$((1+1)); exec sleep 60'" })).data;
    await mcp.ok("wait-for-text", { paneId, text: "wait2" });
    assert.match((await mcp.ok("get-command-result", { commandId })).text, /^Command still executing\.\.\.[^]*wait2$/);
    await mcp.ok("execute-command", { paneId, command: "C-c", noEnter: true });
    assert.equal((await finished(mcp, commandId)).data.exitCode, 130);

    await mcp.ok("send-keys", { paneId, text: "touch draft " });
    assert.equal((await mcp.run(paneId, "test -e draft")).exitCode, 1);
    assert.match((await mcp.run(paneId, "exec cat")).note, /replaced by another program/);
  }, { needs: [shell, twinUnless(shell === "bash")] });
}

testOnBoth("a result has the words that clients of tmux-mcp parse", async (terminal) => {
  await using mcp = await startServer(terminal);
  for (const [command, head] of [["echo hi", "completed\nExit code: 0"], ["echo hi; false", "error\nExit code: 1"]]) {
    const { text } = await mcp.ok("execute-command", { paneId: "%0", command });
    const [uri, id] = text.match(/tmux:\/\/command\/([^/]+)\/result/);
    assert.ok(text.startsWith("Command execution started."));
    const expected = `Status: ${head}\nCommand: ${command}\n\n--- Output ---\nhi`;
    assert.deepEqual([(await finished(mcp, id)).text, await mcp.read(uri)], [expected, expected]);
  }
  await mcp.fails("get-command-result", { commandId: "nope" }, /^Command not found: nope$/);
});

testOnBoth("commands for one pane queue, even from two servers, and each gets its own result", async (terminal) => {
  await using one = await startServer(terminal);
  await using two = await startServer(terminal);
  const results = await Promise.all(
    [0, 1, 2, 3, 4, 5].map((n) => (n < 4 ? one : two).run("%0", `echo ${n} | tee -a order`, 90)),
  );
  assert.deepEqual(results.map(({ output }) => output), ["0", "1", "2", "3", "4", "5"]);
  assert.equal(terminal.read("order").replace(/[^0-3]/g, ""), "0123");
}, { needs: TEST_ALL });

testOnBoth("a command whose pane closes ends in an error, as do those behind it", async (terminal) => {
  await using mcp = await startServer(terminal);
  const paneId = await terminal.open();
  const start = async (command) => (await mcp.ok("execute-command", { paneId, command })).data.commandId;
  const ids = [await start("sleep 60"), await start("true")];
  await terminal.tmux("kill-pane", "-t", paneId);
  for (const id of ids) assert.match((await finished(mcp, id)).text, /^Status: error\n/);
  assert.equal((await mcp.run(await terminal.open(), "exit")).status, "error");
});

testOnBoth("a program that is no shell gets only raw input", async (terminal) => {
  await using mcp = await startServer(terminal, ["-s", "bash"]);
  const paneId = await terminal.open("tee", "typed");
  await mcp.fails("execute-command", { paneId, command: "x" }, /^Error executing command: .* running tee.*rawMode/);
  const script = await terminal.open("bash", terminal.write("script", "read line; read line"));
  await mcp.fails("run-command", { paneId: script, command: "x" }, /running script.*rawMode/);

  const typed = await mcp.ok("execute-command", { paneId, command: "end; ", noEnter: true });
  assert.match(typed.text, /^Keys sent without Enter\.[^]*Command ID: \S+$/);
  await mcp.ok("execute-command", { paneId, command: "Tab", noEnter: true });
  const raw = await mcp.ok("execute-command", { paneId, command: "Enter", rawMode: true });
  assert.match(raw.text, /^Interactive command started \(rawMode\)\.[^]*Command ID: \S+$/);
  await mcp.ok("send-keys", { paneId, text: "-l", keys: ["Space", "x;", "Enter"] });
  await eventually(() => terminal.read("typed") === "end; \tEnter\n-l x;\n");
});

testOnBoth("run-command reports progress, runs on past its time-out, and stops when cancelled", async (terminal) => {
  await using mcp = await startServer(terminal);
  const slow = await mcp.run("%0", "until [ -e go ]; do sleep 0.1; done; echo done", 0.2);
  assert.equal(slow.status, "pending");
  terminal.write("go", "");
  assert.equal((await finished(mcp, slow.commandId)).data.output, "done");

  const cancel = new AbortController();
  const options = { signal: cancel.signal, onprogress: () => terminal.read("began") && cancel.abort() };
  // After Ctrl-C, bash 3.2 abandons a loop, but goes on with a plain list.
  const command = "echo yes >began; for once in 1; do sleep 100; touch finished; done";
  await assert.rejects(mcp.call("run-command", { paneId: "%0", command }, options), /abort/i);
  assert.equal((await mcp.run("%0", "test -e finished")).exitCode, 1);
});

testOnBoth("tracking leaves nothing behind in the shell", async (terminal) => {
  await using mcp = await startServer(terminal);
  await mcp.run("%0", 'set -uC; PROMPT_COMMAND="$PROMPT_COMMAND: mine"');
  await terminal.tmux("send-keys", "-t", "%0", 'echo "<$PROMPT_COMMAND|$(set | grep -c ^__claude)>"', "Enter");
  await terminal.shows("%0", "<: mine|0>");
});

const VI_KEYS = { bash: "set -o vi", zsh: "bindkey -v", fish: "fish_vi_key_bindings" };

for (const [shell, setting] of Object.entries(VI_KEYS)) {
  testOnBoth(`${shell} runs a command from vi's command mode, and not the draft`, async (terminal) => {
    await using mcp = await startServer(terminal);
    const pane = await terminal.open(shell);
    await mcp.run(pane, setting);
    await terminal.tmux("send-keys", "-t", pane, "touch draft", "Escape", "0");
    await terminal.shows(pane, "touch draft");
    await eventually(async () => {
      const [x, y] = (await terminal.format(pane, "#{cursor_x} #{cursor_y}")).split(" ").map(Number);
      return (await terminal.tmux("capture-pane", "-p", "-t", pane)).split("\n")[y].slice(x).startsWith("touch");
    });
    assert.equal((await mcp.run(pane, "test -e draft")).exitCode, 1);
  }, { needs: [shell, twinUnless(shell === "bash")] });
}

testOnBoth("zsh never runs a draft that it won't delete", async (terminal) => {
  await using mcp = await startServer(terminal);
  const paneId = await terminal.open("zsh");
  await mcp.run(paneId, VI_KEYS.zsh);
  await terminal.tmux("send-keys", "-t", paneId, "touch draft", "Escape", "A", " more");
  await terminal.shows(paneId, "touch draft more");
  await mcp.fails("run-command", { paneId, command: "true" }, /did not start the command/);
  assert.equal((await mcp.run(paneId, "test -e draft")).exitCode, 1);
}, { needs: [TEST_ALL, "zsh"] });

testOnBoth("in zsh, a job number that is the script's own is no job, and the shell lives", async (terminal) => {
  await using mcp = await startServer(terminal);
  const pane = await terminal.open("zsh");
  const [, number] = (await mcp.run(pane, "sleep 60 &")).output.match(/^\[(\d+)\]/);
  const { output, exitCode } = await mcp.run(pane, "kill -9 %1");
  assert.deepEqual([output, exitCode], ["kill: %1: no such job", 1]);
  assert.equal((await mcp.run(pane, `kill -9 %${number}`)).exitCode, 0);
  await terminal.tmux("send-keys", "-t", pane, "whence -w kill", "Enter");
  await terminal.shows(pane, "kill: builtin");
}, { needs: [TEST_ALL, "zsh"] });

testOnBoth("a pane that is narrower than a marker gives its output, on the alternate screen too", async (terminal) => {
  await using mcp = await startServer(terminal);
  // At 12 and 16 columns a row ends with one of a marker's spaces.
  for (const width of ["12", "16", "40"]) {
    const pane = await terminal.tmux(
      "split-window",
      "-dhP",
      "-F#{pane_id}",
      "-l",
      width,
      "-t",
      await terminal.open("cat"),
    );
    assert.equal((await mcp.run(pane, "echo before")).output, "before");
    const entering = await mcp.run(pane, "printf '\\033[?1049h\\033[H'; echo inside; sh -c 'exit 3'");
    assert.deepEqual([entering.output, entering.exitCode], ["inside", 3], JSON.stringify(entering));
    const staying = await mcp.run(pane, "echo one; echo two");
    assert.deepEqual([staying.output, staying.exitCode, staying.note], ["one\ntwo", 0, undefined]);
  }
}, { needs: TEST_ALL });
