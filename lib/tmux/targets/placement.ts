// Where a new or moved pane or window goes, from the flags that several commands share.
import type { Placement } from "../../layout/split.ts";
import { attachWindow, detachWindow, freeIndex, makeRoomAt, swapWindows, windowAt } from "../../mux/model/sessions.ts";
import { rectangleOf } from "../../mux/model/panes.ts";
import { type Place, placesIn, type Session } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import type { Context } from "../queue/command.ts";
import { INT_MAX, readNumber, readSize, required } from "../syntax/numbers.ts";
import { showWindow } from "./selection.ts";
import { displace, requireSweepable } from "./sweep.ts";
import type { Found } from "./targets.ts";

/** From `-h`, `-b`, `-f`, and `-l` or `-p`. */
export async function placementOf({ flags, expand, target: { window, pane } }: Context): Promise<Placement> {
  const axis = flags.has("h") ? "width" : "height";
  const whole = (flags.has("f") ? window.layout : rectangleOf(window, pane))[axis];
  let size: number | undefined;
  if (flags.has("l")) size = required("size", readSize(await expand(flags.get("l")!), 0, INT_MAX, whole));
  else if (flags.has("p")) {
    size = Math.floor(whole * required("size", readNumber(await expand(flags.get("p")!), 0, 100)) / 100);
  }
  return { axis, size, before: flags.has("b"), full: flags.has("f") };
}

/** The index that the target names, or a free one; or with `-a` or `-b`, one freed beside the target. */
export function indexFor({ tx, flags }: Pick<Context, "tx" | "flags">, target: Place & Found): number {
  const { session, index } = target;
  if (!flags.has("a") && !flags.has("b")) return index ?? freeIndex(tx.state, session);
  return makeRoomAt(tx.state, session, target.window.index + Number(!flags.has("b")));
}

/** Moves a window to an index of a session, and selects it there unless `-d`. `replace` closes a window in the way. */
export function moveWindowTo(
  context: Context<unknown>,
  source: Place,
  session: Session,
  index: number,
  replace: boolean,
): void {
  const { tx, flags } = context;
  const { window } = source;
  const followed = source.session.current === window.id ? undefined : window.follows ?? window.id;
  const old = windowAt(session, index);
  if (old === window) throw new Failure(`same index: ${index}`);
  if (old && !replace) throw new Failure(`index in use: ${index}`);
  if (old) requireSweepable(placesIn(session, old));
  // tmux links the window at its new index and then unlinks the old one, which decides what is current afterwards.
  // A copy under an id that no window has holds the old index meanwhile.
  const stale = { ...window, id: tx.state.next.window };
  swapWindows(source.session, window, source.session, stale);
  attachWindow(session, window, index);
  window.follows = undefined;
  if (!flags.has("d") || old?.id === session.current) showWindow(context, session, window);
  if (old) displace(tx, session, old);
  detachWindow(tx.state, source.session, stale);
  if (session === source.session && flags.has("d")) window.follows = followed ?? session.current;
}
