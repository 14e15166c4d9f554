// A tool is one record. Registering it adds the annotations, the structured output and the words of its errors.
import type { Connection } from "../connection/connection.ts";
import type { Client } from "../os/client.ts";
import { messageOf } from "../os/failure.ts";
import { type CallToolResult, type McpServer, z } from "./sdk.ts";
import type { Terminal } from "./terminal.ts";
import type { Tracker } from "./tracking/tracker.ts";

const PROGRESS_INTERVAL = 1000;

/** What all calls share. */
export interface Services {
  client: Client;
  terminal: Terminal;
  tracker: Tracker;
  /** The agents.toml that was asked for. */
  registry?: string;
  /** Tells the client that the list of resources has changed. */
  listChanged(): void;
}

export interface ToolCall extends Services {
  connection(): Promise<Connection>;
  /** Aborted when the client cancels the call. */
  signal: AbortSignal;
  /** Tells the client what the call is doing now, if the client asked for progress. */
  progress(message: string): void;
}

export interface ToolAnswer {
  text: string;
  /** Only an error has none. */
  data?: Record<string, unknown>;
  isError?: boolean;
}

export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  /** A tool that "adds" or "arranges" loses nothing. One that "types" can do whatever the pane's program can. */
  effect: "reads" | "adds" | "arranges" | "kills" | "types";
  /** Its errors start "Error DOING: ". */
  doing: string;
  input: Input;
  output: z.ZodRawShape;
  run(args: z.infer<z.ZodObject<Input>>, call: ToolCall): Promise<ToolAnswer>;
}

export function tool<Input extends z.ZodRawShape>(record: Tool<Input>): Tool {
  return record as unknown as Tool;
}

export const paneArgument: z.ZodString = z.string().describe("A pane's id, such as %3");
export const windowArgument: z.ZodString = z.string().describe("A window's id, such as @2");
export const sessionArgument: z.ZodString = z.string().describe("A session's id, such as $1");

export function timeoutArgument(standard: number): z.ZodOptional<z.ZodNumber> {
  return z.number().min(0).optional().describe(`Seconds to wait (default ${standard})`);
}

export function pretty(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

export function register(server: McpServer, services: Services, record: Tool): void {
  const { name, description, effect, doing, input, output } = record;
  const annotations = {
    readOnlyHint: effect === "reads",
    destructiveHint: effect === "kills" || effect === "types",
    openWorldHint: effect === "types",
  };
  const config = { description, inputSchema: input, outputSchema: output, annotations };
  server.registerTool(name, config, async (args, { signal, _meta, sendNotification }): Promise<CallToolResult> => {
    const progressToken = _meta?.progressToken;
    let count = 0;
    let latest: string | undefined;
    const notify = (message: string): void => {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++count, message };
      sendNotification({ method: "notifications/progress", params }).catch(() => {});
    };
    const progress = (message: string): void => {
      latest = message;
      notify(message);
    };
    // Regular progress keeps a client's own time-out from ending a long call.
    const timer = setInterval(() => notify(latest ?? `${doing} for ${count + 1} s`), PROGRESS_INTERVAL);
    try {
      const call = { ...services, connection: () => services.terminal.connection(), signal, progress };
      const { text, data, isError } = await record.run(args, call);
      return {
        content: [{ type: "text", text: text.toWellFormed() }],
        structuredContent: data,
        ...isError && { isError },
      };
    } catch (error) {
      return { content: [{ type: "text", text: `Error ${doing}: ${messageOf(error)}` }], isError: true };
    } finally {
      clearInterval(timer);
      if (effect === "adds" || effect === "kills") services.listChanged();
    }
  });
}
