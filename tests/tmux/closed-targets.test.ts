// A hook acts on its own pane or window, or fails. A dead pane runs only what a caller of tmux gives it.
import { assert, eventually } from "../support/assert.ts";
import { overwriteState } from "../support/sabotage.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const UNTIL_GO = "echo 1 >~/began; while [ -d ~ ] && [ ! -e ~/go ]; do sleep 0.05; done";

testOnWezTerm("the hook of a pane that has closed meanwhile acts on no other", async (wez) => {
  const own = await wez.format("%0", "#{pane_pid}");
  await wez.tmux("set", "-g", "remain-on-exit", "on", ";", "split-window", "-d", "cat");
  await wez.tmux("set-hook", "-g", "pane-died", `run '${UNTIL_GO}' ; respawn-pane -k`);
  await wez.tmux("set-hook", "-ga", "pane-died", "set -p -t %0 @named yes ; set -gF @last '#{hook_pane}'");
  await wez.tmux("send-keys", "-t", "%1", "C-d");
  await eventually(() => wez.read("began"));
  await wez.tmux("kill-pane", "-t", "%1");
  wez.write("go", "");
  await eventually(async () => await wez.format("%0", "#{@named} #{@last}") === "yes %1");
  assert.equal(await wez.format("%0", "#{pane_pid}"), own);
});

testOnWezTerm("the hook of a window that closed before it could run acts on no other", async (wez) => {
  await wez.open("cat");
  await wez.tmux("set-hook", "-g", "window-renamed", "set -w @touched yes");
  await wez.tmux("set-hook", "-ga", "window-renamed", "set -gF @last '#{hook_window}'");
  await wez.tmux("rename-window", "-t", "@1", "doomed", ";", "kill-window", "-t", "@1");
  await eventually(async () => await wez.format("%0", "#{@last}") === "@1");
  assert.equal(await wez.format("%0", "#{@touched}"), "");
});

testOnWezTerm("a hook that closes its own pane goes on in that pane's window", async (wez) => {
  await wez.tmux(
    "set",
    "-g",
    "remain-on-exit",
    "on",
    ";",
    "set-hook",
    "-g",
    "pane-died",
    "kill-pane ; set -w @went on",
  );
  await wez.tmux("split-window", "-d", "-t", await wez.open("cat"), "true");
  await eventually(async () => await wez.tmux("list-panes", "-a", "-F", "#D#{@went}") === "%0\n%1on");
});

testOnWezTerm(
  "a dead pane runs nothing that is written to its pipe, and is still dead in a rebuilt state",
  async (wez) => {
    await wez.tmux("set", "-g", "remain-on-exit", "on", ";", "split-window", "-d", "exit 3");
    await wez.shows("%1", "Pane is dead");
    Deno.writeTextFileSync(`${wez.instance}/panes/1.jobs`, "touch ~/escaped\nkeep touch ~/escaped\n", {
      create: false,
    });
    await overwriteState(wez, "damaged");
    assert.equal(await wez.format("%1", "#{pane_dead} #{pane_dead_status}"), "1 3");
    await wez.tmux("respawn-pane", "-t", "%1", "ls ~/escaped; echo again; exec cat");
    await wez.shows("%1", "again");
    assert.match(await wez.screen("%1"), /No such file/);
  },
);
