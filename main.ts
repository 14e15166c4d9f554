// wezterm-tmux-shim: this file is claude-wez
// One program with two names. Each loads only its own half, since `tmux` is started many times a second.
import { calledAs, ownArguments } from "./lib/os/self.ts";

const args = ownArguments();
const isTmux = await calledAs() === "tmux";

if (isTmux || args[0] === "tmux") {
  const { runShim } = await import("./lib/tmux/shim.ts");
  Deno.exit(await runShim(isTmux ? args : args.slice(1)));
} else {
  const { runProgram } = await import("./lib/cli/program.ts");
  Deno.exit(await runProgram(args));
}
