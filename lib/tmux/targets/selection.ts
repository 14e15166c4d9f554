// Moving the focus, and what later commands of the same call then act on.
import type { Size } from "../../layout/cell.ts";
import { selectPane, setZoom } from "../../mux/model/panes.ts";
import { resizeWindow, selectWindow } from "../../mux/model/sessions.ts";
import {
  addressOf,
  findPlace,
  now,
  type Pane,
  type PaneAddress,
  type Place,
  placeOfWindow,
  type Session,
  type Window,
} from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { textAt } from "../options/lookup.ts";
import type { Asker } from "../queue/command.ts";

/** Makes a window its session's current one, and its tab the visible one. */
export function showWindow({ call, tx }: Asker, session: Session, window: Window): void {
  selectWindow(session, window, tx.callerPlace?.window);
  noteSelection({ call, tx }, window);
  tx.show(window.id);
}

/** The same, and the rest of the call acts on it. */
export function goToWindow(asker: Asker, session: Session, window: Window): void {
  showWindow(asker, session, window);
  asker.call.frame.current = window.active;
}

/** Changing the active pane ends a zoom, unless `keepZoom`. */
export function goToPane({ call, tx }: Asker, window: Window, pane: Pane, keepZoom: boolean): void {
  if (window.active !== pane.id) {
    selectPane(tx.state, window, pane);
    setZoom(window, window.zoomed && keepZoom);
    call.frame.current = pane.id;
  }
  noteSelection({ call, tx }, window);
}

/** WezTerm counts as a client unless nobody is at it: a mux server that has no GUI, called from outside its panes. */
export async function isWezTermAClient({ tx }: Asker): Promise<boolean> {
  await tx.list();
  return tx.callerPlace !== undefined || (await tx.workspaces.onScreen()).length > 0;
}

/** The size of the window that the user is looking at. */
export async function sizeInView({ tx }: Asker): Promise<Size | undefined> {
  const row = await tx.workspaces.paneInView();
  const layout = row && findPlace(tx.state, (pane) => pane.wez === row.pane_id)?.window.layout;
  return layout && { width: layout.width, height: layout.height };
}

/** As in tmux, a session takes the size of the terminal that attaches. All the tabs of a desktop window share one size. */
async function fitToView(asker: Asker, session: Session, window: Window): Promise<void> {
  const isManual = textAt(asker.tx, { window }, "window-size") === "manual";
  const { width, height } = (isManual ? undefined : await sizeInView(asker)) ?? window.layout;
  session.size = { width, height };
  for (const each of session.windows) resizeWindow(each, { width, height });
}

/** Attaches the one client, WezTerm, to a session. If that was hidden, its window appears on the desktop. */
export async function goToSession(asker: Asker, session: Session, window: Window): Promise<void> {
  const { call, tx } = asker;
  if (!await tx.workspaces.isAttached(session)) {
    session.becoming = "attached";
    if (session.wez !== undefined) await fitToView(asker, session, window);
  }
  const previous = call.clientSession(tx);
  tx.state.client = { session: session.id, last: previous === session ? tx.state.client.last : previous?.id };
  session.activity = session.attached = now();
  goToWindow(asker, session, window);
}

/** A GUI names the pane that has the keyboard only once it has drawn it. It has done so after this many seconds. */
const GUI_DELAY = 2;

/** The active pane of the window that the caller's commands act on. */
function followedPlace({ call, tx }: Asker): Place | undefined {
  const window = call.ownPlace(tx)?.window;
  return window && placeOfWindow(tx.state, window.follows ?? window.id);
}

/** Records that the caller has selected a window, or its active pane. */
function noteSelection({ call, tx }: Asker, window: Window): void {
  const own = call.ownPlace(tx);
  window.selectedBy = own && { pane: own.pane.id, uptime: Deno.osUptime() };
}

/** For a command that may move the focus in passing, as a kill or a swap does. Call what it gives once that has run. */
export function watchSelection(asker: Asker): () => void {
  const before = followedPlace(asker)?.pane.id;
  return () => {
    const after = followedPlace(asker);
    if (after && after.pane.id !== before) noteSelection(asker, after.window);
  };
}

/** WezTerm doesn't list which tab is showing, so only a GUI can say that the user has gone to another. */
async function hasUserLeft({ tx }: Asker, { tab, selectedBy }: Window): Promise<boolean> {
  if (Deno.osUptime() - selectedBy!.uptime < GUI_DELAY) return false;
  const shown = await tx.workspaces.focusedTabs();
  return shown.length > 0 && !shown.includes(tab!);
}

/**
 * What `display-message` answers for when it has no `-t`. tmux answers for the active pane, which vimux counts on after a
 * split. Agents ask the same question to find their own pane, while the user is anywhere. So this is the pane that the
 * caller last made active, or its own if anyone else has moved the focus since.
 */
export async function callersPane(asker: Asker): Promise<Place | undefined> {
  const own = asker.call.ownPlace(asker.tx);
  const followed = followedPlace(asker);
  if (!own || !followed || asker.call.isLead || followed.window.selectedBy?.pane !== own.pane.id) return own;
  return followed.window !== own.window && await hasUserLeft(asker, followed.window) ? own : followed;
}

function takesInput(pane: Pane): boolean {
  return !pane.dead && !pane.inputOff;
}

/** The panes that get what is typed into one: itself, and those that are synchronized with it. */
export function receiversOf(tx: Transaction, { window, pane }: Omit<Place, "session">): PaneAddress[] {
  const isSynchronized = (each: Pane): boolean => textAt(tx, { window, pane: each }, "synchronize-panes") === "on";
  const panes = isSynchronized(pane) && !window.zoomed ? window.panes.filter(isSynchronized) : [pane];
  return takesInput(pane) ? panes.filter(takesInput).map(addressOf) : [];
}
