// Whether a process is kept from things that another may do.
import { attempt } from "./failure.ts";
import { isMac, libc } from "./libc.ts";
import { readText } from "./paths.ts";

const NAMESPACES = ["mnt", "net", "pid", "user", "ipc", "uts", "cgroup"];
/** The lines of /proc/PID/status that limit a process. Landlock shows in none, but needs no-new-privileges. */
const LIMITS = /^(Uid|Gid|Groups|CapBnd|NoNewPrivs|Seccomp|Seccomp_filters):.*/gm;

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
