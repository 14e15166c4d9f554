// The turns of a conversation, from the lines that Claude Code and Codex write to their transcripts. None of this is
// documented, so whatever is missing or has another shape counts as unsaid.
import { attempt } from "../os/failure.ts";

/** How many turns that have ended are kept, for a look that comes late. */
const KEPT_TURNS = 20;

export interface Turn {
  /**
   * What began it: a prompt that was typed; word from a teammate or a background task, which is work that was handed off;
   * or an event of a monitor or a loop.
   */
  cause: "prompt" | "delegated" | "routine";
  /** The last prompt that was typed, and whether that had to wait for the turn before. */
  prompt?: string;
  wasQueued?: boolean;
  /** Its answer or its error, and when it ended, by `Date.now()`. */
  said?: string;
  error?: string;
  ended: number;
}

/** A use of a tool that has no result yet. */
export interface ToolCall {
  /** What its dialog asks, as `wants` has it. */
  wants: string;
  /** Text that its dialog shows. */
  sign: string;
}

export class Conversation {
  current?: Turn;
  readonly ended: Turn[] = [];
  readonly calls: Map<string, ToolCall> = new Map();
  /** The user broke the last turn off. */
  isInterrupted = false;
  title?: string;
  prompt?: string;
  said?: string;
  directory?: string;
  /** The id of the last message of the model's, which may take several lines. */
  message?: string;

  begin(cause: Turn["cause"], prompt?: string, wasQueued?: boolean): Turn {
    this.prompt = prompt ?? this.prompt;
    this.isInterrupted = false;
    this.calls.clear();
    return this.current = { cause, prompt: this.prompt, wasQueued, ended: 0 };
  }

  end(ended: number, outcome: Pick<Turn, "said" | "error">): void {
    this.said = outcome.said ?? this.said;
    this.ended.push({ ...this.current ?? this.begin("delegated"), ...outcome, ended });
    this.ended.splice(0, this.ended.length - KEPT_TURNS);
    this.current = undefined;
    this.calls.clear();
  }

  interrupt(): void {
    this.current = undefined;
    this.isInterrupted = true;
    this.calls.clear();
  }
}

/** One line of a transcript. Any field may be missing or of another type, and a reader may throw on that. */
// deno-lint-ignore no-explicit-any
export type Line = any;

export interface Dialect {
  /** Only lines that match are parsed. The others are most of a file. */
  relevant: RegExp;
  read(conversation: Conversation, line: Line): void;
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

function timeOf({ timestamp }: Line): number {
  return Math.min(Date.parse(timestamp) || Infinity, Date.now());
}

/** Content is a text, or a list of blocks of which some are text. */
function wordsIn(content: Line): string {
  return Array.isArray(content)
    ? content.flatMap((block) => textOf(block.text) ?? []).join("\n\n")
    : textOf(content) ?? "";
}

/** Claude Code puts tags round whatever was pasted. */
function promptIn(content: Line): string {
  return wordsIn(content).replace(/<\/?pasted_content\b[^>]*>/g, "").trim();
}

function toRun(command: string): ToolCall {
  return { wants: `to run \`${command}\``, sign: command };
}

function claudesCall({ name, input }: Line): ToolCall {
  const path = textOf(input.file_path ?? input.notebook_path);
  const question = textOf(input.questions?.[0]?.question);
  if (name === "ExitPlanMode") return { wants: "to have its plan approved", sign: "plan" };
  if (textOf(input.command)) return toRun(input.command);
  if (question) return { wants: question, sign: question };
  if (textOf(input.url)) return { wants: `to fetch ${input.url}`, sign: input.url };
  if (path) {
    return {
      wants: `to ${name === "Read" ? "read" : name === "Write" ? "write" : "edit"} ${path}`,
      sign: path.replace(/.*\//, ""),
    };
  }
  return { wants: `to use ${name}`, sign: name.replace(/.*__/, "") };
}

/** Why Claude Code gave itself this prompt. Undefined if a person typed it. */
function automaticCause(line: Line, text: string): Turn["cause"] | undefined {
  if (line.origin?.kind === "human") return undefined;
  if (text.includes("<task-notification>")) return /<event>|<summary>Monitor/.test(text) ? "routine" : "delegated";
  if (text.includes("<teammate-message") || text.startsWith("Stop hook")) return "delegated";
  return line.isMeta || line.origin ? "routine" : undefined;
}

function readClaudesPrompt(conversation: Conversation, line: Line): void {
  const { content } = line.message;
  const results = Array.isArray(content) ? content.filter(({ type }) => type === "tool_result") : [];
  for (const { tool_use_id } of results) conversation.calls.delete(tool_use_id);
  const text = promptIn(content);
  if (results.length > 0 || line.isCompactSummary || /^<(local-command|bash-std)/.test(text)) return;
  if (text.startsWith("[Request interrupted")) return conversation.interrupt();
  const cause = automaticCause(line, text);
  // In a turn, such a line is only more for the model to read, such as a skill.
  if (cause && line.isMeta && conversation.current) return;
  const command = text.match(/<command-name>(.*?)<[^]*<command-args>(.*?)</s)?.slice(1).join(" ").trim();
  conversation.begin(cause ?? "prompt", cause ? undefined : command ?? text, line.promptSource === "queued");
}

function readClaudesAnswer(conversation: Conversation, line: Line): void {
  const { id, content, stop_reason: stop } = line.message;
  const text = wordsIn(content);
  if (line.isApiErrorMessage) return conversation.end(timeOf(line), { error: text });
  if (!Array.isArray(content)) return;
  const isSameMessage = id !== undefined && id === conversation.message;
  conversation.message = id;
  // Each block of a message has a line of its own, and each of those may say that the turn has ended.
  const turn = conversation.current ??= (isSameMessage && conversation.ended.pop()) || conversation.begin("delegated");
  turn.said = [isSameMessage && turn.said, text].filter(Boolean).join("\n\n") || undefined;
  if (!isSameMessage) conversation.calls.clear();
  for (const block of content) if (block.type === "tool_use") conversation.calls.set(block.id, claudesCall(block));
  if (/^(end_turn|stop_sequence|refusal)$/.test(stop) && turn.said) conversation.end(timeOf(line), { said: turn.said });
}

export const CLAUDE_CODE: Dialect = {
  relevant: /"type": ?"(user|assistant|system|queued_command|ai-title|custom-title)"/,
  read(conversation, line) {
    const { type, attachment } = line;
    const { current } = conversation;
    if (line.isSidechain) return;
    if (type === "user") readClaudesPrompt(conversation, line);
    if (type === "assistant") readClaudesAnswer(conversation, line);
    if (line.subtype === "turn_duration" && current) conversation.end(timeOf(line), { said: current.said });
    // What is typed during a turn can join it, and the answer is then to that.
    if (attachment?.commandMode === "prompt" && !attachment.isMeta) {
      conversation.begin("prompt", promptIn(attachment.prompt), true);
    }
    conversation.title = textOf(line.customTitle ?? line.aiTitle) ?? conversation.title;
  },
};

/** A command is a text, or the arguments of a shell that is to run the last of them. */
function codexsCall({ arguments: json }: Line): ToolCall | undefined {
  const { cmd, command } = attempt(() => JSON.parse(json)) ?? {};
  const text = textOf(cmd ?? (Array.isArray(command) && /^-l?c$/.test(command[1]) ? command[2] : command));
  return text === undefined ? undefined : toRun(text);
}

export const CODEX: Dialect = {
  relevant: /"type": ?"(task_\w+|turn_\w+|UserMessage|user_message|function_call\w*)"/,
  read(conversation, line) {
    const { payload } = line;
    const prompt = payload.item?.type === "UserMessage" ? wordsIn(payload.item.content) : undefined;
    const call = payload.type === "function_call" && codexsCall(payload);
    if (line.type === "turn_context") conversation.directory = textOf(payload.cwd);
    if (payload.type === "task_started") conversation.begin("delegated");
    if (prompt || payload.type === "user_message") conversation.begin("prompt", prompt ?? textOf(payload.message));
    if (call) conversation.calls.set(payload.call_id, call);
    if (payload.type === "function_call_output") conversation.calls.delete(payload.call_id);
    if (payload.type === "turn_aborted") conversation.interrupt();
    if (payload.type === "task_complete") {
      conversation.end(timeOf(line), {
        said: textOf(payload.last_agent_message),
        error: textOf(payload.error?.message),
      });
    }
  },
};

/** By the value of an entry's `publishes`. */
export const DIALECTS: Readonly<Record<string, Dialect | undefined>> = { "claude-code": CLAUDE_CODE, "codex": CODEX };
