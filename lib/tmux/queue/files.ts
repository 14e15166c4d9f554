// The files that commands name, where `-` is the caller's own stream. Any may be a pipe, so no lock is held.
import { Failure, systemReason } from "../../os/failure.ts";
import { absolute } from "../../os/paths.ts";
import { readInput } from "../../os/streams.ts";
import type { Call } from "./call.ts";

async function inTmuxWords<T>(call: Call, path: string, action: () => Promise<T>): Promise<T> {
  try {
    return await call.unlocked(action);
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(`${systemReason(error)}: ${absolute(path, call.client.cwd)}`);
  }
}

export function readFile(call: Call, path: string, limit: number, what: string): Promise<Uint8Array> {
  return inTmuxWords(call, path, () => readInput(call.client, path, limit, what));
}

export async function writeFile(call: Call, path: string, bytes: Uint8Array, append: boolean): Promise<void> {
  if (path === "-") call.write(bytes);
  else await inTmuxWords(call, path, () => Deno.writeFile(absolute(path, call.client.cwd), bytes, { append }));
}
