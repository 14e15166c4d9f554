// A tool is one record, which calls.ts serves.
import type { Connection } from "../connection/connection.ts";
import type { Client } from "../os/client.ts";
import type { Typed } from "./new-lines.ts";
import { z } from "./sdk.ts";
import type { Terminal } from "./terminal.ts";
import type { CommandTracker } from "./tracking/tracker.ts";

/** The SDK's clients hang up at a message of 10 MB, and an answer may hold the same text twice. */
const MAX_ECHO = 100_000;

/** What all calls share. */
export interface Services {
  client: Client;
  terminal: Terminal;
  tracker: CommandTracker;
  typed: Typed;
  /** The agents.toml that was asked for. */
  registry?: string;
  /** Tells the client that the list of resources has changed. */
  listChanged(): void;
}

export interface ToolCall extends Services {
  /** Fails if an id among the arguments is from a terminal that has ended. */
  connection(): Promise<Connection>;
  /** Aborted when the client cancels the call. */
  signal: AbortSignal;
  /** Tells the client what the call is doing now, if the client asked for progress. */
  progress(message: string): void;
}

export interface ToolAnswer {
  text: string;
  /** Advice for the reader. It is a second part of the result, since callers parse the first. */
  hint?: string;
  /** Only an error has none. */
  data?: Record<string, unknown>;
  isError?: boolean;
}

export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  /** A tool that "adds" or "arranges" loses nothing. A tool that "types" can do whatever the pane's program can. */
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

/** Text that an answer repeats from its request, such as a command or a bad id, cut short if it is huge. */
export function echo(text: string): string {
  return text.length <= MAX_ECHO ? text : `${text.slice(0, MAX_ECHO).toWellFormed()} ...`;
}
