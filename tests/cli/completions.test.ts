// Completions in real shells, and the help that shares their records.
import { PROGRAM } from "../../lib/cli/usage/program.ts";
import { helpOf } from "../../lib/cli/usage/usage.ts";
import { assert, eventually } from "../support/assert.ts";
import { test, TEST_ALL, twinUnless } from "../support/needs.ts";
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
  }, { needs: [shell, twinUnless(shell === "bash")] });
}

const withSubcommands = (usage) => [usage, ...(usage.subcommands ?? []).flatMap(withSubcommands)];
const USAGES = withSubcommands(PROGRAM).filter(({ command }) => command !== "claude-wez tmux");

test("each subcommand prints its own help", { needs: TEST_ALL }, async () => {
  await using box = new Sandbox();
  for (const usage of USAGES) {
    assert.ok((await box.ok([...usage.command.split(" "), "--help"])).includes(helpOf(usage).trimEnd()), usage.command);
  }
});

test("each subcommand's help names each of its flags", () => {
  for (const usage of USAGES) {
    const { command, flags } = usage;
    const help = helpOf(usage);
    assert.ok(help.includes(`Usage: ${command}`), help);
    assert.deepEqual(Object.keys(flags).filter((name) => !help.includes(`--${name}`)), []);
  }
});
