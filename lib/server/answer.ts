// Answers one call that came through a slot.
import { type Instance, instanceAt } from "../mux/instance.ts";
import type { Client, Environment } from "../os/client.ts";
import { attempt, messageOf } from "../os/failure.ts";
import { asShellSpells, readText } from "../os/paths.ts";
import { callersEnvironment } from "../os/script.ts";
import { parseOwnFlags, runHere } from "../tmux/shim/requests.ts";
import { route } from "../tmux/shim/routing.ts";
import { attaches } from "../tmux/terminal/attaches.ts";
import type { Watcher } from "../tmux/watcher/watcher.ts";
import { RemoteCaller } from "./remote.ts";
import type { CallRequest, Slot } from "./slot.ts";

/** Linux's number for it. */
const O_NONBLOCK = 0o4000;

/** Node leaves the pipes that it shares non-blocking, and a shell gives up on such a pipe when it is full. */
function hasNonBlockingOutput(pid: number): boolean {
  const flags = readText(`/proc/${pid}/fdinfo/5`)?.match(/^flags:\s*(\d+)/m)?.[1];
  return flags !== undefined && (parseInt(flags, 8) & O_NONBLOCK) !== 0;
}

/** A shell sends every call that it gets. It leaves one that is not plain commands for this instance to the program. */
function suitsShell(instance: Instance, { pid, args }: CallRequest, env: Environment): boolean {
  if (args[0] === "--pane-exited") return true;
  const { flags, args: words = [] } = parseOwnFlags(args) ?? {};
  if (!flags || route(env, flags) !== instance.path || [..."cCDhV"].some((flag) => flags.has(flag))) return false;
  // The caller may be in a pty that is to show the session.
  if (attaches(words)) return false;
  // The program reports the error if WezTerm has gone, or if the instance's folder can't be trusted.
  return attempt(() => instanceAt(instance.path, env)) !== undefined && !hasNonBlockingOutput(pid);
}

export async function answer(watcher: Watcher, slot: Slot, request: CallRequest): Promise<void> {
  const { instance } = watcher;
  const { pid, parent, args, isShell } = request;
  const env = callersEnvironment(request.env);
  if (isShell && !suitsShell(instance, request, env)) return;
  using remote = new RemoteCaller(slot, isShell);
  const { streams, signal } = remote;
  const client: Client = { pid, parent, cwd: asShellSpells(request.cwd, env), env, streams, signal, remote };
  const status = await runHere(instance, client, args, watcher).catch((error) => {
    watcher.report(error);
    streams.err(`${messageOf(error)}\n`);
    return 1;
  });
  await remote.exit(status);
}
