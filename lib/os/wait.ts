import type { Environment } from "./client.ts";
import { libc } from "./libc.ts";

/** Deno's timers are no finer than this many milliseconds. */
const SHORT = 2;
/** The most that a timer can count, which is about 25 days. */
const LONGEST = 2 ** 31 - 1;

/** A time-out as it applies to one caller. Tests set CLAUDE_WEZ_TIME_SCALE, to make it run out early or late. */
export function scaled(ms: number, env: Environment): number {
  return ms * (Number(env.CLAUDE_WEZ_TIME_SCALE) || 1);
}

/** Milliseconds, for durations and deadlines. It starts out as `Date.now()`, but setting the time doesn't move it. */
export function clock(): number {
  return performance.timeOrigin + performance.now();
}

/** `setTimeout`, which for a time that is past or too far off would print a warning and fire at once. */
export function after(ms: number, action: () => void): ReturnType<typeof setTimeout> {
  return setTimeout(action, Math.min(Math.max(0, Math.ceil(ms)), LONGEST));
}

/** A promise's result, or undefined if it takes longer than some milliseconds. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  const { promise: late, resolve } = Promise.withResolvers<undefined>();
  const timer = after(ms, () => resolve(undefined));
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** Waits, or rejects with the signal's reason as soon as it is aborted. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  if (ms <= SHORT && !signal) return libc("usleep")(Math.max(0, Math.round(1000 * ms))).then(() => {});
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal!.reason);
    };
    const timer = after(ms, () => {
      signal?.removeEventListener("abort", abort);
      resolve();
    });
    signal?.addEventListener("abort", abort, { once: true });
  });
}

export interface Polling {
  /** When to give up, in milliseconds. */
  timeout: number;
  /** The longest pause between tries. Pauses start short and grow to it. */
  interval?: number;
  signal?: AbortSignal;
}

/** The first truthy result of `check`, or undefined at the time-out. */
export async function poll<T>(
  check: () => T | Promise<T>,
  { timeout, interval = 20, signal }: Polling,
): Promise<Exclude<T, false | null | undefined> | undefined> {
  const deadline = clock() + timeout;
  for (let pause = interval / 20;; pause = Math.min(interval, pause * 1.4)) {
    const result = await check();
    if (result) return result as Exclude<T, false | null | undefined>;
    if (clock() >= deadline) return undefined;
    await sleep(Math.min(pause, deadline - clock()), signal);
  }
}

/** How far a stored `Date.now()` is from the present. If the time has been set back, it counts as long ago. */
export function ageOf(time: number): number {
  const age = Date.now() - time;
  return age < 0 ? Infinity : age;
}
