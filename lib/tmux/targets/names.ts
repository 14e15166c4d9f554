import type { Transaction } from "../../mux/transaction.ts";
import { programName } from "../../mux/programs.ts";
import { activePlace, type Session, type Window } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import type { Call } from "../queue/call.ts";
import { visible } from "../syntax/escape.ts";
import { expandFormat } from "../format/expand.ts";
import { textAt } from "../options/lookup.ts";

/** Windows whose name is being worked out. A format for the name may ask for the name. */
const naming = new WeakSet<Window>();

/** An automatic name is worked out when asked for, so that nothing has to watch the panes for it. */
export async function windowName(call: Call, tx: Transaction, session: Session, window: Window): Promise<string> {
  const place = activePlace(session, window);
  if (naming.has(window) || textAt(tx, place, "automatic-rename") === "off") {
    if (window.name || window.options["automatic-rename"]) return window.name;
    return programName(await call.programs.command(place.pane));
  }
  naming.add(window);
  try {
    return visible(await expandFormat({ call, tx, ...place }, textAt(tx, place, "automatic-rename-format")));
  } finally {
    naming.delete(window);
  }
}

/** The windows of a session that have a name. */
export async function windowsNamed(
  call: Call,
  tx: Transaction,
  session: Session,
  test: (name: string) => boolean,
): Promise<Window[]> {
  const found: Window[] = [];
  for (const window of session.windows) if (test(await windowName(call, tx, session, window))) found.push(window);
  return found;
}

/** Colons and dots would be read as parts of a target. */
export function sessionName(text: string): string {
  if (text === "") throw new Failure("invalid session: ");
  return visible(text.replace(/[:.]/g, "_"));
}
