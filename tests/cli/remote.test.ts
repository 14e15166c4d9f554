// WezTerm on another machine: the connection that docs/remote.md describes, and what is said without one.
import { stat } from "../../lib/os/paths.ts";
import { relay, startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { test } from "../support/needs.ts";
import { SSH, startWezTermOverSsh } from "../support/ssh.ts";
import { startLead } from "../support/team.ts";
import { Sandbox } from "../support/terminal.ts";
import { ROOT } from "../support/tools.ts";

test("under plain ssh and in WSL, the launcher and checkup name the page that helps", async () => {
  await using box = new Sandbox();
  const places = [[{ SSH_CONNECTION: "::1 1 ::1 22" }, "plain ssh"], [{ WSL_DISTRO_NAME: "Ubuntu" }, "plain WSL tab"]];
  for (const [env, words] of places) {
    const { stderr } = await box.run(["claude-wez", "exec", "--", "true"], { env });
    assert.match(stderr, new RegExp(`^claude-wez: .*${words} .*docs/remote.md.*, so running plain true\n$`));
    const { checks } = JSON.parse((await box.run(["claude-wez", "checkup", "--json"], { env })).stdout);
    const { detail, mend } = checks.find(({ check }) => check === "wezterm");
    assert.match(`${detail}: ${mend}`, new RegExp(`${words}: .*docs/remote.md`));
  }
  assert.ok(stat(`${ROOT}/docs/remote.md`));
});

const shapeOf = (rows) => rows.map((row) => [row.left_col, row.top_row, row.size.cols, row.size.rows].join()).sort();

test(
  "through ssh_domains a team opens, tabs are marked, and jump takes the keyboard along",
  { needs: SSH },
  async () => {
    await using wez = await startWezTermOverSsh({ cols: 120, rows: 30 });
    assert.match(wez.read("sshd.log"), /Accepted publickey/);
    await wez.type("claude-wez tmux display -p 'pane #D'\n");

    await wez.shows("%0", "pane %0");

    const { add } = await startLead(wez);
    for (let count = 0; count < 3; count++) await add();
    assert.equal((await wez.rows()).length, 4);
    await eventually(async () => `${shapeOf(await wez.guiRows())}` === `${shapeOf(await wez.rows())}`);
    await wez.type("echo $((6 * 7))\n");
    await wez.shows("%0", "42");

    const agent = await startAgent(wez, "codex", { mode: "dialog" });
    await eventually(async () => (await wez.guiRows()).some((row) => row.tab_title.startsWith("🔔 codex")), "a mark");
    assert.equal((await relay(wez, ["jump"], { base: wez.plain })).stdout, `${agent.pane}\n`);
    await eventually(
      async () => (await wez.desktop.activeTitle()).startsWith("[2/2]"),
      "the GUI shows the agent's tab",
    );
    await wez.type("\n");
    await eventually(() => agent.accidents().length > 0, "the key reaches the agent");
  },
);
