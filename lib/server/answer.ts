// Answers one call that came through a slot, with the same code that a direct call runs.
import { callerFromEnvironment } from "../mux/caller.ts";
import { type Instance, instanceAt } from "../mux/instance.ts";
import { encode } from "../os/bytes.ts";
import { type Client, withoutNodeStandIn } from "../os/client.ts";
import { attempt, Failure, messageOf } from "../os/failure.ts";
import { readText } from "../os/paths.ts";
import { trace } from "../store/trace.ts";
import type { Invocation } from "../tmux/queue/command.ts";
import { runArguments } from "../tmux/queue/queue.ts";
import { route } from "../tmux/shim/routing.ts";
import { parseOwnFlags } from "../tmux/shim/shim.ts";
import type { Output, Request, Slot } from "./slot.ts";

/** How often a call that is taking a while checks that its caller is still there. */
const CALLER_INTERVAL = 200;

/** Linux's number for it. */
const O_NONBLOCK = 0o4000;

/** The call is one for the caller's own process to answer. */
class Declined extends Error {}

/** The commands of a call that only has commands for this instance to run. */
function commandsOf(instance: Instance, { args, env }: Request): string[] | undefined {
  const parsed = parseOwnFlags(args);
  if (!parsed || route(env, parsed.flags) !== instance.path) return undefined;
  if ([..."cCDhV"].some((flag) => parsed.flags.has(flag)) || parsed.args.length === 0) return undefined;
  // A direct call has the words for a WezTerm that has gone, and for a folder that can't be trusted.
  return attempt(() => instanceAt(instance.path, env)) && parsed.args;
}

/** Node leaves the pipes that it shares non-blocking, and a shell gives up on such a pipe when it is full. */
function hasNonBlockingOutput({ pid }: Request): boolean {
  const flags = readText(`/proc/${pid}/fdinfo/5`)?.match(/^flags:\s*(\d+)/m)?.[1];
  return flags !== undefined && (parseInt(flags, 8) & O_NONBLOCK) !== 0;
}

export async function answer(instance: Instance, slot: Slot, request: Request): Promise<void> {
  const commands = commandsOf(instance, request);
  if (!commands || hasNonBlockingOutput(request)) return;
  const { pid, parent, cwd, args } = request;
  const env = withoutNodeStandIn(request.env);
  const outputs: Output[] = [];
  const writer = (stream: Output["stream"]) => (data: string | Uint8Array): void =>
    void outputs.push({ stream, bytes: typeof data === "string" ? encode(data) : data });
  const caller = new AbortController();
  const streams = { out: writer("out"), err: writer("err"), input: () => ReadableStream.from<Uint8Array>([]) };
  const client: Client = { pid, parent, cwd, env, streams, signal: caller.signal };
  const admit = (invocations: Invocation[]): void => {
    if (invocations.some(({ command, flags }) => command.needsProcess?.(flags))) throw new Declined();
    slot.start();
  };

  const record = trace(client, "tmux", args);
  const timer = setInterval(
    () => slot.hasCaller() || caller.abort(new Failure("the caller has gone")),
    CALLER_INTERVAL,
  );
  let status = 1;
  try {
    status = (await runArguments(instance, callerFromEnvironment(env), commands, client, admit)).status;
  } catch (error) {
    if (error instanceof Declined) return;
    streams.err(`${messageOf(error)}\n`);
  } finally {
    clearInterval(timer);
  }
  record(status);
  await slot.answer(outputs, status);
}
