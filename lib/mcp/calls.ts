// Serves the tools' records: their list, and each call with its arguments checked, its progress and the words of its errors.
import type { Connection } from "../connection/connection.ts";
import { messageOf } from "../os/failure.ts";
import { type CallToolResult, type ServerContext, type ToolDefinition, z } from "./sdk.ts";
import { echo, type Services, type Tool, type ToolAnswer } from "./tool.ts";

const PROGRESS_INTERVAL = 1000;
/** Arguments that are the user's own words, in which `$1` or `%3` is no id. */
const FREE_TEXT = new Set(["args", "command", "directory", "keys", "message", "name", "text"]);
/** The fields of answers that hold an id. */
const ID_FIELDS = new Set(["id", "pane", "paneId", "windowId", "sessionId"]);
const ID = /[$@%]\d+/g;

type McpRequest = ServerContext["mcpReq"];

/** Every string in some JSON data, with the name of the field that holds it. */
function stringsIn(value: unknown, field: string = ""): { field: string; text: string }[] {
  if (typeof value === "string") return [{ field, text: value }];
  if (Array.isArray(value)) return value.flatMap((item) => stringsIn(item, field));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => stringsIn(item, name));
}

/** An id may be part of a longer target, such as `$1:0.1`. */
function idsInArguments(args: unknown): string[] {
  return stringsIn(args).filter(({ field }) => !FREE_TEXT.has(field)).flatMap(({ text }) => text.match(ID) ?? []);
}

function idsInAnswer(data: unknown): string[] {
  return stringsIn(data).filter(({ field }) => ID_FIELDS.has(field)).flatMap(({ text }) => text.match(ID) ?? []);
}

/** A tool as `tools/list` gives it. */
export function definitionOf({ name, description, effect, input, output }: Tool): ToolDefinition {
  return {
    name,
    description,
    inputSchema: z.toJSONSchema(z.object(input), { io: "input" }) as ToolDefinition["inputSchema"],
    outputSchema: z.toJSONSchema(z.object(output)),
    annotations: {
      readOnlyHint: effect === "reads",
      destructiveHint: effect === "kills" || effect === "types",
      openWorldHint: effect === "types",
    },
  };
}

export function errorResult(message: string): CallToolResult {
  return resultOf({ text: message, isError: true });
}

function resultOf({ text, hint, data, isError }: ToolAnswer): CallToolResult {
  const parts = [isError ? echo(text) : text, ...hint === undefined ? [] : [hint]];
  return {
    content: parts.map((part) => ({ type: "text", text: part.toWellFormed() })),
    structuredContent: data,
    ...isError && { isError },
  };
}

/** Reports a call's progress every second, which also keeps a client's own time-out from ending a long call. */
function startProgress(request: McpRequest, doing: string): Disposable & { report(message: string): void } {
  const progressToken = request._meta?.progressToken;
  let [count, seconds] = [0, 0];
  let latest: string | undefined;
  const send = (message: string): void => {
    if (progressToken === undefined) return;
    request.notify({ method: "notifications/progress", params: { progressToken, progress: ++count, message } })
      .catch(() => {});
  };
  const timer = setInterval(() => send(latest ?? `${doing} for ${++seconds} s`), PROGRESS_INTERVAL);
  return { report: (message) => send(latest = message), [Symbol.dispose]: () => clearInterval(timer) };
}

/** Every failure becomes a result, so that the client's model can read it. */
export async function callTool(
  services: Services,
  record: Tool,
  input: unknown,
  request: McpRequest,
): Promise<CallToolResult> {
  const { name, effect, doing } = record;
  const args = z.object(record.input).safeParse(input ?? {});
  if (!args.success) {
    return errorResult(`Input validation error: Invalid arguments for tool ${name}: ${z.prettifyError(args.error)}`);
  }
  using progress = startProgress(request, doing);
  // A call works on one run of the terminal from start to end.
  let run: Connection | undefined;
  const connection = async (): Promise<Connection> =>
    run ??= await services.terminal.forTool(idsInArguments(args.data));
  try {
    const answer = await record.run(args.data, {
      ...services,
      connection,
      signal: request.signal,
      progress: progress.report,
    });
    if (run) services.terminal.noteIdsGiven(run, idsInAnswer(answer.data));
    return resultOf(answer);
  } catch (error) {
    return errorResult(`Error ${doing}: ${messageOf(error)}`);
  } finally {
    if (effect === "adds" || effect === "kills") services.listChanged();
  }
}
