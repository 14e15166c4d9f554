import { attempt, Failure, systemReason } from "../os/failure.ts";
import { within } from "../os/wait.ts";

const TIMEOUT = 30_000;

function open(path: string): Deno.FsFile {
  try {
    // A file that is only read can be locked on a read-only disk too.
    return attempt(() => Deno.openSync(path)) ?? Deno.openSync(path, { write: true, create: true, mode: 0o600 });
  } catch (error) {
    throw new Failure(`can't open ${path}: ${systemReason(error)}`);
  }
}

/** Takes the lock on a file if it is free. The system frees it when its holder dies. */
export function tryLock(path: string): Disposable | undefined {
  const file = open(path);
  if (file.tryLockSync(true)) return file;
  file.close();
  return undefined;
}

/** Waits its turn for the lock on a file. */
export async function lock(path: string): Promise<Disposable> {
  const file = open(path);
  if (file.tryLockSync(true)) return file;
  const locking = file.lock(true).then(() => file);
  const locked = await within(TIMEOUT, locking);
  if (locked) return locked;
  locking.then(() => file.close(), () => {});
  throw new Failure(`another call has held ${path} for ${TIMEOUT / 1000} seconds`);
}
