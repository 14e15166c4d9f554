// Brings into the model what a listing doesn't show: the focus, alerts, and the titles that programs set. Each costs
// something, so it is looked for only while a hook or an option needs it.
import { focusedPlace, shownWindow } from "../../mux/events/changes.ts";
import { hookedEvents } from "../../mux/events/listeners.ts";
import { allPlaces, findPlace, type Place, type State } from "../../mux/model/state.ts";
import { lastOutputIn } from "../../mux/output/activity.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { dropDeadControls } from "../control/clients.ts";
import { expandFormat } from "../format/expand.ts";
import { textAt } from "../options/lookup.ts";
import type { Call } from "../queue/call.ts";

/** The hooks that depend on which tab the user has in front. */
const FOCUS_HOOKS = ["client-session-changed", "pane-focus-in", "pane-focus-out", "session-window-changed"];

type Alert = "activity" | "silence";

export function isAnyMonitored({ options, sessions }: State): boolean {
  const windows = sessions.flatMap((session) => session.windows);
  return windows.some((window) => window.monitor) ||
    [options.window, ...windows.map((window) => window.options)].some((each) =>
      each["monitor-activity"] === "on" || Number(each["monitor-silence"]) > 0
    );
}

/** monitor-activity and monitor-silence. A window that the user isn't looking at gets a flag, and alerts only once. */
function alert(tx: Transaction, { session, window }: Omit<Place, "pane">, kind: Alert, isInView: boolean): void {
  if (window.monitor![kind]) return;
  if (!isInView) window.monitor![kind] = true;
  const action = textAt(tx, { session }, `${kind}-action`);
  const isCurrent = shownWindow(session) === window.id;
  if (action !== "any" && action !== (isCurrent ? "current" : "other")) return;
  const alerts = window.monitor!.alerts ??= {};
  alerts[kind] = (alerts[kind] ?? 0) + 1;
}

function checkWindow(tx: Transaction, place: Omit<Place, "pane">, isInView: boolean): void {
  const { window } = place;
  const wantsActivity = textAt(tx, place, "monitor-activity") === "on";
  const silence = 1000 * Number(textAt(tx, place, "monitor-silence"));
  if (!wantsActivity && silence === 0) {
    delete window.monitor;
    return;
  }
  const output = lastOutputIn(window);
  const monitor = window.monitor ??= { seen: output, quietSince: Date.now() };
  if (isInView) monitor.activity = monitor.silence = undefined;
  // The time may have been set back.
  monitor.quietSince = Math.min(monitor.quietSince, Date.now());
  if (output > monitor.seen || (monitor.seen > Date.now() && output !== monitor.seen)) {
    monitor.seen = monitor.quietSince = output;
    if (wantsActivity) alert(tx, place, "activity", isInView);
  } else if (silence > 0 && !monitor.silence && Date.now() - monitor.quietSince >= silence) {
    monitor.quietSince = Date.now();
    alert(tx, place, "silence", isInView);
  }
}

/** Raises the alerts that are due. A window is monitored from the first time that this sees its option. */
export function checkAlerts(tx: Transaction): void {
  if (!isAnyMonitored(tx.state)) return;
  const inView = focusedPlace(tx.state)?.window;
  for (const session of tx.state.sessions) {
    for (const window of session.windows) checkWindow(tx, { session, window }, window === inView);
  }
}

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
