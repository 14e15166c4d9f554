// A command's state, in the words that clients of tmux-mcp parse, and as data.
import { echo } from "../echo.ts";
import { z } from "../sdk.ts";
import { TrackedCommand } from "./command.ts";
import type { KnownCommand } from "./tracker.ts";

export const REPORT: z.ZodRawShape = {
  commandId: z.string(),
  paneId: z.string(),
  command: z.string(),
  status: z.enum(["pending", "completed", "error"]),
  exitCode: z.number().optional().describe("Missing while pending, and if the shell never gave one"),
  output: z.string().optional(),
  note: z.string().optional().describe("Why output is missing, or why the command has no exit code"),
};

export function resultUri(id: string): string {
  return `tmux://command/${id}/result`;
}

export async function report(command: KnownCommand): Promise<{ text: string; data: Record<string, unknown> }> {
  const about = { commandId: command.id, paneId: command.pane, command: echo(command.text) };
  if (!(command instanceof TrackedCommand)) {
    const note = "This text was only typed, so it has no status or output. Use capture-pane to see what it did.";
    const text = `Status: pending\nCommand: ${about.command}\n\n--- Message ---\n${note}`;
    return { text, data: { ...about, status: "pending", note } };
  }
  const soFar = await command.progress();
  if (!command.result) {
    const note = command.isQueued ? `waiting for an earlier command in pane ${command.pane}` : soFar?.note;
    const text = `Command still executing...\nStarted: ${command.created.toISOString()}\nCommand: ${about.command}` +
      (note ? `\nNote: ${note}` : "") + (soFar?.text ? `\n\n--- Output so far ---\n${soFar.text}` : "");
    return { text, data: { ...about, status: "pending", output: soFar?.text, note } };
  }
  const { exitCode, text: output, note } = command.result;
  const status = exitCode === 0 ? "completed" : "error";
  const text = `Status: ${status}\nExit code: ${exitCode ?? "unknown"}\nCommand: ${about.command}\n` +
    `${note ? `Note: ${note}\n` : ""}\n--- Output ---\n${output}`;
  return { text, data: { ...about, status, exitCode, output, note } };
}
