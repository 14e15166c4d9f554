import { namesIn } from "../lib/os/paths.ts";
import { assert } from "./support/assert.ts";
import { test } from "./support/needs.ts";
import { startWezTerm } from "./support/terminal.ts";
import { ROOT } from "./support/tools.ts";
import { play } from "./support/transcripts.ts";

const NEEDS = { "clients.t": ["tmuxp", "tmuxinator", "fzf", "fzf-tmux"] };

for (const name of namesIn(`${ROOT}/tests/transcripts`).sort()) {
  for (const [way, env] of [["through the server", {}], ["directly", { CLAUDE_WEZ_DIRECT: "1" }]]) {
    test(`${name} gets tmux's answers ${way}`, { needs: NEEDS[name] }, async () => {
      await using wez = await startWezTerm({ env });
      const recorded = Deno.readTextFileSync(`${ROOT}/tests/transcripts/${name}`);
      assert.equal(await play(wez, recorded), recorded);
    });
  }
}

test("capture-pane -e spells a hyperlink as tmux does", async () => {
  await using wez = await startWezTerm();
  const link = "\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\";
  const pane = await wez.open("cat", wez.write("link", `${link}\n`), "-");
  await wez.shows(pane, "link");
  assert.equal(await wez.tmux("capture-pane", "-pe", "-t", pane, "-E", "0"), link);
});
