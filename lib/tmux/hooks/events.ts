// The hook that an event fires, and what it takes to notice the events that a listing doesn't show.
import { focusedPlace, shownWindow } from "../../mux/events/changes.ts";
import { hookedEvents } from "../../mux/events/listeners.ts";
import { type Event, findPlace, type Place, placeOfPane, placeOfWindow } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { expandFormat } from "../format/expand.ts";
import type { Call } from "../queue/call.ts";
import { windowName } from "../targets/names.ts";
import { isAnyMonitored } from "./alerts.ts";
import { type Firing, prepareHook } from "./hooks.ts";

/** The hooks that depend on which tab the user has in front. */
const FOCUS_HOOKS = [
  "client-session-changed",
  "pane-focus-in",
  "pane-focus-out",
  "session-window-changed",
];

/** As much of where an event happened as is still there. */
function placeOf(tx: Transaction, { at }: Event): Place | undefined {
  const { state } = tx;
  const session = state.sessions.find(({ id }) => id === at.session);
  return placeOfPane(state, at.pane) ?? placeOfWindow(state, at.window) ??
    (session ? placeOfWindow(state, shownWindow(session)) : focusedPlace(state));
}

export async function prepareEventHook(call: Call, tx: Transaction, event: Event): Promise<Firing> {
  await tx.list();
  const { session, window, pane, client } = event;
  const place = placeOf(tx, event);
  const variables: Record<string, string> = {};
  if (session) {
    variables.hook_session = `$${session.id}`;
    variables.hook_session_name = session.name;
  }
  if (window) {
    const isOpen = place?.window.id === window.id;
    variables.hook_window = `@${window.id}`;
    variables.hook_window_name = window.name || (isOpen ? await windowName(call, tx, place.session, place.window) : "");
  }
  if (pane !== undefined) variables.hook_pane = `%${pane}`;
  if (client !== undefined) variables.hook_client = client || await expandFormat({ call, tx }, "#{client_name}");
  return await prepareHook(call, tx, event.name, place ?? {}, variables);
}

/** Learns which pane has the keyboard. That takes a call to WezTerm, so it is done only while a hook or an alert needs it. */
export async function observeFocus(tx: Transaction): Promise<void> {
  const hooked = hookedEvents(tx.state);
  if (!FOCUS_HOOKS.some((name) => hooked.has(name)) && !isAnyMonitored(tx.state)) {
    for (const session of tx.state.sessions) delete session.shown;
    delete tx.state.focus;
    return tx.forgetChanges();
  }
  const isFirst = tx.state.focus === undefined;
  const [gui] = await tx.guis();
  const place = gui && findPlace(tx.state, (pane) => pane.wez === gui.focused_pane_id);
  // For a moment, a GUI still names a pane that has closed.
  if (gui && !place && !isFirst) return;
  tx.state.focus = { pane: place?.window.active };
  if (place && shownWindow(place.session) !== place.window.id) {
    place.session.shown = { window: place.window.id, over: place.session.current };
  }
  if (isFirst) tx.forgetChanges();
  else tx.noticeUserChanges();
}
