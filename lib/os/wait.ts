import type { Environment } from "./client.ts";
import { libc } from "./libc.ts";

/** Deno's timers are no finer than this many milliseconds. */
const SHORT = 2;

/** A time-out as it applies to one caller. Tests set CLAUDE_WEZ_TIME_SCALE, to make it run out early or late. */
export function scaled(ms: number, env: Environment): number {
  return ms * (Number(env.CLAUDE_WEZ_TIME_SCALE) || 1);
}

/** A promise's result, or undefined if it takes longer than some milliseconds. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  const { promise: late, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => resolve(undefined), ms);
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
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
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
  const deadline = Date.now() + timeout;
  for (let pause = interval / 20;; pause = Math.min(interval, pause * 1.4)) {
    const result = await check();
    if (result) return result as Exclude<T, false | null | undefined>;
    if (Date.now() >= deadline) return undefined;
    await sleep(Math.min(pause, deadline - Date.now()), signal);
  }
}
