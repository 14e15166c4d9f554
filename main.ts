// wezterm-tmux-shim: this file is claude-wez
// One program with two names. Each loads only its own half, since `tmux` is started many times a second.
import { ownClient } from "./lib/os/own-client.ts";
import { ownArguments, tmuxArguments } from "./lib/os/self.ts";

if (await tmuxArguments()) await import("./lib/tmux/entry.ts");
else {
  const { runProgram } = await import("./lib/cli/program.ts");
  Deno.exit(await runProgram(ownClient(), ownArguments()));
}
