// What a command prints, and how it reaches its reader.
import { assert } from "../support/assert.ts";
import { LINUX } from "../support/needs.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const DIRECT = { env: { CLAUDE_WEZ_DIRECT: "1" } };

testOnWezTerm("a reader that stops early is no error", async (wez) => {
  await wez.ok(["tmux", "load-buffer", "-"], { input: "line\n".repeat(200_000) });
  for (const command of ["tmux show-buffer", "claude-wez --help", "claude-wez relay skill"]) {
    // Short output fits in the pipe, so its writer sees the reader go only if that has gone beforehand.
    const late = `rm -f gone; { until [ -e gone ]; do sleep 0.05; done; ${command}; } | { exec <&-; touch gone; }`;
    for (const pipeline of [`${command} | head -1`, late]) {
      const { code, stderr } = await wez.sh(`set -o pipefail; ${pipeline}`);
      assert.deepEqual([code, stderr], [0, ""], pipeline);
    }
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

testOnWezTerm("capture-pane -e spells a hyperlink as tmux does", async (wez) => {
  const link = "\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\";
  const pane = await wez.open("cat", wez.write("link", `${link}\n`), "-");
  await wez.shows(pane, "link");
  assert.equal(await wez.tmux("capture-pane", "-pe", "-t", pane, "-E", "0"), link);
});
