// Real Claude Code with a team, on a scripted API.
import { quote } from "../lib/os/quote.ts";
import { within } from "../lib/os/wait.ts";
import { setUpClaude } from "../tests/support/real-agents.ts";
import { say, serve, use } from "../tests/support/scripted-api.ts";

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

/** `mates` has each teammate's name, task, shell command and finding. `reported` resolves when the lead has heard from all. */
function serveTeam(prompt, mates) {
  const { promise: reported, resolve } = Promise.withResolvers();

  function answer({ messages, tools = [] }) {
    const heard = JSON.stringify(messages.filter(({ role }) => role === "user"));
    const hasUsed = (tool) =>
      JSON.stringify(messages.filter(({ role }) => role === "assistant")).includes(`"name":"${tool}"`);
    if (!tools.some(({ name }) => name === "Bash")) return [say("Review")];
    if (heard.includes(prompt)) {
      if (!hasUsed("Agent")) {
        const spawn = ({ name, task }) =>
          use("Agent", {
            name,
            description: task,
            prompt: `You are ${name}. ${task}.`,
            subagent_type: "general-purpose",
          });
        return [say(`I'll give each part to a teammate.`), ...mates.map(spawn)];
      }
      if (!mates.every(({ finding }) => heard.includes(finding))) return [say("Waiting for the others.")];
      resolve();
      return [
        say(
          `All ${mates.length} have reported:\n${
            mates.map(({ name, finding }) => `- **${name}**: ${finding}`).join("\n")
          }`,
        ),
      ];
    }
    const mate = mates.find(({ name }) => heard.includes(`You are ${name}.`));
    if (!mate) return [say("Nothing to do.")];
    if (!hasUsed("Bash")) return [use("Bash", { command: mate.command, description: mate.task })];
    if (!hasUsed("SendMessage")) {
      return [use("SendMessage", { to: "team-lead", message: mate.finding, summary: "Finding" })];
    }
    return [say(mate.finding)];
  }

  return { ...serve(answer), reported };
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
