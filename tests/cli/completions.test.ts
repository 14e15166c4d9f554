// Completions in real shells, and the help that shares their records.
import { PROGRAM } from "../../lib/cli/usage/program.ts";
import { assert, eventually } from "../support/assert.ts";
import { Sandbox, testOnWezTerm } from "../support/terminal.ts";

const SET_UP = {
  bash: 'eval "$(claude-wez completions bash)"',
  zsh: 'autoload -U compinit; compinit -u; eval "$(claude-wez completions zsh)"',
  fish: "claude-wez completions fish | source",
};

for (const [shell, line] of Object.entries(SET_UP)) {
  testOnWezTerm(`${shell} completes subcommands, flags, values, files and tmux's commands`, async (wez) => {
    wez.write("letter.txt", "");
    const pane = await wez.open(shell);
    const press = (...keys) => wez.tmux("send-keys", "-t", pane, ...keys);
    await press(`${line}; touch ready`, "Enter");
    await eventually(() => Deno.statSync(`${wez.home}/ready`));
    for (
      const [typed, whole] of [
        ["rel", "relay"],
        ["relay --registry x sen", "relay --registry x send"],
        ["relay stop --o", "relay stop --orphans"],
        ["serve-mcp --backend w", "serve-mcp --backend wezterm"],
        ["relay send --file lett", "relay send --file letter.txt"],
        ["tmux split-w", "tmux split-window"],
      ]
    ) {
      await press("C-u", `claude-wez ${typed}`, "Tab");
      await wez.shows(pane, `claude-wez ${whole}`);
    }
  }, { needs: [shell] });
}

Deno.test("each subcommand's help names each of its flags", async () => {
  await using box = new Sandbox();
  const all = (usage) => [usage, ...(usage.subcommands ?? []).flatMap(all)];
  for (const { command, flags } of all(PROGRAM).filter(({ command }) => command !== "claude-wez tmux")) {
    const help = await box.ok([...command.split(" "), "--help"]);
    assert.ok(help.includes(`Usage: ${command}`), help);
    assert.deepEqual(Object.keys(flags).filter((name) => !help.includes(`--${name}`)), []);
  }
});
