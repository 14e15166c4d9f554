// Just enough of Anthropic's and OpenAI's APIs, on loopback, to take real Claude Code and Codex through a script.

export const say = (text) => ({ type: "text", text });
export const use = (name, input) => ({ type: "tool_use", id: `toolu_${crypto.randomUUID().slice(0, 8)}`, name, input });

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

function claudesEvents({ model }, content) {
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
  ];
}

function codexsEvents(_request, items) {
  const id = `resp_${crypto.randomUUID().slice(0, 8)}`;
  return [
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage } },
  ];
}

/** Each function takes a request's body, and gives the parts of the reply, or a whole Response. */
export function serve(answerClaude, answerCodex) {
  const routes = { "/v1/messages": [answerClaude, claudesEvents], "/v1/responses": [answerCodex, codexsEvents] };
  // Aborting also ends the requests that are never answered.
  const ending = new AbortController();
  const options = { hostname: "127.0.0.1", port: 0, signal: ending.signal, onListen() {} };
  const server = Deno.serve(options, async (request) => {
    const [answer, eventsOf] = routes[URL.parse(request.url)?.pathname] ?? [];
    if (!answer) return Response.json(usage, { status: request.url.includes("count_tokens") ? 200 : 404 });
    const body = await request.json();
    const content = await answer(body);
    if (content instanceof Response) return content;
    const text = eventsOf(body, content).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    return new Response(text.join(""), { headers: { "content-type": "text/event-stream" } });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, [Symbol.asyncDispose]: () => ending.abort() };
}
