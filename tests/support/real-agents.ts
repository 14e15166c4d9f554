// Real Claude Code and Codex, on an API of our own on loopback. The last line of a prompt that starts with one of these
// words is the model's script, and "after N " before it delays the answer by N seconds:
//   say TEXT     run COMMAND     limit     and for Claude Code: choose, plan, watch COMMAND, delegate PROMPT
import { sleep } from "../../lib/os/wait.ts";
import { eventually } from "./assert.ts";
import { say, serve, use } from "./scripted-api.ts";
import { findProgram } from "./tools.ts";

export const CLAUDE_BIN = Deno.env.get("CLAUDE_BIN") ?? findProgram("claude");

const KEY = "sk-ant-scripted-00000000000000000000";
const SCRIPT = /^(?:after ([\d.]+) )?(say|run|limit|choose|plan|watch|delegate)\b ?(.*)$/gm;

function question(header) {
  const options = ["First", "Second"].map((label) => ({ label: `${label} ${header}`, description: "One of two" }));
  return { question: `Which ${header} should it have?`, header, options, multiSelect: false };
}

const CLAUDES_TOOLS = {
  run: (command) => ["Bash", { command, description: "Run it" }],
  choose: () => ["AskUserQuestion", { questions: [question("colour"), question("size")] }],
  plan: (
    _,
    all,
  ) => ["Write", { file_path: all.match(/\/[^"\s]*\/plans\/[\w-]+\.md/)[0], content: "- Read it.\n- Mend it." }],
  watch: (command) => ["Monitor", { command, description: "Watch it", timeout_ms: 60_000, persistent: false }],
  delegate: (prompt) => ["Agent", { prompt, name: "tester", description: "Test", subagent_type: "general-purpose" }],
};

async function stepFor(prompt) {
  const [, seconds = 0, verb = "say", rest = "Done."] = [...prompt.matchAll(SCRIPT)].at(-1) ?? [];
  await sleep(1000 * seconds);
  return { verb, rest: rest.replaceAll("\\n", "\n") };
}

async function answerClaude({ messages, tools = [] }) {
  const blocks = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1)
    .flatMap(({ content }) => typeof content === "string" ? [{ text: content }] : content);
  // Requests with no tools are its own, as for a title.
  const isPrompt = tools.some(({ name }) => name === "Bash") && blocks.every(({ type }) => type !== "tool_result");
  const texts = blocks.map(({ text = "" }) => text).filter((text) => !text.startsWith("<system-reminder>"));
  const { verb, rest } = await stepFor(isPrompt ? texts.join("\n") : "");
  if (verb === "limit") {
    const error = { type: "invalid_request_error", message: "Your credit balance is too low." };
    return Response.json({ type: "error", error }, { status: 400 });
  }
  const hasPlan = messages.findLast(({ role }) => role === "assistant")?.content.at(-1).name === "Write";
  const [name, input] = hasPlan ? ["ExitPlanMode", {}] : CLAUDES_TOOLS[verb]?.(rest, JSON.stringify(messages)) ?? [];
  return [name ? use(name, input) : say(rest)];
}

async function answerCodex({ input, text }) {
  const id = crypto.randomUUID();
  const prompt = input.at(-1).role === "user" ? input.at(-1).content.map(({ text }) => text).join("\n") : "";
  const { verb, rest } = await stepFor(text?.format ? `say {"title":"Work ${id.slice(0, 4)}"}` : prompt);
  if (verb === "limit") {
    const error = { type: "usage_limit_reached", plan_type: "plus", resets_at: Math.floor(Date.now() / 1000) + 3600 };
    return Response.json({ error }, { status: 429 });
  }
  const command = { cmd: rest, sandbox_permissions: "require_escalated", justification: "May I run it?" };
  const item = verb === "run"
    ? { type: "function_call", name: "exec_command", call_id: `call_${id}`, arguments: JSON.stringify(command) }
    : { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text: rest }] };
  return [item];
}

export function serveApi() {
  return serve(answerClaude, answerCodex);
}

/** Lets Claude Code start with no question in some folders of HOME. Gives the variables to start it with. */
export function setUpClaude(terminal, api, projects, { theme = "dark", allow = [] } = {}) {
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
  if (CLAUDE_BIN) Deno.symlinkSync(CLAUDE_BIN, `${terminal.home}/agent/claude`);
  return {
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: api.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "1",
    DISABLE_AUTOUPDATER: "1",
    ENABLE_TOOL_SEARCH: "false",
    // The API refuses whatever else would be fetched.
    HTTPS_PROXY: api.url,
    NO_PROXY: "127.0.0.1",
    TMPDIR: terminal.scratch,
    PATH: `${terminal.home}/agent:${terminal.plain.PATH}`,
  };
}

/** Sets both agents up in a repository ~/shop, for the terminal's shells and for the test's own commands. */
export async function setUpAgents(terminal, api) {
  await terminal.ok(["git", "init", "-q", "shop"]);
  const { PATH, ...variables } = setUpClaude(terminal, api, ["shop"]);
  Object.assign(terminal.env, variables, { PATH: `${PATH.split(":")[0]}:${terminal.env.PATH}` });
  const exports = Object.entries(variables).map(([name, value]) => `export ${name}=${value}\n`).join("");
  for (const name of [".bashrc", ".bash_profile"]) terminal.write(name, terminal.read(name) + exports);
  const settings = [
    ...['model = "scripted"', 'model_provider = "scripted"', "check_for_update_on_startup = false"],
    ...["analytics.enabled = false", `model_providers.scripted = { name = "scripted", base_url = "${api.url}/v1" }`],
    `projects."${terminal.home}/shop".trust_level = "trusted"`,
  ];
  terminal.write(".codex/config.toml", settings.join("\n"));
}

/** Starts an agent from a shell in a new tab, and gives the pane once the agent is ready. */
export async function startRealAgent(terminal, project, command) {
  const pane = await terminal.open("-c", `${terminal.home}/${project}`);
  await terminal.tmux("send-keys", "-t", pane, command, "Enter");
  const wait = ["claude-wez", "relay", "wait", pane, "--timeout", "60"];
  await eventually(() => terminal.ok(wait), `${command} is ready`, 90_000);
  return pane;
}

/** Codex's daemon outlives it. */
export async function stopCodexDaemon(box) {
  await box.run(["codex", "app-server", "daemon", "stop"], { timeout: 20_000 });
}
