// Brings into the model what a listing doesn't show: the focus, alerts, and the titles that programs set. Each costs
// something, so it is looked for only while a hook or an option needs it.
import { shownWindow } from "../../mux/events/changes.ts";
import { hookedEvents } from "../../mux/events/listeners.ts";
import { allPlaces, findPlace } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { dropDeadControls } from "../control/clients.ts";
import { expandFormat } from "../format/expand.ts";
import type { Call } from "../queue/call.ts";
import { checkAlerts, isAnyMonitored } from "./alerts.ts";

/** The hooks that depend on which tab the user has in front. */
const FOCUS_HOOKS = ["client-session-changed", "pane-focus-in", "pane-focus-out", "session-window-changed"];

export async function observeFocus(tx: Transaction): Promise<void> {
  const { state } = tx;
  const hooked = hookedEvents(state);
  if (!FOCUS_HOOKS.some((name) => hooked.has(name)) && !isAnyMonitored(state)) {
    return tx.change("nobody", () => {
      for (const session of state.sessions) delete session.shown;
      delete state.focus;
    });
  }
  const isFirst = state.focus === undefined;
  const [gui] = await tx.guis();
  const place = gui && findPlace(state, (pane) => pane.wez === gui.focused_pane_id);
  // For a moment, a GUI still names a pane that has closed.
  if (gui && !place && !isFirst) return;
  tx.change(isFirst ? "nobody" : "user", () => {
    state.focus = { pane: place?.window.active };
    if (place && shownWindow(place.session) !== place.window.id) {
      place.session.shown = { window: place.window.id, over: place.session.current };
    }
  });
}

/** WezTerm's own title, a program's name, can pass for one that a program has set, so a title has to last two looks. */
async function observeTitles(call: Call, tx: Transaction): Promise<void> {
  const isHooked = hookedEvents(tx.state).has("pane-title-changed");
  for (const place of allPlaces(tx.state)) {
    const { pane } = place;
    if (!isHooked) {
      delete pane.watchedTitle;
      continue;
    }
    const title = await expandFormat({ call, tx, ...place }, "#{pane_title}");
    const watched = pane.watchedTitle ??= { seen: title, steady: title, changes: 0 };
    const hasLasted = title === watched.seen;
    // A title that `select-pane -T` has set was an event then.
    const isProgramsOwn = !pane.dead && title !== pane.title?.text && title !== Deno.hostname();
    if (hasLasted && title !== watched.steady && isProgramsOwn) watched.changes++;
    if (hasLasted) watched.steady = title;
    watched.seen = title;
  }
}

/** Call it with a model that has just been listed. */
export async function observe(call: Call, tx: Transaction): Promise<void> {
  dropDeadControls(tx);
  await observeFocus(tx);
  checkAlerts(tx);
  await observeTitles(call, tx);
}
