// deno task record FILE...: writes real tmux's answers into transcripts.
import { startTmux } from "../tests/support/terminal.ts";
import { HAS_TMUX_36 } from "../tests/support/tools.ts";
import { play } from "../tests/support/transcripts.ts";

if (!HAS_TMUX_36) throw new Error("recording needs tmux 3.6a, on PATH or in REAL_TMUX");
for (const path of Deno.args) {
  await using tmux = await startTmux();
  Deno.writeTextFileSync(path, await play(tmux, Deno.readTextFileSync(path)));
}
