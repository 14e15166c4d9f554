// Changes to the model's sessions, and to the windows in them. WezTerm hears of them when the change is applied.
import type { Size } from "../../layout/cell.ts";
import { fit, slack } from "../../layout/resize.ts";
import { compareText } from "../../os/bytes.ts";
import { now, type Pane, type Session, type State, type Window } from "./state.ts";

/** WezTerm allocates every cell, so a larger window could exhaust its memory. */
export const MAX_SIDE = 10_000;

/** The session has no window yet. The caller gives it one. */
export function createSession(state: State, name: string, id: number = state.next.session++): Session {
  const time = now();
  const session: Session = {
    id,
    name,
    windows: [],
    current: -1,
    lastWindows: [],
    options: {},
    environment: [],
    created: time,
    activity: time,
  };
  state.sessions.push(session);
  renameSession(state, session, name);
  return session;
}

export function renameSession(state: State, session: Session, name: string): void {
  session.name = name;
  state.sessions.sort((a, b) => compareText(a.name, b.name));
}

/** The window is in no session yet. */
export function createWindow(state: State, pane: Pane, size: Size, id: number = state.next.window++): Window {
  return {
    id,
    index: -1,
    name: "",
    tabTitle: "",
    panes: [pane],
    layout: { width: size.width, height: size.height, pane: pane.id },
    active: pane.id,
    lastPanes: [],
    zoomed: false,
    options: {},
    activity: now(),
  };
}

/** Gives a window a name that stays, and that its tab shows. */
export function nameWindow(window: Window, name: string): void {
  window.name = name;
  window.options["automatic-rename"] = "off";
}

/** Gives a window, and so its tab, another size. It shrinks only as far as its panes allow. */
export function resizeWindow(window: Window, size: Size): void {
  const { layout } = window;
  const width = Math.max(size.width, layout.width - slack(layout, "width"));
  const height = Math.max(size.height, layout.height - slack(layout, "height"));
  if (width === layout.width && height === layout.height) return;
  fit(layout, { width, height });
  window.resizing = true;
}

function baseIndex(state: State, session: Session): number {
  return Number(session.options["base-index"] ?? state.options.session["base-index"] ?? 0);
}

export function windowAt(session: Session, index: number | undefined): Window | undefined {
  return session.windows.find((window) => window.index === index);
}

export function freeIndex(state: State, session: Session, from: number = baseIndex(state, session)): number {
  while (windowAt(session, from)) from++;
  return from;
}

/** Frees an index by moving the run of windows that starts there up by one. */
export function makeRoomAt(state: State, session: Session, index: number): number {
  const end = freeIndex(state, session, index);
  for (const window of session.windows) if (window.index >= index && window.index < end) window.index++;
  return index;
}

export function attachWindow(session: Session, window: Window, index: number): void {
  window.index = index;
  if (!session.windows.includes(window)) session.windows.push(window);
  session.windows.sort((a, b) => a.index - b.index);
  if (session.windows.length === 1) session.current = window.id;
}

/** `from` is the window of the caller, whose later commands follow the selection. */
export function selectWindow(session: Session, window: Window, from?: Window): void {
  const leaving = [session.current, ...from && session.windows.includes(from) ? [from.follows ?? from.id] : []];
  for (const each of session.windows) {
    if (leaving.includes(each.follows ?? each.id)) each.follows = window.id;
  }
  enterWindow(session, window);
}

/** The user has gone to a window, to start a program there. Callers in other windows stay where they are. */
export function enterWindow(session: Session, window: Window): void {
  window.follows = window.id;
  delete window.selectedBy;
  if (session.current === window.id) return;
  session.lastWindows = [session.current, ...session.lastWindows.filter((id) => id !== window.id)];
  session.current = window.id;
  window.activity = now();
}

/** Takes a window out of its session's lists. Which window is current is the caller's to mend. */
export function unlistWindow(session: Session, window: Window): void {
  for (const each of session.windows) if (each === window || each.follows === window.id) delete each.follows;
  session.windows = session.windows.filter((each) => each !== window);
  session.lastWindows = session.lastWindows.filter((id) => id !== window.id);
}

/** Takes a window out of its session, which ends if that was its last. */
export function detachWindow(state: State, session: Session, window: Window): void {
  const { windows } = session;
  if (session.current === window.id) {
    const last = windows.find((each) => each.id === session.lastWindows[0]);
    selectWindow(session, last ?? windows.at(windows.indexOf(window) - 1)!);
  }
  unlistWindow(session, window);
  if (session.windows.length === 0) state.sessions = state.sessions.filter((each) => each !== session);
}

export function renumber(state: State, session: Session): void {
  session.windows.forEach((window, i) => window.index = baseIndex(state, session) + i);
}

export function renumberIfAsked(state: State, session: Session): void {
  const option = session.options["renumber-windows"] ?? state.options.session["renumber-windows"];
  if (option === "on") renumber(state, session);
}

/** The two windows trade places. Each place stays current or last, as it was. */
export function swapWindows(a: Session, first: Window, b: Session, second: Window): void {
  const other = (id: number): number => id === first.id ? second.id : id === second.id ? first.id : id;
  [first.index, second.index] = [second.index, first.index];
  [first.follows, second.follows] = [second.follows, first.follows];
  for (const session of new Set([a, b])) {
    session.windows = session.windows.map((each) => each === first ? second : each === second ? first : each);
    session.current = other(session.current);
    session.lastWindows = session.lastWindows.map(other);
    for (const window of session.windows) if (window.follows !== undefined) window.follows = other(window.follows);
  }
}
