import type { Size } from "../../layout/cell.ts";
import { resizeWindow as resize } from "../../mux/model/sessions.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";
import { INT_MAX, readNumber, required } from "../syntax/numbers.ts";
import { MAX_SIDE } from "./new-session.ts";

function sizeAsked({ flags, args, target: { window } }: Context): Size {
  const step = required("adjustment", readNumber(args[0] ?? "1", 1, INT_MAX));
  let { width, height } = window.layout;
  if (flags.has("x")) width = required("width", readNumber(flags.get("x")!, 1, MAX_SIDE));
  if (flags.has("y")) height = required("height", readNumber(flags.get("y")!, 1, MAX_SIDE));
  // As in tmux, a step that is larger than the window is not taken.
  if (flags.has("L")) width -= step <= width ? step : 0;
  else if (flags.has("R")) width += step;
  else if (flags.has("U")) height -= step <= height ? step : 0;
  else if (flags.has("D")) height += step;
  return { width: Math.min(width, MAX_SIDE), height: Math.min(height, MAX_SIDE) };
}

export const resizeWindow: Command = command({
  name: "resize-window",
  alias: "resizew",
  usage: "[-aADLRU] [-x width] [-y height] [-t target-window] [adjustment]",
  flags: "aADLRt:Ux:y:",
  args: [0, 1],
  target: "window",
  note: "Fails for a tab that is in a desktop window, which sets its size. A window shrinks only as far as its panes " +
    "allow.",
  async run(context) {
    const { tx, flags, target: { session, window } } = context;
    const { width, height } = window.layout;
    const asked = sizeAsked(context);
    const fitsClient = flags.has("a") || flags.has("A");
    if (!await tx.workspaces.isOnScreen(session)) {
      // The size that the session has had so far is what its new windows get, and what `-a` and `-A` go back to.
      session.size = { width: session.size?.width ?? width, height: session.size?.height ?? height };
      resize(window, fitsClient ? session.size as Size : asked);
    } else if (!fitsClient && (asked.width !== width || asked.height !== height)) {
      // A larger tab would have panes beyond the window's edge, and WezTerm can't scroll to them.
      throw new Unsupported("resize-window of a session that is on screen", "its desktop window sets its size");
    }
    window.options["window-size"] = "manual";
  },
});
