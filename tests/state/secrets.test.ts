// What a caller's environment holds is never stored or logged.
import { assert } from "../support/assert.ts";
import { testOnWezTerm } from "../support/terminal.ts";

testOnWezTerm(
  "an inherited value reaches neither the disk nor the log, and still works for other callers",
  async (wez) => {
    const secret = 'sk-"secret"-0123456789';
    const env = { KEY: secret, CLAUDECODE: "1", CLAUDE_WEZ_LOG: `${wez.home}/log` };
    const show = `env COPY='${secret}' sh -c 'echo "<$COPY|$KEY|$CLAUDECODE|$OTHER>"; exec cat'`;
    for (
      const words of [["split-window", "-d", show], ["setenv", "-g", "OTHER", secret], ["set", "@key", secret], [
        "set-buffer",
        `key ${secret}`,
      ], ["set", "-g", "default-command", show]]
    ) {
      await wez.ok(["tmux", ...words], { env });
    }
    await wez.shows("%1", `<${secret}|${secret}||>`);
    await wez.tmux("respawn-pane", "-k", "-t", "%1");
    await wez.shows("%1", `<${secret}|${secret}||${secret}>`);
    assert.equal(await wez.tmux("show", "-v", "@key", ";", "show-buffer"), `${secret}\nkey ${secret}`);
    assert.match(wez.read("log"), /"key \$\{KEY\}"/);
    assert.equal((await wez.run(["grep", "-rl", "-D", "skip", "0123456789", wez.scratch])).stdout, "");
  },
);
