import type { Transaction } from "../../mux/transaction.ts";
import { activePlace, type Buffer, type ControlClient, type Place } from "../../mux/model/state.ts";
import type { Call } from "../queue/call.ts";

/** What a format is about. */
export interface Scope extends Partial<Place> {
  call: Call;
  tx: Transaction;
  buffer?: Buffer;
  /** The client that it is about, where null is WezTerm. By default it is `Call.ownClient`. */
  control?: ControlClient | null;
  /** Variables that only this command has, such as `line`. */
  extra?: Record<string, string>;
  /** The most particular thing that was given. */
  subject?: "session" | "window" | "pane";
}

/** A session stands for its current window, and a window for its active pane. */
export function complete(scope: Scope): Scope {
  const { session, window, pane } = scope;
  const subject = pane ? "pane" : window ? "window" : session && "session";
  return { ...scope, ...session && !pane ? activePlace(session, window) : {}, subject };
}
