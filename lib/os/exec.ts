import { concat } from "./bytes.ts";
import { type Environment, withVariables } from "./client.ts";
import { attempt, Failure } from "./failure.ts";
import { cString, isMac, libc } from "./libc.ts";
import { namesIn } from "./paths.ts";
import { stopIgnoring } from "./signals.ts";
import { within } from "./wait.ts";

const F_GETFD = 1;
/** These two set and clear a descriptor's close-on-exec flag. */
const FIOCLEX = isMac ? 0x20006601n : 0x5451n;
const FIONCLEX = isMac ? 0x20006602n : 0x5450n;

function execve(path: string, argv: readonly string[], env: Environment): void {
  const entries = Object.entries(withVariables(env)).map(([name, value]) => `${name}=${value}`);
  const lists = [argv, entries].map((list) => list.map(cString));
  const [args, variables] = lists.map((strings) =>
    BigUint64Array.from([...strings.map((each) => Deno.UnsafePointer.value(Deno.UnsafePointer.of(each))), 0n])
  );
  libc("execve")(cString(path), args, variables);
}

/** Options for `Deno.Command` that give a child just this environment. Deno can pass on only UTF-8. */
export function onlyEnvironment(env: Environment): Deno.CommandOptions {
  const entries = Object.entries(withVariables(env)).filter((entry) => entry.join("=").isWellFormed());
  return { env: Object.fromEntries(entries), clearEnv: true };
}

/** Becomes another program, so that the exit status, signals and the tty are that program's own. */
export function exec(path: string, argv: readonly string[], env: Environment): never {
  // Deno ignores this one.
  stopIgnoring("SIGPIPE");
  execve(path, argv, env);
  // A script with no #! line is the shell's to run, as with execvp.
  const head = attempt(() => headOf(path));
  if (head !== undefined && !head.startsWith("#!") && !head.includes("\0")) {
    execve("/bin/sh", ["sh", path, ...argv.slice(1)], env);
  }
  throw new Failure(`can't run ${path}: it isn't a program for this system, or its interpreter is missing`);
}

/** The start of a file, which tells a script from a binary. */
export function headOf(path: string): string {
  using file = Deno.openSync(path);
  const bytes = new Uint8Array(2048);
  return new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
}

/** Starts a program that may outlive the caller. It gets none of the caller's open files, such as a `flock`'s. */
export function spawnWithoutFiles(path: string, options: Deno.CommandOptions): Deno.ChildProcess {
  const inherited = namesIn("/dev/fd").map(Number).filter((fd) => fd > 2 && libc("fcntl")(fd, F_GETFD) === 0);
  for (const fd of inherited) libc("ioctl")(fd, FIOCLEX);
  try {
    return new Deno.Command(path, options).spawn();
  } finally {
    for (const fd of inherited) libc("ioctl")(fd, FIONCLEX);
  }
}

export interface RunResult {
  code: number;
  stdout: Uint8Array;
  stderr: Uint8Array;
  timedOut: boolean;
}

export interface RunOptions {
  input?: Uint8Array;
  /** The whole environment. */
  env: Environment;
  timeout: number;
  started?: (pid: number) => void;
  /** In a session of its own, with no controlling terminal. */
  detached?: boolean;
}

/** Deno's own way takes 64 KB for each read, which V8 doesn't count, so a process that runs for days would swell. */
async function readAll(stream: ReadableStream<Uint8Array>): Promise<Uint8Array> {
  const reader = stream.getReader({ mode: "byob" });
  const parts: Uint8Array[] = [];
  for (let size = 2048;; size = Math.min(2 * size, 65_536)) {
    const { value, done } = await reader.read(new Uint8Array(size));
    if (done) return concat(parts);
    parts.push(value);
  }
}

/** Runs a program to its end, and kills it at the time-out. */
export async function run(path: string, args: string[], options: RunOptions): Promise<RunResult> {
  const { input, env, timeout, started, detached } = options;
  const stdin = input ? "piped" : "null";
  const child = new Deno.Command(path, {
    args,
    ...onlyEnvironment(env),
    detached,
    stdin,
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  started?.(child.pid);
  if (input) {
    const writer = child.stdin.getWriter();
    // A child that exits without reading says why on stderr.
    writer.write(input).then(() => writer.close()).catch(() => {});
  }
  const output = await within(timeout, Promise.all([child.status, readAll(child.stdout), readAll(child.stderr)]));
  if (output) return { code: output[0].code, stdout: output[1], stderr: output[2], timedOut: false };
  attempt(() => child.kill("SIGKILL"));
  return { code: 1, stdout: new Uint8Array(), stderr: new Uint8Array(), timedOut: true };
}
