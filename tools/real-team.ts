// Real Claude Code with a team, on a scripted API. CLAUDE_BIN is the executable of the npm package @anthropic-ai/claude-code.
import { quote } from "../lib/os/quote.ts";
import { within } from "../lib/os/wait.ts";
import { serveTeam } from "./scripted-api.ts";

export const CLAUDE_BIN = Deno.env.get("CLAUDE_BIN");

const KEY = "sk-ant-not-a-real-key-00000000000000";
const PROMPT = "Review the checkout service with a team";
const TIMEOUT = 120_000;
const MATES = [
  ["tests", "Check the tests", "Refunds have no test for a partial amount."],
  ["security", "Look for security holes", "The webhook doesn't verify its signature."],
  ["speed", "Find what is slow", "The basket runs one query for each item."],
  ["docs", "Read the docs", "The guide still describes the old coupon API."],
  ["errors", "Follow the errors", "A declined card is reported as a time-out."],
  ["types", "Check the types", "Prices are floats in two places."],
  ["logs", "Read the logs", "Card numbers reach the debug log."],
  ["deps", "Check the dependencies", "Two versions of the tax library are installed."],
].map(([name, task, finding]) => ({ name, task, finding, command: "ls" }));

export class LostTeam extends Error {}

/** Lets Claude Code start with no question in some folders of HOME. Gives the variables to start it with. */
export function setUpClaude(terminal, api, projects, { theme, allow }) {
  terminal.write(".claude/settings.json", JSON.stringify({ permissions: { defaultMode: "default", allow } }));
  terminal.write(
    ".claude.json",
    JSON.stringify({
      theme,
      numStartups: 9,
      hasCompletedOnboarding: true,
      effortCalloutDismissed: true,
      hasSeenAutoDefaultNudge: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: Object.fromEntries(
        projects.map((name) => [`${terminal.home}/${name}`, { hasTrustDialogAccepted: true }]),
      ),
    }),
  );
  Deno.mkdirSync(`${terminal.home}/agent`);
  Deno.symlinkSync(CLAUDE_BIN, `${terminal.home}/agent/claude`);
  return {
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: api.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "1",
    DISABLE_AUTOUPDATER: "1",
    ENABLE_TOOL_SEARCH: "false",
    TMPDIR: terminal.scratch,
    PATH: `${terminal.home}/agent:${terminal.plain.PATH}`,
  };
}

/** Types the command that starts a lead into the terminal's first pane, and returns once every teammate has reported. */
export async function runTeam(terminal, count, { theme = "dark", whenReported = () => {} } = {}) {
  await using api = serveTeam(PROMPT, MATES.slice(0, count));
  terminal.write("checkout/README.md", "");
  const variables = setUpClaude(terminal, api, ["checkout"], { theme, allow: ["Bash"] });
  const isTmux = terminal.kind === "tmux";
  // Real tmux gives teammates its own environment, not their lead's.
  if (isTmux) {
    for (const [name, value] of Object.entries(variables)) await terminal.tmux("set-environment", "-g", name, value);
  }
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const launcher = isTmux ? ["claude", "--teammate-mode", "tmux"] : ["claude-wez"];
  terminal.write("lead", `cd checkout; clear; exec env ${quote(...assignments, ...launcher, PROMPT)}`);

  const start = performance.now();
  if (isTmux) await terminal.tmux("send-keys", "-t", "%0", "sh lead", "Enter");
  else await terminal.cli("send-text", "--pane-id", 0, "--no-paste", "--", "sh lead\r");
  const hasReported = await within(TIMEOUT, api.reported.then(() => true));
  if (!hasReported) throw new LostTeam(`the team did not report, on ${terminal.kind}`);
  const time = performance.now() - start;
  await whenReported();
  return time;
}
