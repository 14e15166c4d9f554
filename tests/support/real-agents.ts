// Real Claude Code and Codex, on an API of our own on loopback. The last line of a prompt that starts with one of these
// words is the model's script, and "after N " before it delays the answer by N seconds:
//   say TEXT     run COMMAND     limit     and for Claude Code: choose, plan, watch COMMAND, delegate PROMPT
import { eventually } from "./assert.ts";

const KEY = "sk-ant-scripted-00000000000000000000";
const SCRIPT = /^(?:after ([\d.]+) )?(say|run|limit|choose|plan|watch|delegate)\b ?(.*)$/gm;
const USAGE = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

function question(header) {
  const options = ["First", "Second"].map((label) => ({ label: `${label} ${header}`, description: "One of two" }));
  return { question: `Which ${header} should it have?`, header, options, multiSelect: false };
}

const CLAUDES_TOOLS = {
  run: (command) => ["Bash", { command, description: "Run it" }],
  choose: () => ["AskUserQuestion", { questions: [question("colour"), question("size")] }],
  plan: () => ["ExitPlanMode", { plan: "1. Read the code.\n2. Change it." }],
  watch: (command) => ["Monitor", { command, description: "Watch it", timeout_ms: 60_000, persistent: false }],
  delegate: (prompt) => ["Agent", { prompt, name: "tester", description: "Test", subagent_type: "general-purpose" }],
};

async function stepFor(prompt) {
  const [, seconds = 0, verb = "say", rest = "Done."] = [...prompt.matchAll(SCRIPT)].at(-1) ?? [];
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  return { verb, rest: rest.replaceAll("\\n", "\n") };
}

function stream(events) {
  const text = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(text, { headers: { "content-type": "text/event-stream" } });
}

async function answerClaude({ messages, tools = [], model, stream: isStream }) {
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
  const [name, input] = CLAUDES_TOOLS[verb]?.(rest) ?? [];
  const id = crypto.randomUUID().replaceAll("-", "");
  const block = name ? { type: "tool_use", id: `toolu_${id}`, name, input } : { type: "text", text: rest };
  const delta = name
    ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
    : { type: "text_delta", text: rest };
  const end = { stop_reason: name ? "tool_use" : "end_turn" };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model, usage: USAGE };
  if (!isStream) return Response.json({ ...message, ...end, content: [block] });
  return stream([
    { type: "message_start", message: { ...message, content: [] } },
    { type: "content_block_start", index: 0, content_block: { ...block, ...name ? { input: {} } : { text: "" } } },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: end, usage: USAGE },
    { type: "message_stop" },
  ]);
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
  return stream([
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage: USAGE } },
  ]);
}

export function serveApi() {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const answer = { "/v1/messages": answerClaude, "/v1/responses": answerCodex }[new URL(request.url).pathname];
    return answer ? await answer(await request.json()) : Response.json({}, { status: 404 });
  });
}

/** Gives both agents the settings of a user who has answered their first questions, and trusts some projects in HOME. */
export async function setUpAgents(box, api, projects) {
  const url = `http://127.0.0.1:${api.addr.port}`;
  const folders = projects.map((name) => `${box.home}/${name}`);
  for (const folder of folders) await box.ok(["git", "init", "-q", folder]);
  const variables = {
    ...{ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url, ENABLE_TOOL_SEARCH: "false", DISABLE_AUTOUPDATER: "1" },
    // The API refuses whatever else they would fetch.
    ...{ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", HTTPS_PROXY: url, NO_PROXY: "127.0.0.1" },
    ...{ TMPDIR: box.plain.XDG_RUNTIME_DIR },
  };
  Object.assign(box.env, variables);
  const exports = Object.entries(variables).map(([name, value]) => `export ${name}=${value}\n`).join("");
  for (const name of [".bashrc", ".bash_profile"]) box.write(name, box.read(name) + exports);
  box.write(
    ".claude.json",
    JSON.stringify({
      ...{ hasCompletedOnboarding: true, effortCalloutDismissed: true, hasSeenAutoDefaultNudge: true },
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
    }),
  );
  box.write(".claude/settings.json", '{"permissions":{"defaultMode":"default"}}');
  const settings = [
    ...['model = "scripted"', 'model_provider = "scripted"', "check_for_update_on_startup = false"],
    ...["analytics.enabled = false", `model_providers.scripted = { name = "scripted", base_url = "${url}/v1" }`],
    ...folders.map((folder) => `projects."${folder}".trust_level = "trusted"`),
  ];
  box.write(".codex/config.toml", settings.join("\n"));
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
