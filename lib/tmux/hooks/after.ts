// Which pane an `after-*` hook acts on, and whether it is due at all.
import { activePlace, findPlace, type Place, placeOfPane } from "../../mux/model/state.ts";
import type { Context, Invocation } from "../queue/command.ts";

/** The hook's pane, if it has one of its own. Undefined if the hook is not to run. */
export type Subject = { pane?: number } | undefined;

const OPENERS = ["new-session", "new-window", "split-window"];
const SELECTORS = ["select-window", "next-window", "previous-window", "last-window"];

/** Call this before the command runs, and what it gives after. */
export async function watchSubject({ command, flags }: Invocation, context: Context): Promise<() => Subject> {
  const { tx } = context;
  await tx.list();
  if (OPENERS.includes(command.name)) {
    const first = tx.state.next.pane;
    return () => {
      const opened = findPlace(tx.state, (pane) => pane.id >= first);
      return opened && { pane: opened.pane.id };
    };
  }
  if (SELECTORS.includes(command.name)) return () => ({ pane: activePlace(context.target.session).pane.id });
  const { window, pane }: Partial<Place> = command.findsOwnPane ? await context.locate("pane") : context.target;
  if (command.name === "select-pane") {
    const before = window?.active;
    return () => window?.active === before || flags.has("l") ? undefined : { pane: window?.active };
  }
  // A command that has closed its target leaves the hook to the current pane.
  return () => ({ pane: placeOfPane(tx.state, pane?.id)?.pane.id });
}
