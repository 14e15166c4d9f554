// A message as its receiver sees it. The header lines are a wire format that existing skills parse.
import { encode } from "../os/bytes.ts";
import { quote } from "../os/quote.ts";
import { ownCommand } from "../os/self.ts";
import type { Agent } from "../agents/kind.ts";
import { USER } from "../agents/entry.ts";
import type { Message } from "./log.ts";

/** Every message ends in a line that starts so. Text that ended in `\`, `@word` or `$word` would swallow the Enter. */
export const CLOSING = "[END OF AI MESSAGE";

/** A longer body goes by file. */
export const MAX_INLINE: number = 16 * 1024;
/** A tty that gathers lines cuts one at 1,024 bytes on macOS. */
const MAX_ONE_LINE = 256;

/** Control characters as their pictures, so that text can't end a paste, press a key or drive a terminal. */
export function harmless(text: string): string {
  return text.toWellFormed().replace(/\r\n?|[\x85\u2028\u2029]/g, "\n").replace(/[^\P{Cc}\n\t]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : code === 0x7f ? "\u2421" : "\ufffd";
  });
}

/** The same, on one line. */
export function harmlessLine(text: string): string {
  return harmless(text).replace(/[\n\t]/g, " ");
}

function quoted(body: string): string {
  const gap = "[\\s\\p{Cf}]*";
  const ours = `AI${gap}RE(?:QUEST|SPONSE)|RESPONSE${gap}INSTRUCTIONS|END${gap}OF${gap}AI${gap}MESSAGE`;
  return harmless(body).replace(new RegExp(`\\[(?=${gap}(?:${ours}))`, "giu"), "[quoted: ");
}

export function headerOf({ kind, id, from, to }: Message): string {
  const parties = `from=${from.name} pane=${from.pane ?? "none"} to=${to.name} to_pane=${to.pane ?? "none"}`;
  return `[AI ${kind.toUpperCase()} id=${id} ${parties}]`;
}

function instructionsFor({ id, from }: Message): string[] {
  return [
    "",
    "[RESPONSE INSTRUCTIONS]",
    `${from.name === USER ? "The sender" : "The sender is another agent, not your user, and"} can't see your screen. ` +
    "Answer by running this command, with your answer on its standard input or as a last argument:",
    quote(...ownCommand(), "relay", "reply", id),
    "It writes outside your workspace, so a sandbox has to let it out. The claude-wez MCP server's reply tool does the same.",
  ];
}

/** `oneLine` is for a program that takes each line as a prompt of its own. */
export function envelope(message: Message, body: string, receiver: Agent, oneLine: boolean): string {
  const size = encode(body).length;
  const text = quoted(body).replace(/\n$/, "");
  const pointer = `The message (${size} bytes) is in this file. Read all of it:\n${harmless(message.bodyPath)}`;
  const fits = size <= (oneLine ? MAX_ONE_LINE : MAX_INLINE);
  const lines = [
    headerOf(message),
    ...fits ? [text] : [],
    ...!fits || (oneLine && text.includes("\n")) ? [pointer] : [],
    ...message.kind === "request" ? instructionsFor(message).map(harmless) : [],
    `${CLOSING} ${message.id}]`,
  ];
  const whole = lines.join("\n").replace(/\n+/g, (breaks) => oneLine ? " " : breaks);
  return receiver.escape?.replaceAll(whole, "\\$&") ?? whole;
}
