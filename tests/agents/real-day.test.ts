// One day's work with real Claude Code and Codex. Neither documents the files that we read, and both change every week.
import { invocationOf } from "../../lib/os/invocation.ts";
import { stat } from "../../lib/os/paths.ts";
import { inboxOf, recordEvents, relay } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { REAL_WEZTERM, TEST_ALL } from "../support/needs.ts";
import { serveApi, setUpAgents, startRealAgent, stopCodexDaemon } from "../support/real-agents.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { ROOT } from "../support/tools.ts";

const PATIENCE = 90_000;

function onRealAgents(name, programs, body) {
  testOnWezTerm(name, async (wez) => {
    await using api = serveApi();
    await setUpAgents(wez, api);
    const events = recordEvents(wez);
    let heard = 0;
    const day = {
      prompt: (pane, text) => wez.ok(["claude-wez", "relay", "send", "--plain", "--to", pane, text]),
      /** The next announcement must match. */
      async hears(pattern) {
        assert.match(
          await eventually(() => events()[heard], `${pattern} is announced`, PATIENCE),
          pattern,
          wez.read("events"),
        );
        heard++;
      },
      /** From the inbox, as a user would. */
      async approve(words) {
        const inbox = await wez.open("claude-wez", "inbox");
        await wez.shows(inbox, words);
        await wez.tmux("send-keys", "-t", inbox, "a");
        await wez.shows(inbox, "Typing to");
        // An Enter that comes too soon is dropped.
        await eventually(async () => {
          if (!(await wez.screen(inbox)).includes("Typing to")) return true;
          await wez.tmux("send-keys", "-t", inbox, "Enter");
        });
        await wez.tmux("kill-pane", "-t", inbox);
      },
    };
    try {
      await body(wez, day);
      assert.deepEqual(events().slice(heard), []);
    } finally {
      if (programs.includes("codex")) await stopCodexDaemon(wez);
    }
  }, { cols: 120, rows: 40, needs: [TEST_ALL, REAL_WEZTERM, "git", ...programs] });
}

async function consults(wez, { hears }) {
  const { code, stdout } = await relay(wez, ["send", "--to", "shop", "--wait", "say One.\\nTwo."]);
  assert.deepEqual([code, stdout], [0, "One.\nTwo.\n"]);
  await hears(/^shop finished One\.\nTwo\.$/);
  assert.deepEqual(await relay(wez, ["read", "shop"]), { code: 0, stdout, stderr: "" });
  const long = `${"A line of a long prompt.\n".repeat(40)}say Read.`;
  assert.equal((await relay(wez, ["send", "--to", "shop", "--plain", "--wait", long])).stdout, "Read.\n");
  await hears(/^shop finished Read\.$/);
}

onRealAgents("each turn of Claude Code's is announced once, as what it was", ["claude"], async (wez, day) => {
  const { prompt, hears, approve } = day;
  const pane = await startRealAgent(wez, "shop", "claude-wez");
  await prompt(pane, "say Two tests still fail.");
  await hears(/^shop finished Two tests still fail\.$/);
  await consults(wez, day);

  // The launcher hides $TMUX from the lead, and its shell prefix has to give that back to the lead's commands.
  const command = `printenv TMUX >${"seen".repeat(30)}`;
  await prompt(pane, `run ${command}`);
  await hears(new RegExp(`^shop asking to run \`${command}\`$`));
  await approve("Do you want");
  await hears(/^shop finished Done\.$/);
  const [{ name }] = [...Deno.readDirSync(`${wez.home}/.claude/sessions`)].filter(({ name }) =>
    /^\d+\.json$/.test(name)
  );
  assert.ok(invocationOf(parseInt(name)).env.CLAUDE_WEZ_TMUX, "the launcher has found its prefix safe to use");
  assert.match(wez.read(`shop/${"seen".repeat(30)}`), /,\d+,\d+\n$/);

  await prompt(pane, "watch for n in 1 2; do sleep 3; echo $n; done; touch watched");
  await hears(/^shop asking/);
  await approve("Do you want");
  await hears(/^shop finished/);
  await eventually(() => stat(`${wez.home}/shop/watched`));

  await prompt(pane, "limit");
  await hears(/^shop failed Credit balance is too low/);
  await prompt(pane, "delegate after 3 say The teammate is done.");
  await hears(/^shop finished Done\.$/);
  await eventually(
    async () => (await inboxOf(wez)).some(({ said }) => said === "The teammate is done."),
    "it ends",
    PATIENCE,
  );
  await hears(/^shop finished Done\.$/);
});

onRealAgents("each turn of Codex's is announced once, as what it was", ["codex"], async (wez, day) => {
  const { prompt, hears, approve } = day;
  const pane = await startRealAgent(wez, "shop", "codex");
  await prompt(pane, "say The post is ready.");
  await hears(/^shop finished The post is ready\.$/);
  await consults(wez, day);
  await prompt(pane, "run touch approved");
  await hears(/^shop asking to run `touch approved`$/);
  await approve("Would you like");
  await hears(/^shop finished Done\.$/);
  assert.ok(stat(`${wez.home}/shop/approved`));
  await prompt(pane, "limit");
  await hears(/^shop failed .*usage limit.*try again at/);
});

onRealAgents("the manual's example gives one task to three agents in worktrees", ["claude"], async (wez, { hears }) => {
  const example = Deno.readTextFileSync(`${ROOT}/docs/relay.md`).match(/```sh\n(task=[^`]*)```/)[1];
  const script = example.replace(/^task=.*/, 'task="after 2 say It is mended."');
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  await wez.ok(["git", "-C", "shop", ...identity, "commit", "-q", "--allow-empty", "-m", "first"]);
  const { code, stdout, stderr } = await wez.sh(`set -e; cd shop; ${script}`, { timeout: 240_000 });
  assert.equal(code, 0, stderr);
  assert.equal(stdout.match(/^It is mended\.$/gm)?.length, 3, stdout);
  for (let count = 0; count < 3; count++) await hears(/ finished It is mended\.$/);
});
