// deno task picture:inbox: takes the README's screenshot of the inbox, with real Claude Code in five projects.
// It needs what picture.ts needs.
//   --out FILE
import { parseArgs } from "node:util";
import { sleep } from "../lib/os/wait.ts";
import { eventually } from "../tests/support/assert.ts";
import { startWezTerm } from "../tests/support/terminal.ts";
import { ROOT } from "../tests/support/tools.ts";
import { CLAUDE_BIN, setUpClaude } from "../tests/support/real-agents.ts";
import { say, serve, use } from "../tests/support/scripted-api.ts";
import { looksOf, photograph } from "./screenshot.ts";

const TIMEOUT = 180_000;

const error = { type: "invalid_request_error", message: "Your credit balance is too low." };
const tester = { name: "tester", description: "Run the tests", prompt: "Clear up", subagent_type: "general-purpose" };
/** Each prompt, and what the API first answers to it. */
const SCRIPT = {
  "Fix the refund tests": () => [use("Agent", tester)],
  "Clear up": () => [use("Bash", { command: "rm -f old.txt", description: "Remove the old fixture" })],
  "Proofread the post": () => [say("I fixed three typos. The link to the pricing page is still dead.")],
  "Add rate limits": () => Response.json({ type: "error", error }, { status: 400 }),
  "Upgrade the router": () => [say("The router is at version 7 now, and all 212 tests pass.")],
  "Rewrite the guide": () => new Promise(() => {}),
};
const PROJECTS = [
  ["shop", "refunds", "Fix the refund tests"],
  ["api", "rate-limits", "Add rate limits"],
  ["blog", "main", "Proofread the post"],
  ["site", "router", "Upgrade the router"],
  ["docs", "main", "Rewrite the guide"],
];

function answer({ messages, tools = [] }) {
  const prompt = Object.keys(SCRIPT).find((each) => JSON.stringify(messages).includes(each));
  // Claude Code asks with no tools for a title.
  if (!tools.some(({ name }) => name === "Bash")) return [say(JSON.stringify({ title: prompt }))];
  const hasAnswered = messages.some(({ role }) => role === "assistant");
  return hasAnswered || !prompt ? [say("The tester is running them.")] : SCRIPT[prompt]();
}

const { values: { out } } = parseArgs({ options: { out: { type: "string", default: `${ROOT}/docs/inbox.png` } } });
if (!CLAUDE_BIN) throw new Error("set CLAUDE_BIN to Claude Code's executable");

const lua = `${looksOf(false)}
  config.font_size = 11
  config.hide_tab_bar_if_only_one_tab = false
  package.path = package.path .. ';${ROOT}/lib/marks/?.lua'
  require('claude-wez').apply_to_config(config)`;
await using api = serve(answer);
await using wez = await startWezTerm({ gui: true, cols: 130, rows: 28, lua });
const variables = setUpClaude(wez, api, PROJECTS.map(([name]) => name), { theme: "dark", allow: [] });
const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
for (const [name, branch, prompt] of PROJECTS) {
  await wez.ok(["git", "init", "-q", "-b", branch, name]);
  await wez.open("-c", `${wez.home}/${name}`, "env", ...assignments, "claude-wez", prompt);
}
await eventually(
  async () => {
    const rows = JSON.parse(await wez.ok(["claude-wez", "inbox", "--json"]));
    return ["asking", "failed", "finished", "working"].every((wanted) => rows.some(({ status }) => status === wanted));
  },
  "each status is there",
  TIMEOUT,
);
await wez.type("claude-wez inbox\n");
await wez.shows("%0", "? keys");
await sleep(3000);
await photograph(wez, out);
