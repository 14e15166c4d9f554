// Moving the focus, and what later commands of the same call then act on.
import type { Size } from "../../layout/cell.ts";
import { selectPane, setZoom } from "../../mux/model/panes.ts";
import { resizeWindow, selectWindow } from "../../mux/model/sessions.ts";
import { findPlace, now, type Pane, type Session, type Window } from "../../mux/model/state.ts";
import { textAt } from "../options/lookup.ts";
import type { Context } from "../queue/command.ts";
import { noteSelection } from "./current-pane.ts";

type Caller = Pick<Context, "call" | "tx">;

/** Makes a window its session's current one, and its tab the visible one. */
export function showWindow({ call, tx }: Caller, session: Session, window: Window): void {
  selectWindow(session, window, tx.callerPlace?.window);
  noteSelection({ call, tx }, window);
  tx.show(window.id);
}

/** The same, and the rest of the call acts on it. */
export function goToWindow(caller: Caller, session: Session, window: Window): void {
  showWindow(caller, session, window);
  caller.call.frame.current = window.active;
}

/** Changing the active pane ends a zoom, unless `keepZoom`. */
export function goToPane({ call, tx }: Caller, window: Window, pane: Pane, keepZoom: boolean): void {
  if (window.active !== pane.id) {
    selectPane(tx.state, window, pane);
    setZoom(window, window.zoomed && keepZoom);
    call.frame.current = pane.id;
  }
  noteSelection({ call, tx }, window);
}

/** WezTerm counts as a client unless nobody is at it: a mux server that has no GUI, called from outside its panes. */
export async function isWezTermAClient({ tx }: Caller): Promise<boolean> {
  await tx.list();
  return tx.callerPlace !== undefined || (await tx.workspaces.onScreen()).length > 0;
}

/** The size of the window that the user is looking at. */
export async function sizeInView({ tx }: Caller): Promise<Size | undefined> {
  const row = await tx.workspaces.paneInView();
  const layout = row && findPlace(tx.state, (pane) => pane.wez === row.pane_id)?.window.layout;
  return layout && { width: layout.width, height: layout.height };
}

/** As in tmux, a session takes the size of the terminal that attaches. All the tabs of a desktop window share one size. */
async function fitToView(caller: Caller, session: Session, window: Window): Promise<void> {
  const isManual = textAt(caller.tx, { window }, "window-size") === "manual";
  const { width, height } = (isManual ? undefined : await sizeInView(caller)) ?? window.layout;
  session.size = { width, height };
  for (const each of session.windows) resizeWindow(each, { width, height });
}

/** Attaches the one client, WezTerm, to a session. If that was hidden, its window appears on the desktop. */
export async function goToSession(caller: Caller, session: Session, window: Window): Promise<void> {
  const { call, tx } = caller;
  if (!await tx.workspaces.isAttached(session)) {
    session.becoming = "attached";
    if (session.wez !== undefined) await fitToView(caller, session, window);
  }
  const previous = call.clientSession(tx);
  tx.state.client = { session: session.id, last: previous === session ? tx.state.client.last : previous?.id };
  session.activity = session.attached = now();
  goToWindow(caller, session, window);
}
