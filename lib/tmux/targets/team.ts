// The calls of a Claude Code that the launcher started. It asks for a split, main-vertical and 30%, however small the window.
// Where teammates go is the user's choice, so those calls are taken to mean "add a teammate" and "apply the team's layout".
import type { Pane, Place } from "../../mux/model/state.ts";
import { settingsOf } from "../../mux/model/teams.ts";
import type { Asker, Context } from "../queue/command.ts";

/** The lead's pane, if the caller is a lead. */
function leadOf({ call, tx }: Asker): Place | undefined {
  return call.isLead ? tx.callerPlace : undefined;
}

/** The same, if the target is in one of its team's tabs, and the user has left the team's layout to us. */
export function arrangingLead(context: Context): Place | undefined {
  const lead = leadOf(context);
  if (!lead || settingsOf(lead.pane).layout === "tmux") return undefined;
  const { window } = context.target;
  return window === lead.window || window.team?.lead === lead.pane.id ? lead : undefined;
}

/** The style that a lead gives a teammate colours all its prose, which can't be read in a light colour scheme. */
export function noteStyle(asker: Asker, pane: Pane, style: string | undefined): void {
  const lead = leadOf(asker);
  pane.unpainted = lead && !settingsOf(lead.pane).colourText ? style : undefined;
}
