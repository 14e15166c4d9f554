// An instance's server, as other processes see it: they start it when there is none, and tell it of what they have changed.
import { type Environment, withoutEnvironment } from "../os/client.ts";
import { Descriptor, hasReader } from "../os/descriptor.ts";
import { onlyEnvironment, spawnWithoutFiles } from "../os/exec.ts";
import { attempt } from "../os/failure.ts";
import { isMac } from "../os/libc.ts";
import { readText, stat } from "../os/paths.ts";
import { isAlive, signal } from "../os/processes.ts";
import { ownCommand } from "../os/self.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";
import { lockAtOnce } from "../store/lock.ts";
import type { Instance } from "./instance.ts";

/** A server that has just been started counts as running for this long before it has to be listening. */
export const START_TIMEOUT = 20_000;
/** A log that has grown past this many bytes loses all but its last lines. */
const MAX_LOG = 64 * 1024;
const KEPT_LOG = 16 * 1024;
const MAX_LOG_LINE = 1000;
/**
 * V8 would otherwise let its young generation grow to 16 MB twice over, and keep garbage in the old one for longer. Its
 * optimizing compilers would take 12 MB more, and gain nothing for a process whose time goes in system calls.
 */
export const SERVER_V8_FLAGS = "--max-semi-space-size=1,--optimize-for-size,--no-opt,--no-maglev";

export function serverFolder({ path }: Pick<Instance, "path">): string {
  return `${path}/server`;
}

/** The named pipe that a server keeps open for as long as it runs the hooks, the pipes and the marks. */
export function wakePath(instance: Instance, pid: number): string {
  return `${serverFolder(instance)}/${pid}/wake`;
}

/** The folder with a server's slots. lib/server/slot.ts describes them. */
export function slotsPath(instance: Instance, pid: number): string {
  return `${serverFolder(instance)}/${pid}/slots`;
}

/** The server's log, which `checkup` reads. It is the server's standard error too, so it has what a crash prints. */
export function logPath({ path }: Pick<Instance, "path">): string {
  return `${path}/server/log`;
}

/** Adds a line: the time, what happened, and any more about it. */
export function writeLog(
  instance: Instance,
  env: Environment,
  what: "starting" | "ready" | "fault" | "ending",
  text: string = "",
): void {
  const path = logPath(instance);
  const detail = withoutEnvironment(env, [text])[0].replace(/\s+/g, " ").slice(0, MAX_LOG_LINE);
  attempt(() => {
    // The log is cut in place, since the server has it open.
    if ((stat(path)?.size ?? 0) > MAX_LOG) Deno.writeTextFileSync(path, readText(path)!.slice(-KEPT_LOG));
    Deno.writeTextFileSync(path, `${new Date().toISOString()} ${what} ${detail}\n`, { append: true, mode: 0o600 });
  });
}

/** What the log says of the latest server. `faults` include what it printed. */
export function readLog(instance: Instance): { stage?: string; faults: string[] } {
  let stage: string | undefined;
  let faults: string[] = [];
  for (const line of (readText(logPath(instance)) ?? "").split("\n").filter((each) => each.trim())) {
    const [, what = "fault", text = line] = line.match(/^\S+Z (starting|ready|fault|ending) (.*)/) ?? [];
    if (what === "starting") faults = [];
    if (what === "fault") faults.push(text);
    // A server that is giving way may write its last line after its successor's first.
    else if (what !== "ending" || stage === "ready") stage = what;
  }
  return { stage, faults };
}

/** The pid of the server, if one is running or starting. */
export function findServer(instance: Instance): number | undefined {
  const path = `${serverFolder(instance)}/pid`;
  const pid = Number(readText(path));
  if (!pid) return undefined;
  if (stat(wakePath(instance, pid))) return hasReader(wakePath(instance, pid)) ? pid : undefined;
  const age = Math.abs(Date.now() - (stat(path)?.mtime?.getTime() ?? 0));
  return age < START_TIMEOUT && isAlive(pid) ? pid : undefined;
}

function startServer(instance: Instance, env: Environment): number {
  const folder = privateFolder(serverFolder(instance));
  using _turn = lockAtOnce(`${folder}/starting`);
  const started = findServer(instance);
  if (started !== undefined) return started;
  // A caller that can't write here finds that out before it has started anything.
  writeAtomically(`${folder}/pid`, "\n");
  writeLog(instance, env, "starting");
  const server = spawnWithoutFiles("/bin/sh", {
    args: ["-c", 'exec "$@" 2>>"$0"', logPath(instance), ...ownCommand(), "--server", instance.path],
    ...onlyEnvironment({ ...env, DENO_V8_FLAGS: SERVER_V8_FLAGS }),
    cwd: "/",
    detached: true,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  });
  server.unref();
  writeAtomically(`${folder}/pid`, `${server.pid}\n`);
  return server.pid;
}

/** The pid of the server, which is started if there is none. Undefined if it can't be, and calls then do without. */
export function ensureServer(instance: Instance, env: Environment): number | undefined {
  return findServer(instance) ?? attempt(() => startServer(instance, env));
}

/** Undoes a SIGSTOP. In a container the server's pid is some other process's, which doesn't have the log open. */
export function continueServer(instance: Instance, pid: number | undefined = findServer(instance)): void {
  if (pid && (isMac || stat(`/proc/${pid}/fd/2`)?.ino === stat(logPath(instance))?.ino)) signal(pid, "SIGCONT");
}

/** Has the server look at the state, which a call has changed. */
export function wakeServer(instance: Instance): void {
  if (instance.server) return instance.server.changed();
  const pid = findServer(instance);
  using pipe = pid === undefined ? undefined : Descriptor.open(wakePath(instance, pid), "write");
  pipe?.writeSome(Uint8Array.of(0));
}
