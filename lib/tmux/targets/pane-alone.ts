// The target of a command that concerns one pane, and not where that pane is.
import { addressOf, type Pane, type PaneAddress, type Place, placeOfPane } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { textAt } from "../options/lookup.ts";
import type { Context } from "../queue/command.ts";
import { findTarget } from "./targets.ts";

/** The pane that `-t` names by its id, if it is known to be open without asking WezTerm. */
export function paneById({ tx, flags }: Context<unknown>): Place | undefined {
  const id = flags.get("t")?.match(/^%(\d+)$/)?.[1];
  const place = id === undefined ? undefined : placeOfPane(tx.state, Number(id));
  return place && tx.isKnownOpen(place.pane) ? place : undefined;
}

/** Expand the command's formats first: one may list WezTerm, after which a place that was found earlier can be stale. */
export async function findPaneAlone(context: Context<unknown>): Promise<Place> {
  return paneById(context) ?? await findTarget(context.call, context.tx, context.flags.get("t"), "pane");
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
