// Who listens for events, and the lists in which events wait for them. With no listener, none is recorded.
import type { Event, Options, State } from "../model/state.ts";

/** How many events may wait for one hook, and for one control client. */
const MAX_FOR_HOOK = 500;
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

/** `depth` is how many hooks led to the events. */
export function announce(state: State, events: Event[], depth: number): void {
  if (events.length === 0) return;
  const hooked = hookedEvents(state);
  for (const event of events.filter(({ name }) => hooked.has(name) && depth < MAX_HOOK_DEPTH)) {
    state.events ??= [];
    const waiting = state.events.filter(({ name }) => name === event.name).length;
    if (waiting < MAX_FOR_HOOK) state.events.push({ ...event, depth });
  }
  for (const control of state.controls?.filter(({ terminal }) => !terminal) ?? []) {
    if (control.events.length + events.length <= MAX_FOR_CONTROL) control.events.push(...events);
    else control.exit ??= "too far behind";
  }
}
