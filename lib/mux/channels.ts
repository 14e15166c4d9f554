// The channels of `wait-for`. A blocked call holds no lock: it watches a ticket file, which its waker removes.
import { Failure } from "../os/failure.ts";
import { remove, stat } from "../os/paths.ts";
import { isAlive } from "../os/processes.ts";
import { poll } from "../os/wait.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";
import { type Instance, isRunning } from "./instance.ts";
import type { Channel, Waiter } from "./model/state.ts";
import type { Transaction } from "./transaction.ts";

/** How often a blocked call checks that WezTerm is still there. */
const LIVENESS_INTERVAL = 2000;

function ticketPath(instance: Instance, waiter: Waiter): string {
  return `${instance.path}/tickets/${waiter.ticket}`;
}

function withChannel<T>(tx: Transaction, name: string, use: (channel: Channel) => T): T {
  const { state } = tx;
  const channel = state.channels.find((each) => each.name === name) ??
    { name, locked: false, woken: false, waiters: [], lockers: [] };
  // A call that was killed while it waited must not swallow a signal or be handed the lock.
  const dead = [...channel.waiters, ...channel.lockers].filter((waiter) => !isAlive(waiter.pid));
  for (const waiter of dead) wake(tx, waiter);
  const isWaiting = (waiter: Waiter): boolean => !dead.includes(waiter);
  channel.waiters = channel.waiters.filter(isWaiting);
  channel.lockers = channel.lockers.filter(isWaiting);
  const result = use(channel);
  state.channels = state.channels.filter((each) => each !== channel);
  if (channel.locked || channel.woken || channel.waiters.length > 0) state.channels.push(channel);
  return result;
}

function enqueue(tx: Transaction, queue: Waiter[]): Waiter {
  const waiter = { pid: tx.client.pid, ticket: tx.state.next.serial++ };
  privateFolder(`${tx.instance.path}/tickets`);
  writeAtomically(ticketPath(tx.instance, waiter), "");
  queue.push(waiter);
  return waiter;
}

function wake(tx: Transaction, waiter: Waiter): void {
  remove(ticketPath(tx.instance, waiter));
}

export function signalChannel(tx: Transaction, name: string): void {
  withChannel(tx, name, (channel) => {
    channel.woken = channel.waiters.length === 0 && (!channel.woken || channel.locked);
    for (const waiter of channel.waiters.splice(0)) wake(tx, waiter);
  });
}

/** A waiter to block on, unless the channel was signalled already. */
export function joinChannel(tx: Transaction, name: string): Waiter | undefined {
  return withChannel(tx, name, (channel) => {
    if (!channel.woken) return enqueue(tx, channel.waiters);
    channel.woken = channel.locked;
  });
}

/** A waiter to block on, unless the lock was free. */
export function lockChannel(tx: Transaction, name: string): Waiter | undefined {
  return withChannel(tx, name, (channel) => {
    if (channel.locked) return enqueue(tx, channel.lockers);
    channel.locked = true;
  });
}

export function unlockChannel(tx: Transaction, name: string): void {
  withChannel(tx, name, (channel) => {
    if (!channel.locked) throw new Failure(`channel ${name} not locked`);
    const next = channel.lockers.shift();
    if (next) wake(tx, next);
    else channel.locked = false;
  });
}

export async function awaitTurn(instance: Instance, waiter: Waiter, signal: AbortSignal): Promise<void> {
  while (!await poll(() => !stat(ticketPath(instance, waiter)), { timeout: LIVENESS_INTERVAL, interval: 25, signal })) {
    if (!await isRunning(instance)) throw new Failure("server exited unexpectedly");
  }
}
