// The caller's side of a call that the server runs. It is client.sh's twin, and can do what a shell can't: it writes to a
// non-blocking pipe, and opens the caller's files. lib/server/slot.ts describes what they say.
import type { Instance } from "../../mux/instance.ts";
import { continueServer, ensureServer, findServer, slotsPath, START_TIMEOUT } from "../../mux/server-process.ts";
import { decode } from "../../os/bytes.ts";
import { type Client, withVariables } from "../../os/client.ts";
import { Descriptor } from "../../os/descriptor.ts";
import { attempt, Failure, messageOf } from "../../os/failure.ts";
import { namesIn, readText, remove } from "../../os/paths.ts";
import { chunksOf, linesOf, readInput } from "../../os/streams.ts";
import { poll } from "../../os/wait.ts";

/** A server that is giving way turns a call down, and the next one takes it. */
const TRIES = 2;
/** How many bytes of input go in one line. */
const INPUT_LINE = 48 * 1024;

/** What the server asks of a caller's files. */
export type FileRequest = { path: string; limit: number; what: string } | {
  path: string;
  bytes: string;
  append: boolean;
};
/** `isFailure` says that the error's words are ours, and not the system's. */
export type FileAnswer = { bytes?: string; error?: string; isFailure?: boolean };

async function serveFile(client: Client, request: FileRequest): Promise<FileAnswer> {
  try {
    if ("limit" in request) {
      return { bytes: (await readInput(client, request.path, request.limit, request.what)).toBase64() };
    }
    await Deno.writeFile(request.path, Uint8Array.fromBase64(request.bytes), { append: request.append });
    return {};
  } catch (error) {
    return { error: messageOf(error), isFailure: error instanceof Failure };
  }
}

/** Undefined if the slot has gone. Opening a pipe both ways first keeps the opening for reading from blocking. */
function openReply(slot: string): Deno.FsFile | undefined {
  using both = Descriptor.open(`${slot}/reply`, "both");
  return both && attempt(() => Deno.openSync(`${slot}/reply`));
}

/**
 * Sends a first message on one of a slot's pipes, and then does what the server says. Gives the exit status, or undefined
 * if the server has not started on the call.
 */
async function converse(
  slot: string,
  client: Client,
  [pipe, first]: [pipe: string, text: string],
  allowHangup?: () => void,
): Promise<number | undefined> {
  using reply = openReply(slot);
  if (!reply) return undefined;
  const ended = new AbortController();
  const writeTo = async (pipe: Descriptor | undefined, text: string): Promise<void> => {
    if (!await pipe?.write(text, Infinity, ended.signal)) throw new Failure("the server has stopped reading");
  };
  const send = async (name: string, text: string): Promise<void> => {
    using pipe = Descriptor.open(`${slot}/${name}`, "write");
    await writeTo(pipe, text);
  };
  const sendInput = async (): Promise<void> => {
    using pipe = Descriptor.open(`${slot}/request`, "write");
    await writeTo(pipe, "\n");
    try {
      for await (const bytes of client.streams.input()) {
        for (let at = 0; at < bytes.length; at += INPUT_LINE) {
          await writeTo(pipe, `${bytes.subarray(at, at + INPUT_LINE).toBase64()}\n`);
        }
      }
      await writeTo(pipe, ".\n");
    } catch {
      await writeTo(pipe, ". can't read the input\n");
    }
  };

  let hasStarted = false;
  try {
    // If the server has gone or has dropped the slot, the reply ends.
    send(pipe, first).catch(() => {});
    for await (const { bytes, isEnded } of linesOf(chunksOf(reply), Infinity)) {
      if (!isEnded) break;
      hasStarted = true;
      const [, verb, rest] = decode(bytes).match(/^(\w*) ?(.*)/s)!;
      if (verb === "exit") return Number(rest);
      if (verb === "out" || verb === "err") client.streams[verb](Uint8Array.fromBase64(rest));
      if (verb === "hangup") allowHangup?.();
      if (verb === "input") sendInput().catch(() => {});
      if (verb === "file") await send("answer", `${JSON.stringify(await serveFile(client, JSON.parse(rest)))}\n`);
    }
  } finally {
    ended.abort(new Failure("the call has ended"));
  }
  if (hasStarted) throw new Failure("server exited unexpectedly");
  return undefined;
}

/** Takes over from client.sh in the middle of a call. */
export async function resume(slot: string, client: Client, allowHangup: () => void): Promise<number> {
  const status = await converse(slot, client, ["answer", "{}\n"], allowHangup);
  if (status === undefined) throw new Failure("server exited unexpectedly");
  return status;
}

/** Gives a slot that is now this client's. It throws if no file can be made there, as in a read-only sandbox. */
function claim(folder: string, { pid }: Client): string | undefined {
  for (const name of namesIn(folder).filter((each) => !each.startsWith("."))) {
    try {
      Deno.writeTextFileSync(`${folder}/${name}/claim`, `${pid}\n`, { createNew: true });
      return `${folder}/${name}`;
    } catch (error) {
      if (error instanceof Deno.errors.AlreadyExists || error instanceof Deno.errors.NotFound) continue;
      // On a full disk the file is made but stays empty, and would keep the slot from everyone.
      if (readText(`${folder}/${name}/claim`) === "") remove(`${folder}/${name}/claim`);
      throw error;
    }
  }
  return undefined;
}

/** Has the server run a call, and starts one if there is none. Undefined, with nothing run, if no server can be had. */
export async function askServer(
  instance: Instance,
  client: Client,
  args: string[],
  allowHangup?: () => void,
): Promise<number | undefined> {
  const { pid, parent, cwd, env } = client;
  const variables = Object.entries(withVariables(env)).map(([name, value]) => `${name}=${value}`);
  const request = [pid, parent, cwd, "program", args.length, ...args, ...variables, "", ""].join("\0");
  for (let tries = 0; tries < TRIES && !env.CLAUDE_WEZ_DIRECT; tries++) {
    const server = ensureServer(instance, env);
    if (server === undefined) return undefined;
    continueServer(instance, server);
    const look = (): string | boolean => claim(slotsPath(instance, server), client) ?? findServer(instance) !== server;
    const slot = await poll(look, { timeout: START_TIMEOUT, interval: 10 }).catch(() => undefined);
    if (slot === undefined) return undefined;
    const status = slot === true ? undefined : await converse(slot, client, ["request", request], allowHangup);
    if (status !== undefined) return status;
  }
  return undefined;
}
