// The files that commands name, where `-` is the caller's own stream. Any may be a pipe, so these are for effects only.
import { Failure, systemReason } from "../../os/failure.ts";
import { absolute } from "../../os/paths.ts";
import { readInput } from "../../os/streams.ts";
import type { Call } from "./call.ts";

function inTmuxWords(call: Call, path: string, error: unknown): never {
  throw error instanceof Failure ? error : new Failure(`${systemReason(error)}: ${absolute(path, call.client.cwd)}`);
}

export function readFile(call: Call, path: string, limit: number, what: string): Promise<Uint8Array> {
  return readInput(call.client, path, limit, what).catch((error) => inTmuxWords(call, path, error));
}

export async function writeFile(call: Call, path: string, bytes: Uint8Array, append: boolean): Promise<void> {
  if (path === "-") return call.write(bytes);
  const { remote, cwd } = call.client;
  const whole = absolute(path, cwd);
  const writing = remote?.writeFile(whole, bytes, append) ?? Deno.writeFile(whole, bytes, { append });
  await writing.catch((error) => inTmuxWords(call, path, error));
}
