// Who listens for events, and the lists in which events wait for them. With no listener, none is recorded.
import type { ControlClient, Event, Options, State } from "../model/state.ts";

/** A control client for which this many events are waiting has stopped reading. */
const MAX_FOR_CONTROL = 1000;
/** How long a chain of hooks may grow, in which each runs a shell command whose `tmux` call fires the next. */
export const MAX_HOOK_DEPTH = 10;

const EVENT_HOOK = /^(alert|client|pane|session|window)-/;

/** Hooks are the only options with these names that hold a list, but for `pane-colours`. */
function eventHooksIn(options: Options): string[] {
  return Object.keys(options).filter((name) =>
    typeof options[name] === "object" && EVENT_HOOK.test(name) && name !== "pane-colours" &&
    Object.keys(options[name]).length > 0
  );
}

/** The names of the events that have a hook anywhere. */
export function hookedEvents({ options, sessions }: State): Set<string> {
  const windows = sessions.flatMap((session) => session.windows);
  const owners = [...sessions, ...windows, ...windows.flatMap((window) => window.panes)];
  return new Set([options.session, options.window, ...owners.map((owner) => owner.options)].flatMap(eventHooksIn));
}

export function hasListeners(state: State): boolean {
  return state.controls !== undefined || hookedEvents(state).size > 0;
}

/** The control clients that are told of events. */
function listeningControls({ controls = [] }: State): ControlClient[] {
  return controls.filter(({ terminal }) => !terminal);
}

/**
 * Gives how many of the events have a listener. `depth` is how many hooks led to them, and `caller` is the pid of the client
 * whose call made them. A control client takes none while its own command runs.
 */
export function announce(state: State, events: Event[], depth: number, caller?: number): number {
  if (events.length === 0) return 0;
  const hooked = hookedEvents(state);
  const forHooks = events.filter(({ name }) => hooked.has(name) && depth < MAX_HOOK_DEPTH);
  for (const event of forHooks) (state.events ??= []).push({ ...event, depth });
  const controls = listeningControls(state);
  for (const control of controls) {
    if (control.events.length < MAX_FOR_CONTROL || control.pid === caller) control.events.push(...events);
    else control.exit ??= "too far behind";
  }
  return controls.length > 0 ? events.length : forHooks.length;
}

/** How many events are waiting for hooks, and for control clients other than the caller. */
export function backlogOf(state: State, caller: number): number {
  const others = listeningControls(state).filter(({ pid }) => pid !== caller);
  return others.reduce((sum, { events }) => sum + events.length, state.events?.length ?? 0);
}
