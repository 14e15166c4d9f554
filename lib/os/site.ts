// Where a process runs, for files in a HOME that other machines and containers may share.
import { attempt } from "./failure.ts";
import { isMac, libc } from "./libc.ts";
import { once } from "./once.ts";
import { readText } from "./paths.ts";

/** macOS has no containers that share its kernel, so there the host says it all. */
export interface Site {
  host: string;
  /** The run of the system. */
  boot?: string;
  /** The mount namespace, which decides what a path leads to. */
  mounts?: string;
}

/** A Mac's name changes with its network. */
function macHost(): string | undefined {
  const uuid = new Uint8Array(16);
  const timeout = BigInt64Array.of(1n, 0n);
  return attempt(() => libc("gethostuuid")(uuid, timeout)) === 0 ? uuid.toHex() : undefined;
}

export const ownSite: () => Site = once(() =>
  isMac ? { host: macHost() ?? Deno.hostname() } : {
    host: `${Deno.hostname()} ${readText("/etc/machine-id")?.trim() ?? ""}`,
    boot: readText("/proc/sys/kernel/random/boot_id")?.trim(),
    mounts: attempt(() => Deno.readLinkSync("/proc/self/ns/mnt")),
  }
);
