import { attempt, Failure, systemReason } from "../os/failure.ts";
import { ignore } from "../os/signals.ts";
import { within } from "../os/wait.ts";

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

/** The last of this process's waiters for each file. They queue here, so that only the first needs a thread to wait in. */
const queues = new Map<string, Promise<unknown>>();

async function waitFor(path: string, previous: Promise<unknown> | undefined): Promise<Disposable> {
  await previous;
  const file = open(path);
  if (!file.tryLockSync(true)) await file.lock(true);
  return file;
}

async function takeTurn(path: string, beforeWaiting?: () => void): Promise<Disposable> {
  const free = queues.has(path) ? undefined : tryLock(path);
  if (free) return free;
  beforeWaiting?.();
  const locking = waitFor(path, queues.get(path));
  const turn: Promise<unknown> = locking.catch(() => {}).then(() => queues.get(path) === turn && queues.delete(path));
  queues.set(path, turn);
  const locked = await within(TIMEOUT, locking);
  if (locked) return locked;
  locking.then((file) => file[Symbol.dispose](), () => {});
  throw new Held(`another call has held ${path} for ${TIMEOUT / 1000} seconds`);
}

/** Waits its turn for the lock on a file. `beforeWaiting` is called if another holds it. */
export async function lock(path: string, beforeWaiting?: () => void): Promise<Disposable> {
  using held = new DisposableStack();
  // A process that Ctrl-Z had stopped would keep the lock from everyone.
  held.defer(ignore("SIGTSTP"));
  held.use(await takeTurn(path, beforeWaiting));
  return held.move();
}

/** Blocks until it has the lock. It is for a lock that is only ever held for a moment. */
export function lockAtOnce(path: string): Disposable {
  using held = new DisposableStack();
  held.defer(ignore("SIGTSTP"));
  held.use(open(path)).lockSync(true);
  return held.move();
}
