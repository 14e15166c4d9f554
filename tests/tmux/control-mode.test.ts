// Control mode under strain. Its ordinary answers are in the transcripts.
import { namesIn, readText } from "../../lib/os/paths.ts";
import { assert, eventually } from "../support/assert.ts";
import { TEST_ALL } from "../support/needs.ts";
import { serverOf } from "../support/server.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const numbers = (count, first = 1) => Array.from({ length: count }, (_, i) => `${first + i}`);

testOnWezTerm(
  "a control client that stops reading is let go once it is far behind",
  async (wez) => {
    const client = wez.spawn(["tmux", "-C", "attach"], { stdin: "piped" });
    const isAttached = async () => (await wez.tmux("list-clients", "-F", "#{client_control_mode}")).includes("1");
    await eventually(isAttached, "the client attaches");
    const writer = client.stdin.getWriter();
    // The client's own process takes the first long answer whole, and then blocks. The second fills the server's pipe.
    const long = "display -p '#{p900000:pid}'";
    await writer.write(new TextEncoder().encode(`${long}\nwait-for second ; ${long} ; set -g @answered yes\n`));
    for await (const bytes of client.stdout.values({ preventCancel: true })) {
      if (new TextDecoder().decode(bytes).includes(" ".repeat(100))) break;
    }
    await wez.tmux("wait-for", "-S", "second");
    await eventually(() => wez.tmux("show", "-gqv", "@answered"), "the client is answered");
    await wez.tmux("source-file", wez.write("renames", numbers(1100).map((n) => `rename-session s${n}\n`).join("")));
    assert.ok(Deno.statSync(`${wez.instance}/private/state.json`).size < 200_000);
    const { stdout, code } = await client.output();
    assert.ok(new TextDecoder().decode(stdout).endsWith("%exit too far behind\n"));
    assert.equal(code, 1);
    assert.equal(await isAttached(), false);
    await writer.close().catch(() => {});
  },
  { needs: TEST_ALL },
);

testOnWezTerm("-CC is refused in a pane, and works on any other terminal", async (wez) => {
  await wez.shows(await wez.open("tmux -CC attach; cat"), "would have WezTerm attach to itself");
  const spawn = "import pty; pty.spawn(['tmux', '-CC', 'attach', '-f', 'no-output'])";
  const { stdout } = await wez.run(["python3", "-c", spawn], { input: "display -p inside\n\n" });
  assert.match(stdout, /\x1bP1000p%begin .*\r\ninside\r\n%end .*%exit\r\n\x1b\\$/s);
}, { needs: ["python3"] });

testOnWezTerm(
  "a control client's input has no named pipe that another program could write commands to",
  async (wez) => {
    const client = wez.spawn(["tmux", "-C", "attach"], { stdin: "piped", stdout: "null", stderr: "null" });
    const slots = `${wez.instance}/server/${await serverOf(wez)}/slots`;
    const slot = await eventually(() =>
      namesIn(slots).find((name) => readText(`${slots}/${name}/claim`) === `${client.pid}\n`)
    );
    await eventually(() => !namesIn(`${slots}/${slot}`).includes("request"));
    await new Blob(["set -g @said yes\n"]).stream().pipeTo(client.stdin);
    await client.status;
    assert.equal(await wez.tmux("show", "-gv", "@said"), "yes");
  },
);
