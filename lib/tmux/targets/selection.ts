// Moving the focus, and what later commands of the same call then act on.
import { selectPane, setZoom } from "../../mux/panes.ts";
import { selectWindow } from "../../mux/sessions.ts";
import { now, type Pane, type Session, type Window } from "../../mux/state.ts";
import type { Context } from "../queue/command.ts";

type Caller = Pick<Context, "call" | "mux">;

/** Makes a window its session's current one, and its tab the visible one. */
export function showWindow({ mux }: Caller, session: Session, window: Window): void {
  selectWindow(session, window, mux.callerPlace?.window);
  mux.showing = window.id;
}

/** The same, and the rest of the call acts on it. */
export function goToWindow(caller: Caller, session: Session, window: Window): void {
  showWindow(caller, session, window);
  caller.call.current = window.active;
}

/** Changing the active pane ends a zoom, unless `keepZoom`. */
export function goToPane({ call, mux }: Caller, window: Window, pane: Pane, keepZoom: boolean): void {
  if (window.active === pane.id) return;
  selectPane(mux.state, window, pane);
  setZoom(window, window.zoomed && keepZoom);
  call.current = pane.id;
}

/** Attaches the one client, WezTerm, to a session. */
export function goToSession(caller: Caller, session: Session, window: Window): void {
  const { call, mux } = caller;
  const previous = call.clientSession(mux);
  mux.state.client = { session: session.id, last: previous === session ? mux.state.client.last : previous?.id };
  session.activity = session.attached = now();
  goToWindow(caller, session, window);
}
