// Moving the focus, and what later commands of the same call then act on.
import { selectPane, setZoom } from "../../mux/model/panes.ts";
import { selectWindow } from "../../mux/model/sessions.ts";
import { now, type Pane, type Session, type Window } from "../../mux/model/state.ts";
import type { Context } from "../queue/command.ts";

type Caller = Pick<Context, "call" | "tx">;

/** Makes a window its session's current one, and its tab the visible one. */
export function showWindow({ tx }: Caller, session: Session, window: Window): void {
  selectWindow(session, window, tx.callerPlace?.window);
  tx.show(window.id);
}

/** The same, and the rest of the call acts on it. */
export function goToWindow(caller: Caller, session: Session, window: Window): void {
  showWindow(caller, session, window);
  caller.call.frame.current = window.active;
}

/** Changing the active pane ends a zoom, unless `keepZoom`. */
export function goToPane({ call, tx }: Caller, window: Window, pane: Pane, keepZoom: boolean): void {
  if (window.active === pane.id) return;
  selectPane(tx.state, window, pane);
  setZoom(window, window.zoomed && keepZoom);
  call.frame.current = pane.id;
}

/** Attaches the one client, WezTerm, to a session. */
export function goToSession(caller: Caller, session: Session, window: Window): void {
  const { call, tx } = caller;
  const previous = call.clientSession(tx);
  tx.state.client = { session: session.id, last: previous === session ? tx.state.client.last : previous?.id };
  session.activity = session.attached = now();
  goToWindow(caller, session, window);
}
