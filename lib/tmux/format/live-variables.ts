// The format variables that follow a pane's output.
import { focusedPlace } from "../../mux/events/changes.ts";
import type { Place, Session, State, Window } from "../../mux/model/state.ts";
import { lastOutputIn } from "../../mux/output/activity.ts";
import { openPipeOf } from "../../mux/output/pipes.ts";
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

export const LIVE_VARIABLES: Variables<Scope & Place> = {
  pane_pipe: ({ tx, pane }) => openPipeOf(tx.state, pane) !== undefined,
  session_activity_flag: ({ tx, window }) => hasAlert(tx.state, window, "activity"),
  session_alert: ({ tx, session }) =>
    [...new Set(session.windows.flatMap((window) => [...alertMarks(tx.state, window)]))].join(""),
  session_alerts: ({ tx: { state }, session }) =>
    alertedWindows(state, session).map((window) => window.index + alertMarks(state, window)).join(","),
  session_silence_flag: ({ tx, window }) => hasAlert(tx.state, window, "silence"),
  window_activity: ({ window }) => windowActivity(window),
  window_activity_flag: ({ tx, window }) => hasAlert(tx.state, window, "activity"),
  window_silence_flag: ({ tx, window }) => hasAlert(tx.state, window, "silence"),
};
