// A message as its receiver sees it. The header lines are a wire format that existing skills parse.
import { USER } from "../agents/entry.ts";
import { CLOSING } from "../agents/judge.ts";
import type { Kind } from "../agents/kind.ts";
import { harmless } from "../agents/text.ts";
import { encode } from "../os/bytes.ts";
import { quote } from "../os/quote.ts";
import { ownCommand } from "../os/self.ts";
import type { Message } from "./log.ts";

/** A longer body goes by file. */
export const MAX_INLINE: number = 16 * 1024;
/** A tty that gathers lines cuts one at 1,024 bytes on macOS. */
const MAX_ONE_LINE = 256;

function quoted(body: string): string {
  const gap = "[\\s\\p{Cf}]*";
  const ours = `AI${gap}RE(?:QUEST|SPONSE)|RESPONSE${gap}INSTRUCTIONS|END${gap}OF${gap}AI${gap}MESSAGE`;
  return harmless(body).replace(new RegExp(`\\[(?=${gap}(?:${ours}))`, "giu"), "[quoted: ");
}

export function headerOf({ kind, id, from, to }: Message): string {
  const parties = `from=${from.name} pane=${from.pane ?? "none"} to=${to.name} to_pane=${to.pane ?? "none"}`;
  return `[AI ${kind.toUpperCase()} id=${id} ${parties}]`;
}

function instructionsFor({ id, from, route }: Message): string[] {
  const sender = from.name === USER ? "The sender" : "The sender is another agent, not your user, and";
  const command = quote(...ownCommand(), "relay", "reply", id);
  if (route?.receiver !== undefined) {
    return [`${sender} gets your final message, so just answer. Only to add something later, pipe it to:`, command];
  }
  return [
    `${sender} can't see your screen. Answer by running this command, with your answer on its standard input or as a last argument:`,
    command,
    "It writes outside your workspace, so a sandbox has to let it out. The claude-wez MCP server's reply tool does the same.",
  ];
}

/** `oneLine` is for a program that takes each line as a prompt of its own. */
export function envelope(message: Message, body: string, receiver: Kind, oneLine: boolean): string {
  const size = encode(body).length;
  const text = quoted(body).replace(/\n$/, "");
  const pointer = `The message (${size} bytes) is in this file. Read all of it:\n${harmless(message.bodyPath)}`;
  const fits = size <= (oneLine ? MAX_ONE_LINE : MAX_INLINE);
  const lines = [
    headerOf(message),
    ...fits ? [text] : [],
    ...!fits || (oneLine && text.includes("\n")) ? [pointer] : [],
    ...message.kind === "request" ? ["", "[RESPONSE INSTRUCTIONS]", ...instructionsFor(message).map(harmless)] : [],
    `${CLOSING} ${message.id}]`,
  ];
  // With no closing line, a space keeps a last `\`, `@word` or `$word` from swallowing the Enter.
  const plain = text.trim().replace(/(\\|[@$]\S*)$/, "$& ");
  const whole = (message.isPlain ? plain : lines.join("\n")).replace(/\n+/g, (breaks) => oneLine ? " " : breaks);
  return receiver.escape?.replaceAll(whole, "\\$&") ?? whole;
}
