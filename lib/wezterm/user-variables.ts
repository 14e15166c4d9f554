// A pane's user variables, which Lua can read. WezTerm can't remove one, so an empty value stands for none.
import { encode } from "../os/bytes.ts";

/** The escape sequence that sets claude_wez_NAME. */
export function setVariable(name: string, value: string): string {
  return `\x1b]1337;SetUserVar=claude_wez_${name}=${encode(value).toBase64()}\x1b\\`;
}
