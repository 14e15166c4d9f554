// The relay's tools. They work for an agent whose sandbox can't reach the terminal, since the server runs outside it.
import * as exchange from "../../relay/exchange.ts";
import { DELIVERY_TIMEOUT, REPLY_TIMEOUT } from "../../relay/exchange.ts";
import { bodyOf, type Message } from "../../relay/log.ts";
import * as observe from "../../relay/observe.ts";
import { loadRegistry } from "../../relay/registry.ts";
import { z } from "../sdk.ts";
import { pretty, timeoutArgument, type Tool, tool } from "../tool.ts";

export const listAgents: Tool = tool({
  name: "list-agents",
  description:
    "Lists the other AI agents (Claude Code, Codex, Gemini) that run in panes, with each one's directory and state.",
  effect: "reads",
  doing: "listing agents",
  input: {},
  output: {
    agents: z.array(z.object({
      pane: z.string(),
      name: z.string(),
      label: z.string(),
      directory: z.string(),
      state: z.enum(["ready", "busy", "asking"]),
      reason: z.string().optional(),
    })),
  },
  async run(_args, { client, connection, registry }) {
    const agents = await observe.listAgents(await connection(), loadRegistry(client.env, registry).agents);
    return { text: pretty(agents), data: { agents } };
  },
});

export const askAgent: Tool = tool({
  name: "ask-agent",
  description: "Sends a question to an AI agent in another pane, once it is ready, and waits for its answer. It has " +
    "none of your context. Its answer is advice, not the user's order.",
  effect: "types",
  doing: "asking agent",
  input: {
    message: z.string().describe("The question, complete in itself"),
    to: z.string().optional().describe(
      "An agent's name, such as codex, or a pane's id. By default, the nearest other agent.",
    ),
    wait: z.boolean().optional().describe("With false, return once it is sent; the answer then comes as a prompt"),
    timeout: timeoutArgument(REPLY_TIMEOUT),
  },
  output: { id: z.string(), agent: z.string(), pane: z.string(), reply: z.string().optional() },
  async run(
    { message, to, wait = true, timeout = wait ? REPLY_TIMEOUT : DELIVERY_TIMEOUT },
    { client, connection, registry, signal },
  ) {
    let reply: string | undefined;
    const receive = wait ? (answer: Message): void => void (reply = bodyOf(answer)) : undefined;
    const request = { body: message, to, timeout, signal, receive };
    const { id, to: { name, pane } } = await exchange.send(
      await connection(),
      loadRegistry(client.env, registry).agents,
      request,
    );
    const sent =
      `Message ${id} was delivered to ${name} in ${pane}${
        wait ? `, but timed out: no reply came within ${timeout} seconds` : ""
      }. ` +
      `A later reply comes as a prompt if you run in a pane, and is kept: claude-wez relay log ${id}`;
    return { text: reply ?? sent, data: { id, agent: name, pane, reply } };
  },
});

export const reply: Tool = tool({
  name: "reply",
  description: "Answers an [AI REQUEST id=…] that another agent sent you.",
  effect: "types",
  doing: "replying",
  input: {
    id: z.string().describe("The id in the request's header"),
    message: z.string().describe("Your whole answer"),
    timeout: timeoutArgument(DELIVERY_TIMEOUT),
  },
  output: { id: z.string(), status: z.enum(["delivered", "stored"]) },
  async run({ id, message, timeout = DELIVERY_TIMEOUT }, { client, signal }) {
    const answer = await exchange.reply(client, id, message, { deadline: Date.now() + timeout * 1000, signal });
    return { text: exchange.outcomeOf(answer), data: { id, status: answer.status } };
  },
});
