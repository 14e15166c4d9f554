// The channels of `wait-for`. A blocked call holds no lock: it watches a ticket file, which its waker removes.
import { Failure } from "../os/failure.ts";
import { remove, stat } from "../os/paths.ts";
import { findProcess } from "../os/processes.ts";
import { poll } from "../os/wait.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";
import { isListening } from "../wezterm/sockets.ts";
import { type Instance, instanceAt } from "./instance.ts";
import type { Mux } from "./mux.ts";
import type { Channel, Waiter } from "./state.ts";

/** How often a blocked call checks that WezTerm is still there. */
const LIVENESS_INTERVAL = 2000;

function ticketPath(instance: Instance, waiter: Waiter): string {
  return `${instance.path}/tickets/${waiter.ticket}`;
}

function withChannel<T>(mux: Mux, name: string, use: (channel: Channel) => T): T {
  const { state } = mux;
  const channel = state.channels.find((each) => each.name === name) ??
    { name, locked: false, woken: false, waiters: [], lockers: [] };
  // A call that was killed while it waited must not swallow a signal or be handed the lock.
  const isAlive = (waiter: Waiter): boolean => findProcess(waiter.pid) !== undefined || (wake(mux, waiter), false);
  channel.waiters = channel.waiters.filter(isAlive);
  channel.lockers = channel.lockers.filter(isAlive);
  const result = use(channel);
  state.channels = state.channels.filter((each) => each !== channel);
  if (channel.locked || channel.woken || channel.waiters.length > 0) state.channels.push(channel);
  return result;
}

function enqueue(mux: Mux, queue: Waiter[]): Waiter {
  const waiter = { pid: Deno.pid, ticket: mux.state.next.serial++ };
  privateFolder(`${mux.instance.path}/tickets`);
  writeAtomically(ticketPath(mux.instance, waiter), "");
  queue.push(waiter);
  return waiter;
}

function wake(mux: Mux, waiter: Waiter): void {
  remove(ticketPath(mux.instance, waiter));
}

export function signalChannel(mux: Mux, name: string): void {
  withChannel(mux, name, (channel) => {
    channel.woken = channel.waiters.length === 0 && (!channel.woken || channel.locked);
    for (const waiter of channel.waiters.splice(0)) wake(mux, waiter);
  });
}

/** A waiter to block on, unless the channel was signalled already. */
export function joinChannel(mux: Mux, name: string): Waiter | undefined {
  return withChannel(mux, name, (channel) => {
    if (!channel.woken) return enqueue(mux, channel.waiters);
    channel.woken = channel.locked;
  });
}

/** A waiter to block on, unless the lock was free. */
export function lockChannel(mux: Mux, name: string): Waiter | undefined {
  return withChannel(mux, name, (channel) => {
    if (channel.locked) return enqueue(mux, channel.lockers);
    channel.locked = true;
  });
}

export function unlockChannel(mux: Mux, name: string): void {
  withChannel(mux, name, (channel) => {
    if (!channel.locked) throw new Failure(`channel ${name} not locked`);
    const next = channel.lockers.shift();
    if (next) wake(mux, next);
    else channel.locked = false;
  });
}

export async function awaitTurn(instance: Instance, waiter: Waiter): Promise<void> {
  while (!await poll(() => !stat(ticketPath(instance, waiter)), { timeout: LIVENESS_INTERVAL, interval: 25 })) {
    if (!await isListening(instanceAt(instance.path).socket)) throw new Failure("server exited unexpectedly");
  }
}
