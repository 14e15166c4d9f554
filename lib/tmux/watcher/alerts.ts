// monitor-activity and monitor-silence. A window that the user isn't looking at gets a flag, and alerts only once.
import { focusedPlace, shownWindow } from "../../mux/events/changes.ts";
import type { Place, State } from "../../mux/model/state.ts";
import { lastOutputIn } from "../../mux/output/activity.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { textAt } from "../options/lookup.ts";

type Kind = "activity" | "silence";

export function isAnyMonitored({ options, sessions }: State): boolean {
  const windows = sessions.flatMap((session) => session.windows);
  return windows.some((window) => window.monitor) ||
    [options.window, ...windows.map((window) => window.options)].some((each) =>
      each["monitor-activity"] === "on" || Number(each["monitor-silence"]) > 0
    );
}

function alert(tx: Transaction, { session, window }: Omit<Place, "pane">, kind: Kind, isInView: boolean): void {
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
