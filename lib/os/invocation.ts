// How a process was started: its exact arguments, its environment, and what it is kept from doing. On macOS `ps` joins the
// arguments with spaces, so there a word of a prompt could pass for a flag.
import { decode } from "./bytes.ts";
import { type Environment, parseEnvironment } from "./client.ts";
import { attempt } from "./failure.ts";
import { isMac, libc } from "./libc.ts";
import { readText } from "./paths.ts";

const CTL_KERN = 1;
const KERN_PROCARGS2 = 49;
const NAMESPACES = ["mnt", "net", "pid", "user", "ipc", "uts", "cgroup"];
/** The lines of /proc/PID/status that limit a process. Landlock shows in none, but needs no-new-privileges. */
const LIMITS = /^(Uid|Gid|Groups|CapBnd|NoNewPrivs|Seccomp|Seccomp_filters):.*/gm;

export interface ProcessStart {
  argv: string[];
  env: Environment;
}

/** macOS's form: the number of arguments, the program's path, padding, the arguments, and then the variables. */
export function parseProcArgs(bytes: Uint8Array): ProcessStart {
  const count = new DataView(bytes.buffer, bytes.byteOffset).getInt32(0, true);
  const words = decode(bytes.subarray(4)).replace(/^[^\0]*\0+/, "").split("\0");
  const end = words.indexOf("", count);
  return { argv: words.slice(0, count), env: parseEnvironment(words.slice(count, end < 0 ? undefined : end)) };
}

function fromSysctl(pid: number): ProcessStart | undefined {
  const name = Int32Array.of(CTL_KERN, KERN_PROCARGS2, pid);
  const size = new BigUint64Array(1);
  if (libc("sysctl")(name, name.length, null, size, null, 0n) !== 0) return undefined;
  // The size that it asks for can be a few bytes short, and it then gives wrong bytes without failing.
  size[0] += 4096n;
  const bytes = new Uint8Array(Number(size[0]));
  if (libc("sysctl")(name, name.length, bytes, size, null, 0n) !== 0) return undefined;
  return parseProcArgs(bytes.subarray(0, Number(size[0])));
}

function fromProc(pid: number): ProcessStart {
  const words = (file: string): string[] => decode(Deno.readFileSync(`/proc/${pid}/${file}`)).split("\0");
  return { argv: words("cmdline").slice(0, -1), env: parseEnvironment(words("environ")) };
}

/** Undefined if the process has gone, or is another user's. It starts no program. */
export function invocationOf(pid: number): ProcessStart | undefined {
  const found = attempt(() => isMac ? fromSysctl(pid) : fromProc(pid));
  return found?.argv.length ? found : undefined;
}

/** A text that is the same for two processes with the same limits. Undefined if they can't be read. */
export function confinementOf(pid: number): string | undefined {
  if (isMac) return attempt(() => `${libc("sandbox_check")(pid, null, 0)}`);
  return attempt(() => {
    const namespaces = NAMESPACES.map((name) => Deno.readLinkSync(`/proc/${pid}/ns/${name}`));
    const limits = Deno.readTextFileSync(`/proc/${pid}/status`).match(LIMITS);
    const securityProfile = readText(`/proc/${pid}/attr/current`);
    return JSON.stringify([namespaces, limits, Deno.readLinkSync(`/proc/${pid}/root`), securityProfile]);
  });
}
