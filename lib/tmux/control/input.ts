// A control client's standard input.
import { concat, decode } from "../../os/bytes.ts";
import type { Client } from "../../os/client.ts";
import { onlyEnvironment } from "../../os/exec.ts";
import { Failure } from "../../os/failure.ts";
import { tooLarge } from "../../os/streams.ts";

const MAX_LINE = 16 * 2 ** 20;
const NEWLINE = 0x0a;

/** Lines without their LF or CRLF. More is read only when more is asked for. */
export async function* linesOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<string, undefined> {
  let begun: Uint8Array[] = [];
  for await (let bytes of stream) {
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE)) {
      yield decode(concat([...begun, bytes.subarray(0, end)])).replace(/\r$/, "");
      begun = [];
      bytes = bytes.subarray(end + 1);
    }
    begun.push(bytes);
    if (begun.reduce((sum, part) => sum + part.length, 0) > MAX_LINE) throw tooLarge("the line", MAX_LINE);
  }
}

/** For `-CC`: the client's terminal stops echoing, and takes lines of any length, until what this gives is disposed of. */
export function silenceTerminal({ env }: Client): Disposable {
  const stty = (...args: string[]): Deno.CommandOutput =>
    new Deno.Command("/bin/stty", { args, ...onlyEnvironment(env), stdin: "inherit" }).outputSync();
  const { success, stdout } = stty("-g");
  if (!success) throw new Failure("tcgetattr failed: Inappropriate ioctl for device");
  stty("-echo", "-icanon", "-isig", "min", "1", "time", "0");
  return { [Symbol.dispose]: () => void stty(decode(stdout).trim()) };
}
