// The target of a command that concerns one pane, and not where that pane is.
import { type Place, placeOfPane } from "../../mux/model/state.ts";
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
