// The hook that an event fires.
import { focusedPlace, shownWindow } from "../../mux/events/changes.ts";
import { type Event, type Place, placeOfPane, placeOfWindow } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { expandFormat } from "../format/expand.ts";
import type { Call } from "../queue/call.ts";
import { windowName } from "../targets/names.ts";
import { type Firing, prepareHook } from "./hooks.ts";

/** These come once their subject has gone. As in tmux, their hooks act on what is nearest. */
const ENDINGS = ["pane-exited", "window-unlinked", "session-closed", "client-detached"];

/** Where an event happened. A hook runs a moment later, and if that place has closed meanwhile, it has no pane. */
function placeOf({ state }: Transaction, { name, at }: Event): Partial<Place> {
  const session = state.sessions.find(({ id }) => id === at.session);
  const inSession = session && placeOfWindow(state, shownWindow(session));
  const inWindow = placeOfWindow(state, at.window);
  const pane = placeOfPane(state, at.pane);
  if (pane || ENDINGS.includes(name)) return pane ?? inWindow ?? inSession ?? focusedPlace(state) ?? {};
  if (at.pane !== undefined) return { session: inWindow?.session ?? session, window: inWindow?.window };
  if (at.window !== undefined) return inWindow ?? { session };
  return (at.session === undefined ? focusedPlace(state) : inSession) ?? {};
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
    const isOpen = place.window?.id === window.id;
    variables.hook_window = `@${window.id}`;
    variables.hook_window_name = window.name ||
      (isOpen ? await windowName(call, tx, place.session!, place.window!) : "");
  }
  if (pane !== undefined) variables.hook_pane = `%${pane}`;
  if (client !== undefined) variables.hook_client = client || await expandFormat({ call, tx }, "#{client_name}");
  return await prepareHook(call, tx, event.name, place, variables);
}
