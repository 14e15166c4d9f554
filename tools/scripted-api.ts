// Anthropic's Messages API, on loopback, with just enough of a script to take real Claude Code through a team.

export const say = (text) => ({ type: "text", text });
export const use = (name, input) => ({ type: "tool_use", id: `toolu_${crypto.randomUUID().slice(0, 8)}`, name, input });

function events(model, content) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const id = `msg_${crypto.randomUUID().slice(0, 8)}`;
  const stop_reason = content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  const blocks = content.flatMap((block, index) => {
    const isText = block.type === "text";
    const delta = isText
      ? { type: "text_delta", text: block.text }
      : { type: "input_json_delta", partial_json: JSON.stringify(block.input) };
    return [
      { type: "content_block_start", index, content_block: isText ? say("") : { ...block, input: {} } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
  });
  return [
    { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage } },
    ...blocks,
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

/** `answer` takes a request's body, and gives the blocks of the reply, or a whole Response. */
export function serve(answer) {
  // Aborting also ends the requests that are never answered.
  const ending = new AbortController();
  const options = { hostname: "127.0.0.1", port: 0, signal: ending.signal, onListen() {} };
  const server = Deno.serve(options, async (request) => {
    if (new URL(request.url).pathname !== "/v1/messages") return Response.json({ input_tokens: 1 });
    const body = await request.json();
    const content = await answer(body);
    if (content instanceof Response) return content;
    return new Response(events(body.model, content), { headers: { "content-type": "text/event-stream" } });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, [Symbol.asyncDispose]: () => ending.abort() };
}

/** `mates` has each teammate's name, task, shell command and finding. `reported` resolves when the lead has heard from all. */
export function serveTeam(prompt, mates) {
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
