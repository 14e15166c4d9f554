// This process as a client. Only entry points import it.
import { decode, encode } from "./bytes.ts";
import { type Client, type Environment, parseEnvironment, type Streams } from "./client.ts";
import { attempt, Failure } from "./failure.ts";
import { chooseSystem, isMac, libc, stringsAt } from "./libc.ts";
import { asShellSpells } from "./paths.ts";
import { callersEnvironment } from "./script.ts";

const POLLOUT = 0x4;

/** Deno's own list leaves out values that aren't UTF-8, so the system's is read. */
function ownEnvironment(): Environment {
  const entries = isMac
    ? stringsAt(libc("_NSGetEnviron")())
    : decode(Deno.readFileSync("/proc/self/environ")).split("\0");
  const given = parseEnvironment(entries);
  // Our scripts pass their own variables on in this one, since their shell may drop some of them.
  const kept = given.CLAUDE_WEZ_ENVIRON;
  const env = kept ? parseEnvironment(decode(Uint8Array.fromBase64(kept)).split("\0")) : given;
  delete env.CLAUDE_WEZ_ENVIRON;
  return callersEnvironment(env);
}

/**
 * Node leaves the pipes that it shares non-blocking, and Deno's own write repeats bytes when such a pipe fills. A reader
 * that has had enough (`| head -1`) is no error.
 */
function writeUnlessClosed(fd: number, data: string | Uint8Array): boolean {
  const request = Int32Array.of(fd, POLLOUT);
  let rest = typeof data === "string" ? encode(data) : data;
  for (let failures = 0; rest.length > 0 && failures < 3;) {
    const count = Number(libc("write")(fd, rest as Uint8Array<ArrayBuffer>, BigInt(rest.length)));
    if (count < 0) libc("poll")(request, 1n, -1);
    failures = count < 0 ? failures + 1 : 0;
    rest = rest.subarray(Math.max(0, count));
  }
  // Anything but POLLOUT says that the other end has closed.
  return rest.length === 0 || request[1] >> 16 !== POLLOUT;
}

export function out(data: string | Uint8Array): void {
  if (!writeUnlessClosed(1, data)) throw new Failure("can't write the output");
}

export function err(data: string | Uint8Array): void {
  writeUnlessClosed(2, data);
}

/** Prints a failure of `claude-wez`, and gives the status to exit with. Any other error is a bug, and is thrown again. */
export function reportFailure(error: unknown): number {
  if (!(error instanceof Failure)) throw error;
  err(`claude-wez: ${error.message}\n`);
  return error.status;
}

const STREAMS: Streams = { out, err, input: () => Deno.stdin.readable };

export function ownClient(): Client {
  const env = ownEnvironment();
  chooseSystem(env);
  const { pid, ppid: parent } = Deno;
  // A signal ends this process, and the call with it, so nothing ever aborts.
  const cwd = asShellSpells(attempt(() => Deno.cwd()) ?? "/", env);
  return { env, cwd, pid, parent, streams: STREAMS, signal: new AbortController().signal };
}
