// What a command prints, and how it reaches its reader.
import { assert } from "../support/assert.ts";
import { LINUX, test } from "../support/needs.ts";
import { startWezTerm, testOnWezTerm } from "../support/terminal.ts";

const DIRECT = { env: { CLAUDE_WEZ_DIRECT: "1" } };

testOnWezTerm("a reader that stops early is no error", async (wez) => {
  await wez.ok(["tmux", "load-buffer", "-"], { input: "line\n".repeat(200_000) });
  for (const command of ["tmux show-buffer", "claude-wez --help", "claude-wez relay skill"]) {
    const { code, stderr } = await wez.sh(`set -o pipefail; ${command} | head -1`);
    assert.deepEqual([code, stderr], [0, ""]);
  }
});

testOnWezTerm("long output reaches a non-blocking pipe whole", async (wez) => {
  const input = Array.from({ length: 100_000 }, (_, i) => `${i}\n`).join("");
  await wez.ok(["tmux", "load-buffer", "-"], { input });
  const unblock = "use Fcntl; fcntl(STDOUT, F_SETFL, O_NONBLOCK); exec @ARGV";
  for (const options of [{}, DIRECT]) {
    assert.ok((await wez.sh(`perl -e '${unblock}' tmux show-buffer | { sleep 1; cat; }`, options)).stdout === input);
  }
}, { needs: ["perl", LINUX] });

test("capture-pane -e spells a hyperlink as tmux does", async () => {
  await using wez = await startWezTerm();
  const link = "\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\";
  const pane = await wez.open("cat", wez.write("link", `${link}\n`), "-");
  await wez.shows(pane, "link");
  assert.equal(await wez.tmux("capture-pane", "-pe", "-t", pane, "-E", "0"), link);
});
