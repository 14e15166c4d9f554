// The format variables of windows, sessions and clients.
import type { Size } from "../../layout/cell.ts";
import { formatLayout } from "../../layout/notation.ts";
import { focusedPlace } from "../../mux/events/changes.ts";
import {
  activePlace,
  type ControlClient,
  controlName,
  currentWindow,
  type Place,
  type Session,
  type State,
  type Window,
} from "../../mux/model/state.ts";
import { lastOutputIn } from "../../mux/output/activity.ts";
import { userName } from "../../os/users.ts";
import { liveControls, sessionOf } from "../control/clients.ts";
import { windowName } from "../targets/names.ts";
import type { Scope } from "./scope.ts";
import type { Variables } from "./variables.ts";

/** Going to a window clears its alerts. The server may not have seen that yet. */
function hasAlert(state: State, window: Window, kind: "activity" | "silence"): boolean {
  return window.monitor?.[kind] === true && focusedPlace(state)?.window !== window;
}

/** `#` for activity and `~` for silence. */
export function alertMarks(state: State, window: Window): string {
  return (hasAlert(state, window, "activity") ? "#" : "") + (hasAlert(state, window, "silence") ? "~" : "");
}

function alertedWindows(state: State, session: Session): Window[] {
  return session.windows.filter((window) => alertMarks(state, window) !== "");
}

export function windowActivity(window: Window): number {
  return Math.max(window.activity, Math.floor(lastOutputIn(window) / 1000));
}

function isAttached({ tx, session }: Scope & Place): Promise<boolean> {
  return tx.workspaces.isAttached(session);
}

async function isShown(scope: Scope & Place): Promise<boolean> {
  return scope.session.current === scope.window.id && await isAttached(scope);
}

function hasMark({ tx, window }: Scope & Place): boolean {
  return window.panes.some((pane) => pane.id === tx.state.marked);
}

function windowFlags(scope: Scope & Place): string {
  const { session, window } = scope;
  return alertMarks(scope.tx.state, window) + (session.current === window.id ? "*" : "") +
    (session.lastWindows[0] === window.id ? "-" : "") +
    (hasMark(scope) ? "M" : "") + (window.zoomed ? "Z" : "");
}

function clientPlace({ call, tx }: Scope): Place {
  return activePlace(call.clientSession(tx)!);
}

/** `resize-window` changes a window, and not its client. With no desktop window, that keeps the size that the session had. */
async function clientSize(scope: Scope): Promise<Size> {
  const { session, window } = clientPlace(scope);
  const isResized = window.options["window-size"] === "manual" && !await scope.tx.workspaces.isOnScreen(session);
  return { ...window.layout, ...isResized ? session.size : {} };
}

function clientName(scope: Scope): string {
  return (scope.tx.callerPlace ?? clientPlace(scope)).pane.tty ?? "wezterm";
}

async function cellSize({ tx }: Scope, { pane }: Place, axis: "width" | "height"): Promise<number | undefined> {
  const size = (await tx.rowOf(pane))?.size;
  return size && Math.round(axis === "width" ? size.pixel_width / size.cols : size.pixel_height / size.rows);
}

function indexOf(session: Session, id: number): number | undefined {
  return session.windows.find((window) => window.id === id)?.index;
}

// WezTerm reports no bells, and has no linked windows or grouped sessions.
export const WINDOW_VARIABLES: Variables<Scope & Place> = {
  window_active: ({ session, window }) => session.current === window.id,
  window_active_clients: isShown,
  window_active_clients_list: async (scope) => await isShown(scope) ? clientName(scope) : undefined,
  window_active_sessions: ({ session, window }) => session.current === window.id,
  window_active_sessions_list: ({ session, window }) => session.current === window.id ? session.name : undefined,
  window_activity: ({ window }) => windowActivity(window),
  window_activity_flag: ({ tx, window }) => hasAlert(tx.state, window, "activity"),
  window_bell_flag: () => false,
  window_bigger: () => false,
  window_cell_height: (scope) => cellSize(scope, scope, "height"),
  window_cell_width: (scope) => cellSize(scope, scope, "width"),
  window_end_flag: ({ session, window }) => session.windows.at(-1) === window,
  window_flags: (scope) => windowFlags(scope).replace("#", "##"),
  window_height: ({ window }) => window.layout.height,
  window_id: ({ window }) => `@${window.id}`,
  window_index: ({ window }) => window.index,
  window_last_flag: ({ session, window }) => session.lastWindows[0] === window.id,
  window_layout: ({ window }) => formatLayout(window.layout),
  window_linked: () => false,
  window_linked_sessions: () => 1,
  window_linked_sessions_list: ({ session }) => session.name,
  window_marked_flag: hasMark,
  window_name: ({ call, tx, session, window }) => windowName(call, tx, session, window),
  window_panes: ({ window }) => window.panes.length,
  window_raw_flags: windowFlags,
  window_silence_flag: ({ tx, window }) => hasAlert(tx.state, window, "silence"),
  window_stack_index: ({ session, window }) => session.lastWindows.indexOf(window.id) + 1,
  window_start_flag: ({ session, window }) => session.windows[0] === window,
  window_visible_layout: ({ window: { layout, zoomed, active } }) =>
    formatLayout(zoomed ? { width: layout.width, height: layout.height, pane: active } : layout),
  window_width: ({ window }) => window.layout.width,
  window_zoomed_flag: ({ window }) => window.zoomed,
};

export const SESSION_VARIABLES: Variables<Scope & Place> = {
  active_window_index: ({ session }) => currentWindow(session).index,
  last_window_index: ({ session }) => session.windows.at(-1)!.index,
  session_active: ({ call, tx, session }) => call.clientSession(tx) === session,
  session_activity: ({ session }) => session.activity,
  session_activity_flag: ({ tx, window }) => hasAlert(tx.state, window, "activity"),
  session_alert: ({ tx, session }) =>
    [...new Set(session.windows.flatMap((window) => [...alertMarks(tx.state, window)]))].join(""),
  session_alerts: ({ tx: { state }, session }) =>
    alertedWindows(state, session).map((window) => window.index + alertMarks(state, window)).join(","),
  session_attached: isAttached,
  session_attached_list: async (scope) => await isAttached(scope) ? clientName(scope) : undefined,
  session_bell_flag: () => false,
  session_created: ({ session }) => session.created,
  session_grouped: () => false,
  session_id: ({ session }) => `$${session.id}`,
  session_last_attached: async (scope) =>
    scope.session.attached ?? (await isAttached(scope) ? scope.session.created : undefined),
  session_many_attached: () => false,
  session_marked: (scope) => scope.session.windows.some((window) => hasMark({ ...scope, window })),
  session_name: ({ session }) => session.name,
  session_path: ({ call, session }) => session.cwd ?? call.programs.directory(session.windows[0].panes[0]),
  session_silence_flag: ({ tx, window }) => hasAlert(tx.state, window, "silence"),
  session_stack: ({ session }) => [session.current, ...session.lastWindows].map((id) => indexOf(session, id)).join(","),
  session_windows: ({ session }) => session.windows.length,
};

/** The client is WezTerm, unless the scope names another. */
export const CLIENT_VARIABLES: Variables<Scope> = {
  client_activity: (scope) => clientPlace(scope).session.activity,
  client_cell_height: (scope) => cellSize(scope, clientPlace(scope), "height"),
  client_cell_width: (scope) => cellSize(scope, clientPlace(scope), "width"),
  client_control_mode: () => false,
  client_created: ({ tx }) => tx.state.started,
  client_flags: () => "attached,focused,UTF-8",
  client_height: async (scope) => (await clientSize(scope)).height,
  client_key_table: () => "root",
  client_last_session: ({ tx: { state } }) => state.sessions.find(({ id }) => id === state.client.last)?.name,
  client_name: clientName,
  client_pid: ({ call }) => call.serverPid,
  client_prefix: () => false,
  client_readonly: () => false,
  client_session: (scope) => clientPlace(scope).session.name,
  client_termname: ({ call }) => call.client.env.TERM ?? "xterm-256color",
  client_termtype: ({ call }) => `WezTerm ${call.client.env.TERM_PROGRAM_VERSION ?? ""}`.trim(),
  client_tty: clientName,
  client_uid: () => Deno.uid()!,
  client_user: userName,
  client_utf8: () => true,
  client_width: async (scope) => (await clientSize(scope)).width,
};

/** A control client has these in place of WezTerm's. */
export const CONTROL_VARIABLES: Variables<Scope & { control: ControlClient }> = {
  client_control_mode: () => true,
  client_created: ({ control }) => control.created,
  client_flags: ({ control }) => ["attached", "focused", "control-mode", ...control.flags, "UTF-8"].join(","),
  client_height: () => undefined,
  client_last_session: ({ tx, control }) => tx.state.sessions.find(({ id }) => id === control.last)?.name,
  client_name: ({ control }) => controlName(control),
  client_pid: ({ control }) => control.pid,
  client_readonly: ({ control }) => control.flags.includes("read-only"),
  client_session: ({ tx, control }) => sessionOf(tx.state, control)?.name,
  client_termtype: () => "",
  client_tty: () => "",
  client_width: ({ control }) => control.size?.width ?? 80,
};

/** An attached terminal has these in place of a control client's. */
export const TERMINAL_VARIABLES: Variables<Scope & { control: ControlClient }> = {
  client_control_mode: () => false,
  client_flags: ({ control }) => ["attached", "focused", ...control.flags, "UTF-8"].join(","),
  client_height: ({ control }) => control.size?.height,
  client_termname: ({ control }) => control.terminal?.name,
  client_tty: ({ control }) => control.terminal?.tty,
};

/** The names of a session's clients: WezTerm, if it shows the session, and then the control clients. */
async function attachedNames(scope: Scope & Place): Promise<string[]> {
  const own = await SESSION_VARIABLES.session_attached_list(scope);
  const controls = liveControls(scope.tx).filter(({ session }) => session === scope.session.id);
  return [...own === undefined ? [] : [`${own}`], ...controls.map(controlName)];
}

/** The names of the clients that show a window. */
async function viewerNames(scope: Scope & Place): Promise<string[]> {
  return scope.session.current === scope.window.id ? await attachedNames(scope) : [];
}

/** These replace a session's own while there is any control client. */
export const ATTACHED_VARIABLES: Variables<Scope & Place> = {
  session_attached: async (scope) => (await attachedNames(scope)).length,
  session_attached_list: async (scope) => (await attachedNames(scope)).join(","),
  session_many_attached: async (scope) => (await attachedNames(scope)).length > 1,
  window_active_clients: async (scope) => (await viewerNames(scope)).length,
  window_active_clients_list: async (scope) => (await viewerNames(scope)).join(","),
};
