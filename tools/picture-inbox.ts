// deno task picture:inbox: takes the README's screenshot of the inbox, with real Claude Code in four projects.
// It needs what picture.ts needs.
//   --out FILE
import { parseArgs } from "node:util";
import { sleep } from "../lib/os/wait.ts";
import { eventually } from "../tests/support/assert.ts";
import { startWezTerm } from "../tests/support/terminal.ts";
import { ROOT } from "../tests/support/tools.ts";
import { CLAUDE_BIN, setUpClaude } from "./real-team.ts";
import { say, serve, use } from "./scripted-api.ts";
import { looksOf, photograph } from "./screenshot.ts";

const TIMEOUT = 180_000;
/** A turn has to last this long for the server to see it. */
const TURN = 8000;

async function afterTurn(answer) {
  await sleep(TURN);
  return answer;
}

const error = { type: "invalid_request_error", message: "Your credit balance is too low." };
const tester = { name: "tester", description: "Run the tests", prompt: "Clear up", subagent_type: "general-purpose" };
/** Each prompt, and what the API first answers to it. */
const SCRIPT = {
  "Fix the refund tests": () => [use("Agent", tester)],
  "Clear up": () => [use("Bash", { command: "rm -f old.txt", description: "Remove the old fixture" })],
  "Proofread the post": () => afterTurn([say("I fixed three typos.")]),
  "Add rate limits": () => afterTurn(Response.json({ type: "error", error }, { status: 400 })),
  "Rewrite the guide": () => new Promise(() => {}),
};
const PROJECTS = [
  ["shop", "refunds", "Fix the refund tests"],
  ["api", "rate-limits", "Add rate limits"],
  ["blog", "main", "Proofread the post"],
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
  package.path = package.path .. ';${ROOT}/lib/relay/marks/?.lua'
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
await wez.tmux("rename-window", "-t", "%0", "inbox");
await wez.type("claude-wez inbox\n");
await wez.shows("%0", "q leave");
await sleep(3000);
await photograph(wez, out);
