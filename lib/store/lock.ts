import { attempt, Failure, systemReason } from "../os/failure.ts";
import { poll } from "../os/wait.ts";

/** Longer than the holder may wait for a WezTerm that is slow. */
const TIMEOUT = 150_000;

/** Another call has held a lock for too long. */
export class Held extends Failure {}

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

/** Blocks until it has the lock. It is for a lock that is only ever held for a moment. */
export function lockAtOnce(path: string): Disposable {
  const file = open(path);
  file.lockSync(true);
  return file;
}

/** Waits its turn for the lock on a file. */
export async function lock(path: string): Promise<Disposable> {
  const file = open(path);
  if (file.tryLockSync(true)) return file;
  // A thread that waits in flock can't be called back, and the server would run out of them.
  if (await poll(() => file.tryLockSync(true), { timeout: TIMEOUT, interval: 10 })) return file;
  file.close();
  throw new Held(`another call has held ${path} for ${TIMEOUT / 1000} seconds`);
}
