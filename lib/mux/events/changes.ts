// Every event is made here, as a difference between two summaries of the model. So each is found once, whoever caused or
// noticed it. What would leave no trace in the model, such as an alert, is counted there.
import { formatLayout } from "../../layout/notation.ts";
import {
  activePlace,
  controlName,
  type Event,
  type Place,
  placeOfPane,
  type Session,
  type State,
  type Window,
} from "../model/state.ts";

interface SessionSummary {
  id: number;
  name: string;
  current: number;
}

interface WindowSummary {
  id: number;
  name: string;
  session: SessionSummary;
  active: number;
  layout: string;
  size: string;
  alerts: Record<string, number>;
}

interface PaneSummary {
  id: number;
  window: WindowSummary;
  isDead: boolean;
  title?: string;
  /** How often its program has set the title. */
  retitled: number;
}

export interface Summary {
  sessions: Map<number, SessionSummary>;
  windows: Map<number, WindowSummary>;
  panes: Map<number, PaneSummary>;
  /** Each buffer's file, by its name. New contents get a new file. */
  buffers: Map<string, number>;
  watchesFocus: boolean;
  /** The pane that has the keyboard. */
  focus?: PaneSummary;
  /** The session that WezTerm is attached to. */
  attached?: number;
  attachments: State["attachments"];
  /** By the clients' names. */
  controls: Map<string, { session: number; switches?: number; terminalSize?: string }>;
}

/** The window that the user has in front in a session, as far as is known. */
export function shownWindow({ shown, current, windows }: Session): number {
  return shown?.over === current && windows.some(({ id }) => id === shown.window) ? shown.window : current;
}

/** Where the user is. Without a GUI to say, that is where commands last went. */
export function focusedPlace(state: State): Place | undefined {
  if (state.focus?.pane !== undefined) return placeOfPane(state, state.focus.pane);
  const session = state.sessions.find(({ id }) => id === state.client.session) ??
    state.sessions.toSorted((a, b) => a.id - b.id).at(0);
  return session && activePlace(session);
}

function summarizeWindow(
  { id, name, active, layout, zoomed, monitor }: Window,
  session: SessionSummary,
): WindowSummary {
  const size = `${layout.width}x${layout.height}`;
  return {
    id,
    name,
    session,
    active,
    size,
    layout: `${formatLayout(layout)} ${zoomed}`,
    alerts: { ...monitor?.alerts },
  };
}

export function summarize(state: State): Summary {
  const buffers = new Map(state.buffers.map(({ name, file }) => [name, file]));
  const summary: Summary = {
    sessions: new Map(),
    windows: new Map(),
    panes: new Map(),
    buffers,
    watchesFocus: state.focus !== undefined,
    attachments: state.attachments && { ...state.attachments },
    controls: new Map(
      state.controls?.map((control) => {
        const { session, switches, terminal, size } = control;
        return [controlName(control), { session, switches, terminalSize: terminal && JSON.stringify(size) }];
      }),
    ),
  };
  for (const each of state.sessions) {
    const session = { id: each.id, name: each.name, current: shownWindow(each) };
    summary.sessions.set(session.id, session);
    for (const whole of each.windows) {
      const window = summarizeWindow(whole, session);
      summary.windows.set(window.id, window);
      for (const { id, dead, title, watchedTitle } of whole.panes) {
        const retitled = watchedTitle?.changes ?? 0;
        summary.panes.set(id, { id, window, isDead: dead !== undefined, title: title?.text, retitled });
      }
    }
  }
  const focused = focusedPlace(state);
  summary.attached = focused?.session.id;
  summary.focus = focused && summary.panes.get(focused.pane.id);
  return summary;
}

function sessionEvent(name: string, session: SessionSummary): Event {
  return { name, at: { session: session.id }, session: { id: session.id, name: session.name } };
}

function windowEvent(name: string, window: WindowSummary): Event {
  return { name, at: { session: window.session.id, window: window.id }, window: { id: window.id, name: window.name } };
}

function linkEvent(name: string, window: WindowSummary): Event {
  return { ...sessionEvent(name, window.session), ...windowEvent(name, window) };
}

function paneEvent(name: string, { id, window }: PaneSummary): Event {
  return { name, at: { session: window.session.id, window: window.id, pane: id }, pane: id };
}

function clientEvent(name: string, session: number | undefined, client: string = ""): Event {
  return { name, at: { session }, client };
}

function* paneChanges(before: Summary, after: Summary, isByUser: boolean): Generator<Event> {
  for (const old of before.panes.values()) {
    const pane = after.panes.get(old.id);
    // A pane that a command kills has not exited, and one that was dead had done so already.
    if (!pane && isByUser && !old.isDead) yield paneEvent("pane-exited", old);
    if (pane?.isDead && !old.isDead) yield paneEvent("pane-died", pane);
    if (pane && (pane.title !== old.title || pane.retitled > old.retitled)) yield paneEvent("pane-title-changed", pane);
  }
}

function* windowChanges(before: Summary, after: Summary, isByUser: boolean): Generator<Event> {
  const resized = new Set<number>();
  for (const window of after.windows.values()) {
    const old = before.windows.get(window.id);
    if (!old) continue;
    if (window.name !== old.name) yield windowEvent("window-renamed", window);
    // tmux reports a new active pane before the layout, unless that is because the old one has closed.
    const selection = window.active === old.active ? [] : [windowEvent("window-pane-changed", window)];
    if (after.panes.has(old.active)) yield* selection;
    if (window.layout !== old.layout) yield windowEvent("window-layout-changed", window);
    if (window.size !== old.size) {
      yield windowEvent("window-resized", window);
      if (isByUser) resized.add(window.session.id);
    }
    if (!after.panes.has(old.active)) yield* selection;
    for (const [kind, count] of Object.entries(window.alerts)) {
      if (count > (old.alerts[kind] ?? 0)) yield linkEvent(`alert-${kind}`, window);
    }
  }
  for (const old of before.windows.values()) {
    // In tmux, a window's last pane leaves the layout before the window closes.
    if (isByUser && !after.windows.has(old.id)) yield windowEvent("window-layout-changed", old);
  }
  for (const session of resized) yield clientEvent("client-resized", session);
}

function* sessionChanges(before: Summary, after: Summary): Generator<Event> {
  for (const session of after.sessions.values()) {
    const old = before.sessions.get(session.id);
    if (old && session.name !== old.name) yield sessionEvent("session-renamed", session);
    if (old && session.current !== old.current) {
      const at = { session: session.id, window: session.current };
      yield { ...sessionEvent("session-window-changed", session), at };
    }
  }
  for (const window of after.windows.values()) {
    if (before.windows.get(window.id)?.session.id !== window.session.id) yield linkEvent("window-linked", window);
  }
  for (const session of after.sessions.values()) {
    if (!before.sessions.has(session.id)) yield sessionEvent("session-created", session);
  }
  for (const old of before.windows.values()) {
    if (after.windows.get(old.id)?.session.id !== old.session.id) yield linkEvent("window-unlinked", old);
  }
  for (const old of before.sessions.values()) {
    if (!after.sessions.has(old.id)) yield sessionEvent("session-closed", old);
  }
}

function* focusChanges(before: Summary, after: Summary): Generator<Event> {
  if (before.attached !== undefined && after.attached !== undefined && before.attached !== after.attached) {
    yield clientEvent("client-session-changed", after.attached);
  }
  if (before.focus?.id === after.focus?.id || !before.watchesFocus || !after.watchesFocus) return;
  const left = before.focus && after.panes.get(before.focus.id);
  if (left) yield paneEvent("pane-focus-out", left);
  if (after.focus) yield paneEvent("pane-focus-in", after.focus);
}

function* clientChanges(before: Summary, after: Summary): Generator<Event> {
  for (const kind of ["attached", "detached"] as const) {
    if (after.attachments?.[kind] === before.attachments?.[kind] || !after.attachments?.[kind]) continue;
    yield clientEvent(`client-${kind}`, after.attached);
  }
  for (const [name, { session, switches, terminalSize }] of after.controls) {
    const old = before.controls.get(name);
    if (!old || switches !== old.switches) yield clientEvent("client-session-changed", session, name);
    if (!old) yield clientEvent("client-attached", session, name);
    if (terminalSize !== old?.terminalSize) yield clientEvent("client-resized", session, name);
  }
  for (const [name, { session }] of before.controls) {
    if (!after.controls.has(name)) yield clientEvent("client-detached", session, name);
  }
}

function* bufferChanges(before: Summary, after: Summary): Generator<Event> {
  for (const [buffer, file] of before.buffers) {
    if (after.buffers.get(buffer) !== file) yield { name: "paste-buffer-deleted", at: {}, buffer };
  }
  for (const [buffer, file] of after.buffers) {
    if (before.buffers.get(buffer) !== file) yield { name: "paste-buffer-changed", at: {}, buffer };
  }
}

/** `isByUser` is for changes that no command made: the user's, and those of programs that end. */
export function eventsBetween(before: Summary, after: Summary, isByUser: boolean): Event[] {
  return [
    ...paneChanges(before, after, isByUser),
    ...windowChanges(before, after, isByUser),
    ...sessionChanges(before, after),
    ...focusChanges(before, after),
    ...clientChanges(before, after),
    ...bufferChanges(before, after),
  ];
}
