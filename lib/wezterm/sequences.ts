// Telling WezTerm something about a pane, by an escape sequence that is written to the pane's tty.
import { encode } from "../os/bytes.ts";
import { Descriptor } from "../os/descriptor.ts";

/** How long the rest of a sequence that a tty took only some of may wait for room. */
const REST_TIMEOUT = 200;

/** Sets the user variable claude_wez_NAME, which Lua can read. WezTerm can't remove one, so "" stands for none. */
export function setVariable(name: string, value: string): string {
  return `\x1b]1337;SetUserVar=claude_wez_${name}=${encode(value).toBase64()}\x1b\\`;
}

/** Raises a desktop notification. A semicolon would end either part. */
export function notification(heading: string, body: string): string {
  return `\x1b]777;notify;${[heading, body].map((text) => text.replaceAll(";", "\uff1b")).join(";")}\x1b\\`;
}

/** False if the tty takes nothing now, as when Ctrl-S has stopped it. That is never waited for. */
export async function tryToWrite(path: string | null, text: string): Promise<boolean> {
  if (text === "") return true;
  using tty = path ? Descriptor.open(path, "write") : undefined;
  // A pane that has no tty here will never take it.
  if (!tty) return true;
  const bytes = encode(text);
  const count = tty.writeSome(bytes);
  return count > 0 && await tty.write(bytes.subarray(count), REST_TIMEOUT);
}
