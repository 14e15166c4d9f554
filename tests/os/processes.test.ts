// The process table gives the same answers by Linux's way of reading it and by macOS's.
import { chooseSystem } from "../../lib/os/libc.ts";
import { isOnTty, ownExecutables, ProcessTable } from "../../lib/os/processes.ts";
import { signalNumber } from "../../lib/os/signals.ts";
import { assert, eventually } from "../support/assert.ts";
import { LINUX, test, WEZTERM } from "../support/needs.ts";
import { Sandbox, startWezTerm } from "../support/terminal.ts";

const WAYS = {
  "/proc": { system: "linux", needs: [LINUX] },
  "ps and lsof": { system: "macos", needs: ["ps", "lsof"] },
};

function testBothWays(name, body, ownNeeds = []) {
  for (const [way, { system, needs }] of Object.entries(WAYS)) {
    test(`${name} (${way})`, { needs: [needs, ownNeeds] }, async () => {
      chooseSystem({ CLAUDE_WEZ_SYSTEM: system });
      await using box = new Sandbox();
      await body(box, system);
    });
  }
}

/** Counts the programs that are started and waited for meanwhile. */
function programsStartedBy(action) {
  const { Command } = Deno;
  const started = [];
  const counting = new Proxy(Command, { construct: (_, args) => started.push(args[0]) && new Command(...args) });
  Object.defineProperty(Deno, "Command", { value: counting, configurable: true });
  try {
    action();
  } finally {
    Object.defineProperty(Deno, "Command", { value: Command });
  }
  return started.map((path) => path.split("/").at(-1));
}

testBothWays("a script under a folder with spaces is one argument, even after an upgrade removes it", async (box) => {
  const script = box.write("Library/Application Support/an  agent é/cli.sh", "echo >started; read line");
  const { pid } = box.spawn(["/bin/bash", script, "--flag", "/tmp", "a/b"], { stdin: "piped" });
  await eventually(() => box.read("started"));
  assert.deepEqual(new ProcessTable().arguments(pid), ["/bin/bash", script, "--flag", "/tmp", "a/b"]);
  Deno.removeSync(script);
  assert.deepEqual(new ProcessTable(pid).arguments(pid), ["/bin/bash", script, "--flag", "/tmp", "a/b"]);
});

testBothWays("a process's executable and directory are the true ones, whatever it calls itself", async (box) => {
  const cwd = box.write("日本 x\ny\\z/file", "").replace(/\/file$/, "");
  const { pid } = box.spawn(["/bin/bash", "-c", "exec -a other /bin/cat"], { cwd, stdin: "piped" });
  await eventually(() => new ProcessTable().arguments(pid)[0] === "other");
  const table = new ProcessTable();
  assert.equal(table.executable(pid), Deno.realPathSync("/bin/cat"));
  assert.equal(table.directory(pid), cwd);
  assert.deepEqual(table.ancestry(pid).slice(0, 2).map((process) => process.pid), [pid, Deno.pid]);
});

testBothWays("a shell that execs itself is noticed, each time", async (box) => {
  const shell = box.spawn(["/bin/bash"], { stdin: "piped" });
  const keys = shell.stdin.getWriter();
  const images = [];
  for (const [step, command] of ["true", "cd .", "exec /bin/bash", "exec /bin/bash"].entries()) {
    await keys.write(new TextEncoder().encode(`${command}\necho >step${step}\n`));
    await eventually(() => box.read(`step${step}`));
    images.push(new ProcessTable().image(shell.pid));
  }
  assert.equal(images[0], images[1]);
  assert.equal(new Set(images).size, 3);
});

testBothWays("a stopped process isn't active, and one that has ended isn't found", async (box) => {
  const child = box.spawn(["/bin/cat"], { stdin: "piped" });
  assert.equal(new ProcessTable().find(child.pid).active, true);
  child.kill("SIGSTOP");
  await eventually(() => new ProcessTable().find(child.pid).active === false);
  child.kill("SIGKILL");
  await child.status;
  for (const pid of [child.pid, 0, -1, NaN]) {
    const table = new ProcessTable(pid);
    assert.deepEqual([table.find(pid), table.arguments(pid), table.directory(pid)], [undefined, [], undefined]);
  }
});

testBothWays("a running tmux is found by its file, though it was started by a bare name", async (box) => {
  const copy = box.write("bin/tmux", Deno.readFileSync("/bin/bash"), 0o755);
  box.spawn(["/bin/bash", "-c", "PATH=$HOME/bin; exec tmux"], { stdin: "piped" });
  await eventually(() => ownExecutables().includes(copy));
});

testBothWays("one table answers for every pane with at most one ps and one lsof", async (_box, system) => {
  await using wez = await startWezTerm({ launch: false });
  for (let i = 0; i < 3; i++) await wez.cli("spawn", "--cwd", wez.home, "--", "/bin/cat");
  const ttys = (await wez.rows()).slice(1).map((row) => row.tty_name);
  await eventually(() => ttys.every((tty) => new ProcessTable().foreground(tty).length === 1));
  const started = programsStartedBy(() => {
    const table = new ProcessTable();
    for (const tty of ttys) {
      const { pid } = table.first(tty);
      assert.ok(isOnTty(table.find(pid), tty));
      assert.deepEqual(table.arguments(pid), ["/bin/cat"]);
      assert.deepEqual([table.executable(pid), table.directory(pid)], [Deno.realPathSync("/bin/cat"), wez.home]);
    }
  });
  assert.deepEqual(started, system === "macos" ? ["ps", "lsof"] : []);
}, WEZTERM);

testBothWays("a helper that only writes to the terminal isn't taken for its reader", async () => {
  await using wez = await startWezTerm({ launch: false });
  await wez.cli("spawn", "--", "/bin/bash", "-c", "sleep 60 </dev/null & exec cat");
  const tty = (await wez.rows())[1].tty_name;
  await eventually(() => {
    const table = new ProcessTable();
    const seen = table.foreground(tty).map(({ pid }) => `${table.arguments(pid)[0]} ${table.mayRead(pid, tty)}`);
    return seen.join() === "cat true,sleep false";
  });
}, WEZTERM);

test("signals have the numbers that this system's shell gives them", async () => {
  await using box = new Sandbox();
  const names = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM CHLD CONT STOP TSTP IO SYS";
  const numbers = await box.ok(["/bin/bash", "-c", `for name in ${names}; do kill -l $name; done`]);
  assert.deepEqual(names.split(" ").map((name) => signalNumber(`SIG${name}`)), numbers.split("\n").map(Number));
});
