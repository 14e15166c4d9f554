// This process as a client. Only entry points import it.
import { decode } from "./bytes.ts";
import { type Client, type Environment, parseEnvironment, type Streams } from "./client.ts";
import { attempt } from "./failure.ts";
import { isMac, libc, stringsAt } from "./libc.ts";
import { writeAll } from "./streams.ts";
import { chooseSystem } from "./system.ts";

/** Deno's own list leaves out values that aren't UTF-8, so the system's is read. */
function ownEnvironment(): Environment {
  const entries = isMac
    ? stringsAt(libc("_NSGetEnviron")())
    : decode(Deno.readFileSync("/proc/self/environ")).split("\0");
  const given = parseEnvironment(entries);
  // client.sh passes its own variables on in this one, since its shell may drop some of them.
  const kept = given.CLAUDE_WEZ_ENVIRON;
  const env = kept ? parseEnvironment(decode(Uint8Array.fromBase64(kept)).split("\0")) : given;
  delete env.CLAUDE_WEZ_ENVIRON;
  if (env.DENO_NODE_SHIM_ACTIVE === undefined) return env;
  // Where it finds no `node`, Deno puts a folder with a stand-in on PATH. That is no part of the caller's environment.
  delete env.DENO_NODE_SHIM_ACTIVE;
  const folders = env.PATH?.split(":").filter((folder) => !folder.endsWith("/node_compat_bin")) ?? [];
  if (folders.length > 0) env.PATH = folders.join(":");
  else delete env.PATH;
  return env;
}

function ownDirectory({ PWD }: Environment): string {
  const real = attempt(() => Deno.cwd()) ?? "/";
  return PWD?.startsWith("/") && attempt(() => Deno.realPathSync(PWD)) === real ? PWD : real;
}

/** A reader that has had enough (`| head -1`) is no error. */
function writeUnlessClosed(sink: typeof Deno.stdout, data: string | Uint8Array): void {
  try {
    writeAll(sink, data);
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

export function out(data: string | Uint8Array): void {
  writeUnlessClosed(Deno.stdout, data);
}

export function err(data: string | Uint8Array): void {
  writeUnlessClosed(Deno.stderr, data);
}

const STREAMS: Streams = { out, err, input: () => Deno.stdin.readable };

export function ownClient(): Client {
  const env = ownEnvironment();
  chooseSystem(env);
  const { pid, ppid: parent } = Deno;
  // A signal ends this process, and the call with it, so nothing ever aborts.
  return { env, cwd: ownDirectory(env), pid, parent, streams: STREAMS, signal: new AbortController().signal };
}
