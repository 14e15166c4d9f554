import { namesIn, which } from "../lib/os/paths.ts";
import { assert } from "./support/assert.ts";
import { startWezTerm } from "./support/terminal.ts";
import { ROOT } from "./support/tools.ts";
import { play } from "./support/transcripts.ts";

const NEEDS = { "clients.t": ["tmuxp", "tmuxinator", "fzf", "fzf-tmux"] };

for (const name of namesIn(`${ROOT}/tests/transcripts`).sort()) {
  const ignore = NEEDS[name]?.some((program) => !which(program));
  Deno.test(`${name} gets tmux's answers`, { ignore }, async () => {
    await using wez = await startWezTerm();
    const recorded = Deno.readTextFileSync(`${ROOT}/tests/transcripts/${name}`);
    assert.equal(await play(wez, recorded), recorded);
  });
}
