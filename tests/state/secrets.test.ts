// A caller's environment is never stored or logged. What a command names is kept only in the private folder.
import { assert } from "../support/assert.ts";
import { testOnWezTerm } from "../support/terminal.ts";

testOnWezTerm(
  "a key in a command is kept only in the private folder, and works for other callers",
  async (wez) => {
    const secret = 'sk-"secret"-0123456789';
    const env = { KEY: secret, UNUSED: "never-named-in-a-command", CLAUDECODE: "1", CLAUDE_WEZ_LOG: `${wez.home}/log` };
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
    const filesWith = async (text) => (await wez.run(["grep", "-rl", "-D", "skip", text, wez.scratch])).stdout;
    const folder = Deno.realPathSync(`${wez.instance}/private`);
    const isInRuntime = (path) => path.startsWith(`${wez.env.XDG_RUNTIME_DIR}/`);
    assert.equal(isInRuntime(folder), isInRuntime(wez.env.WEZTERM_UNIX_SOCKET));
    assert.equal(Deno.statSync(folder).mode & 0o777, 0o700);
    for (const file of (await filesWith("0123456789")).trim().split("\n")) assert.ok(file.startsWith(folder), file);
    assert.equal(await filesWith(env.UNUSED), "");
  },
);
