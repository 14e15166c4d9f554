// The lines that tell a control client of events, and of changes to the formats that it has subscribed to.
import {
  activePlace,
  type ControlClient,
  controlName,
  type Event,
  type Place,
  placeOfWindow,
  placesIn,
  type Session,
} from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { expandFormat } from "../format/expand.ts";
import type { Call } from "../queue/call.ts";
import { sessionOf } from "./clients.ts";

const LAYOUT = "%layout-change #{window_id} #{window_layout} #{window_visible_layout} #{window_raw_flags}";

/** Undefined for an event that tmux doesn't report. */
export async function notificationOf(
  call: Call,
  tx: Transaction,
  control: ControlClient,
  { name, at, session, window, buffer, client }: Event,
): Promise<string | undefined> {
  const place = placeOfWindow(tx.state, window?.id);
  const isOwn = place?.session.id === control.session;
  const aboutWindow = (what: string): string => `%${isOwn ? "" : "unlinked-"}window-${what} @${window!.id}`;
  const clientName = async (): Promise<string> =>
    client || await expandFormat({ call, tx, control: null }, "#{client_name}");
  switch (name) {
    case "window-layout-changed":
      return isOwn ? await expandFormat({ call, tx, ...place }, LAYOUT) : undefined;
    case "window-pane-changed":
      return place && `%window-pane-changed @${place.window.id} %${place.pane.id}`;
    case "window-linked":
      return aboutWindow("add");
    case "window-unlinked":
      return sessionOf(tx.state, control) && aboutWindow("close");
    case "window-renamed":
      return `${aboutWindow("renamed")} ${window!.name}`;
    case "session-renamed":
      return `%session-renamed $${session!.id} ${session!.name}`;
    case "session-created":
    case "session-closed":
      return "%sessions-changed";
    case "session-window-changed":
      return `%session-window-changed $${at.session} @${at.window}`;
    case "client-session-changed": {
      const entered = tx.state.sessions.find(({ id }) => id === at.session);
      const start = client === controlName(control)
        ? "%session-changed"
        : `%client-session-changed ${await clientName()}`;
      return entered && `${start} $${entered.id} ${entered.name}`;
    }
    case "client-detached":
      return `%client-detached ${await clientName()}`;
    case "paste-buffer-changed":
    case "paste-buffer-deleted":
      return `%${name} ${buffer}`;
  }
}

/** What a subscription's `what` stands for, each with the words that name it in a notification. */
function subjectsOf(session: Session, what: string): { place: Place; words: string }[] {
  const isMeant = (id: string): boolean => what === id || what === `${id[0]}*`;
  if (!/^[%@](\*$|\d)/.test(what)) return [{ place: activePlace(session), words: "- - -" }];
  return session.windows.flatMap((window) => {
    const words = `@${window.id} ${window.index}`;
    if (isMeant(`@${window.id}`)) return [{ place: activePlace(session, window), words: `${words} -` }];
    return placesIn(session, window).filter(({ pane }) => isMeant(`%${pane.id}`))
      .map((place) => ({ place, words: `${words} %${place.pane.id}` }));
  });
}

/** A line for the present value of every subscription. Only those that weren't there the last time are news. */
export async function subscriptionLines(
  call: Call,
  tx: Transaction,
  { subscriptions }: ControlClient,
  session: Session,
): Promise<string[]> {
  const lines: string[] = [];
  for (const { name, what, format } of subscriptions) {
    for (const { place, words } of subjectsOf(session, what)) {
      const value = await expandFormat({ call, tx, ...place }, format).catch(() => "");
      lines.push(`%subscription-changed ${name} $${session.id} ${words} : ${value}`);
    }
  }
  return lines;
}
