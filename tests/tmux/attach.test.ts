// attach-session and new-session in a pty that is no pane's, where they are a terminal.
import { namesIn } from "../../lib/os/paths.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { Embedded } from "../support/pty.ts";
import { serverOf } from "../support/server.ts";
import { testOnBoth, testOnWezTerm } from "../support/terminal.ts";

/** It has a prompt, because WezTerm moves a cursor that is in the first column when a pane narrows. */
const ECHO = 'echo welcome; while printf "> "; read -r line; do echo "heard-$line"; done';
const RECORD = "stty raw -echo; printf recording; exec cat >keys";

/** Gives the terminal once it has drawn some text. */
async function attach(terminal, text, script = "exec tmux attach-session -t inner", options = {}) {
  const embedded = new Embedded(terminal, script, options);
  await embedded.shows(text);
  return embedded;
}

function becomes(terminal, format, wanted) {
  return eventually(async () => assert.equal(await terminal.format("inner:", format), wanted) ?? true, format);
}

function received(terminal, wanted) {
  const keys = () => Deno.readFileSync(`${terminal.home}/keys`);
  return eventually(() => {
    const got = keys();
    const at = wanted.findIndex((byte, i) => byte !== got[i]);
    assert.deepEqual(
      [got.length, at],
      [wanted.length, -1],
      `${got.length} bytes; from ${at}: ${got.slice(at, at + 20)}`,
    );
    return true;
  }, `the pane has its ${wanted.length} bytes`);
}

const bytesOf = (text) => new TextEncoder().encode(text);

testOnBoth(
  "a terminal is a client that sizes its session, types into it, and leaves with its pty",
  async (terminal) => {
    await terminal.tmux(
      "new-session",
      "-d",
      "-s",
      "inner",
      ECHO,
      ";",
      "set-hook",
      "-g",
      "client-detached",
      "set -g @left 1",
    );
    await using embedded = await attach(terminal, "welcome");
    await becomes(terminal, "#{session_attached} #{window_width}x#{window_height}", "1 90x25");
    const client = "#{client_name} #{client_tty} #{client_pid} #{client_width}x#{client_height} #{client_control_mode}";
    const { ptsName, pid } = embedded.pty;
    assert.equal(
      await terminal.tmux("list-clients", "-t", "inner", "-F", client),
      `${ptsName} ${ptsName} ${pid} 90x25 0`,
    );
    if (terminal.rows) assert.ok((await terminal.rows()).some((row) => row.workspace === "tmux:inner"));

    embedded.type("hello\r");
    await embedded.shows("heard-hello");
    await terminal.tmux("set-hook", "-g", "client-resized", "set -g @resized 1");
    embedded.resize(70, 20);
    await becomes(terminal, "#{window_width}x#{window_height} #{@resized}", "70x20 1");
    assert.equal(await terminal.format("inner:", "#{client_tty} #{window_active_clients}"), `${ptsName} 1`);
    assert.equal(await terminal.tmux("display-message", "-p", "-c", ptsName, "#{client_width}"), "70");
    await terminal.tmux("new-window", "-t", "inner:", "stty size; cat");
    await embedded.shows("20 70");

    embedded.close();
    await embedded.ended();
    await becomes(terminal, "#{session_attached} #{@left}", "0 1");
  },
);

testOnBoth(
  "a new session in a pty gets the input that was waiting, and lasts as long as its program",
  async (terminal) => {
    const program = "'stty size; read -r line; echo \"$line\" >heard; read -r line'";
    const script = `stty -g >before; until [ -e typed ]; do sleep 0.05; done
    tmux new-session -A -s inner ${program} \\; set @made yes; echo status $?; stty -g >after`;
    await using embedded = new Embedded(terminal, script, { env: { TMUX: undefined } });
    embedded.type("early\r");
    await embedded.shows("early");
    terminal.write("typed", "");
    await embedded.shows("25 90");
    await eventually(() => terminal.read("heard") === "early\n");
    assert.equal(await terminal.format("inner:", "#{@made}"), "yes");
    embedded.type("\r");
    await embedded.ended();
    await embedded.shows("[exited]\nstatus 0");
    assert.equal(terminal.read("after"), terminal.read("before"));
    const { modes, buffer } = embedded.screen;
    assert.deepEqual([buffer.active.type, modes.bracketedPasteMode, modes.wraparoundMode], ["normal", false, true]);
  },
);

testOnBoth("the prefix and d, and detach-client, end a terminal and leave its session", async (terminal) => {
  await terminal.tmux("new-session", "-d", "-s", "inner", ECHO, ";", "set", "-g", "prefix", "C-a");
  const ways = [
    (embedded) => embedded.type("last\r\x01d"),
    (embedded) => terminal.tmux("detach-client", "-t", embedded.pty.ptsName),
    () => terminal.tmux("detach-client", "-s", "inner"),
    () => terminal.ok(["tmux", "detach-client"], { env: { TMUX_PANE: "%1" } }),
  ];
  // Real tmux takes keys that come together for a paste.
  await terminal.tmux("set", "-g", "assume-paste-time", "0");
  for (const detach of ways) {
    await using embedded = await attach(terminal, "welcome");
    await detach(embedded);
    assert.equal(await embedded.ended(), 0);
    await embedded.shows("[detached (from session inner)]");
  }
  await terminal.shows("inner:", "heard-last");
}, { needs: TEST_ALL });

testOnWezTerm(
  "input reaches the active pane byte for byte, and a paste is bracketed if the program asks",
  async (wez) => {
    await wez.tmux(
      "new-session",
      "-d",
      "-s",
      "inner",
      "cat",
      ";",
      "split-window",
      "-t",
      "inner:",
      `printf '\\033[?2004h'; ${RECORD}`,
    );
    await using embedded = await attach(wez, "recording");
    const keys = Uint8Array.from(Array(256).keys()).filter((byte) => byte !== 2);
    const paste = `\x1b[200~${"日本\r\n\x02d".repeat(5000)}\x1b[201~`;
    const all = Uint8Array.of(...keys, ...bytesOf(`\x1b[1;5A${"x".repeat(20_000)}${paste}!`));
    await embedded.type(all);
    await received(wez, all);
  },
);

testOnWezTerm("a mouse report reaches the pane under it only if that has asked for the mouse", async (wez) => {
  await wez.tmux("new-session", "-d", "-s", "inner", "-x", "90", "-y", "80", RECORD);
  const listener = "stty raw -echo; printf '\\033[?1002h\\033[?1006hlistening'; exec cat >reports";
  await wez.tmux("split-window", "-d", "-h", "-l", "40", "-t", "inner:", listener);
  await using embedded = await attach(wez, "listening", undefined, { rows: 80 });
  await embedded.shows("recording");
  const reports = (x) => `\x1b[<65;${x};70M\x1b[<16;${x};2M\x1b[<48;${x};3M\x1b[<16;${x};3m`;
  await embedded.type(`a${reports(3)}${reports(53)}b`);
  await received(wez, bytesOf("ab"));
  await eventually(() => assert.equal(wez.read("reports"), reports(3)) ?? true, "the reports arrive");
});

testOnBoth("a window is drawn with its colours, wide characters, dividers and cursor", async (terminal) => {
  const paint = (text) => `printf '${text}'; cat`;
  await terminal.tmux("new-session", "-d", "-s", "inner", "-x", "21", "-y", "3", paint("\\033[1;31m日本\\033[0m!"));
  await terminal.tmux("split-window", "-h", "-t", "inner:", paint("\\n\\033[44mright\\033[K"));
  await using embedded = await attach(terminal, "right", undefined, { cols: 21, rows: 3 });
  await embedded.shows("日本!     │\n          │right\n          │");
  const { active } = embedded.screen.buffer;
  const cell = (x, y) => active.getLine(y).getCell(x);
  assert.deepEqual([cell(2, 0).getFgColor(), !!cell(2, 0).isBold(), cell(4, 0).isFgDefault()], [1, true, true]);
  assert.deepEqual([cell(11, 1).getBgColor(), cell(11, 2).isBgDefault()], [4, true]);
  await eventually(() => `${active.cursorX},${active.cursorY}` === "16,1", "the cursor is after the text");
});

testOnWezTerm("an idle terminal writes now and then, and one that is not read still types and resizes", async (wez) => {
  // The stand-in's emulator gives up if it falls far behind, so the flood comes a screen at a time.
  const flood = "while sleep 0.02; do head -c 9000 /dev/urandom | base64; done";
  await wez.tmux("new-session", "-d", "-s", "inner", `echo welcome; read -r line; ${flood} & cat >keys`);
  await using embedded = await attach(wez, "welcome");
  for (let count = 0; count < 2; count++) {
    const before = embedded.written;
    await eventually(() => embedded.written > before, "the terminal writes");
  }
  embedded.pty.pause();
  embedded.type("flood\r");
  for (let rows = 40; rows < 60; rows++) {
    embedded.resize(200, rows);
    await becomes(wez, "#{window_height}", `${rows}`);
  }
  embedded.type("unread\r");
  await received(wez, bytesOf("unread\n"));
  await wez.tmux("kill-session", "-t", "inner");
  embedded.pty.resume();
  assert.equal(await embedded.ended(), 0);
}, { needs: TEST_ALL });

testOnBoth("cursor keys arrive in the form that the pane's program has asked for", async (terminal) => {
  const program = "stty raw -echo; printf plain; head -c 10 >keys; printf '\\033[?1happlication'; exec cat >>keys";
  await terminal.tmux("new-session", "-d", "-s", "inner", program, ";", "set", "-g", "assume-paste-time", "0");
  await using embedded = await attach(terminal, "plain");
  await embedded.type("a\x1bOA\x1b[B\x1bOD");
  await embedded.shows("application");
  await embedded.type("\x1b[C\x1bOA\r");
  await received(terminal, bytesOf("a\x1b[A\x1b[B\x1b[D\x1bOC\x1bOA\r"));
});

const DEAF = "stty raw -echo; printf '\\033[?2004hwaiting'; until [ -e go ]; do sleep 0.1; done; exec cat >keys";

testOnWezTerm(
  "input that a program is not reading waits for it, and later keys go to the window that is shown",
  async (wez) => {
    await wez.tmux("new-session", "-d", "-s", "inner", DEAF, ";", "new-window", "-d", "-t", "inner:", ECHO);
    await using embedded = await attach(wez, "waiting");
    const text = `${"0123456789".repeat(6000)}\x1b[200~pasted\x1b[201~`;
    await embedded.type(text);
    await eventually(() => namesIn(`${wez.instance}/private/input/1`).some((name) => name.endsWith("paste")));
    await wez.tmux("next-window", "-t", "inner");
    await embedded.shows("welcome");
    await embedded.type("hello\r\x02d");
    await wez.shows("inner:", "heard-hello");
    assert.equal(await embedded.ended(), 0);
    Deno.kill(await serverOf(wez), "SIGKILL");
    await serverOf(wez);
    wez.write("go", "");
    await wez.tmux("send-keys", "-t", "%1", "last");
    await received(wez, bytesOf(`${text}last`));
  },
);

testOnWezTerm("a terminal detaches at once after a long paste, and loses none of it", async (wez) => {
  await wez.tmux("new-session", "-d", "-s", "inner", DEAF);
  await using embedded = await attach(wez, "waiting");
  const text = `\x1b[200~${"0123456789".repeat(300_000)}\x1b[201~${"x".repeat(1_200_000)}go\r`;
  await embedded.type(`${text}\x02d`);
  assert.equal(await embedded.ended(), 0);
  wez.write("go", "");
  await received(wez, bytesOf(text));
}, { needs: TEST_ALL });

for (const end of ["Ctrl-C", "a respawn"]) {
  testOnWezTerm(`input that waits for a program doesn't reach the next after ${end}`, async (wez) => {
    const next = "echo next; exec cat >keys";
    await wez.tmux(
      "new-session",
      "-d",
      "-s",
      "inner",
      `trap : INT; stty -icanon -echo; echo waiting; sleep 600; ${next}`,
    );
    await using embedded = await attach(wez, "waiting");
    await embedded.type(`${"x".repeat(40_000)}\x1b[200~pasted\x1b[201~`);
    await eventually(() => namesIn(`${wez.instance}/private/input/1`).some((name) => name.endsWith("paste")));
    await (end === "Ctrl-C" ? embedded.type("\x03") : wez.tmux("respawn-pane", "-k", "-t", "%1", next));
    await embedded.shows("next");
    await embedded.type("own\r");
    await received(wez, bytesOf("own\n"));
  }, { needs: TEST_ALL });
}

testOnBoth("a terminal follows switch-client, and a read-only one types nothing", async (terminal) => {
  await terminal.tmux(
    "new-session",
    "-d",
    "-s",
    "inner",
    ECHO,
    ";",
    "new-session",
    "-d",
    "-s",
    "other",
    "echo second; cat",
  );
  await using reader = await attach(terminal, "welcome", "exec tmux attach-session -r -t inner", { cols: 50 });
  await using embedded = await attach(terminal, "welcome");
  reader.type("never\r");
  embedded.type("once\r");
  await reader.shows("heard-once");
  assert.equal(await terminal.format("inner:", "#{session_attached} #{window_width}"), "2 90");
  await terminal.tmux("switch-client", "-c", embedded.pty.ptsName, "-t", "other");
  await embedded.shows("second");
  assert.doesNotMatch(await terminal.screen("inner:"), /never/);
}, { needs: TEST_ALL });

testOnBoth("a job goes on switching the terminal that it has switched", async (terminal) => {
  for (const name of ["inner", "a", "b"]) await terminal.tmux("new-session", "-d", "-s", name, `echo in-${name}; cat`);
  await using embedded = await attach(terminal, "in-inner");
  const job = "tmux switch-client -t a; tmux switch-client -t b";
  await terminal.ok(["tmux", "run-shell", job], { env: { TMUX_PANE: "%1" } });
  await embedded.shows("in-b");
}, { needs: TEST_ALL });

testOnBoth("a terminal that was killed no longer counts as attached", async (terminal) => {
  await terminal.tmux("new-session", "-d", "-s", "inner", ECHO);
  await using embedded = await attach(terminal, "welcome");
  embedded.pty.kill("SIGKILL");
  await embedded.ended();
  assert.equal(await terminal.format("inner:", "#{session_attached}"), "0");
}, { needs: TEST_ALL });

testOnBoth("a failure to attach is said, and leaves the pty alone", async (terminal) => {
  await using embedded = new Embedded(terminal, "tmux attach-session -t absent; echo status $?");
  await embedded.ended();
  await embedded.shows("can't find session: absent\nstatus 1");
});

testOnWezTerm("in a WezTerm pane, attach-session shows the session and returns", async (wez) => {
  await wez.tmux("new-session", "-d", "-s", "inner", "cat");
  wez.env.CLAUDE_WEZ_LOG = `${wez.home}/log`;
  // A shell's key binding gives its command the pane's tty by that other name.
  const pane = await wez.open("tmux attach -t inner && tmux attach -t inner </dev/tty; echo returned $?; cat");
  await wez.shows(pane, "returned 0");
  assert.deepEqual([...new Set((await wez.rows()).map((row) => row.workspace))], ["default"]);
  assert.match(wez.read("log"), /"args":\["attach","-t","inner"\]/);
});

testOnWezTerm(
  "a terminal inside the session that it would show is refused, as its keys would go round",
  async (wez) => {
    const pane = await wez.open("script -qec 'tmux attach-session -t wezterm' /dev/null; cat");
    await wez.shows(pane, "sessions should be nested with care");
  },
  { needs: "script" },
);
