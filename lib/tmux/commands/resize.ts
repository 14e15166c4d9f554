import type { Size } from "../../layout/cell.ts";
import { moveDivider, resizeTo } from "../../layout/resize.ts";
import { selectPane, setZoom } from "../../mux/model/panes.ts";
import { MAX_SIDE, resizeWindow as resize } from "../../mux/model/sessions.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";
import { INT_MAX, readNumber, readSize, required } from "../syntax/numbers.ts";
import { arrangingLead } from "../targets/team.ts";

export const resizePane: Command = command({
  name: "resize-pane",
  alias: "resizep",
  usage: "[-DLMRTUZ] [-x width] [-y height] [-t target-pane] [adjustment]",
  flags: "DLMRTt:Ux:y:Z",
  args: [0, 1],
  target: "pane",
  note: "`-T` is unsupported.",
  run(context) {
    const { tx, flags, args, target: { window, pane } } = context;
    if (window.team && arrangingLead(context)) return;
    const { layout } = window;
    if (flags.has("T")) throw new Unsupported("resize-pane -T", "rows can't be moved out of the scrollback");
    // With no mouse event, tmux does nothing too.
    if (flags.has("M")) return;
    if (flags.has("Z")) {
      if (!window.zoomed) selectPane(tx.state, window, pane);
      return setZoom(window, !window.zoomed);
    }
    window.zoomed = false;
    const cells = required("adjustment", readNumber(args[0] ?? "1", 1, INT_MAX));
    for (const [flag, axis] of [["x", "width"], ["y", "height"]] as const) {
      if (flags.has(flag)) {
        resizeTo(layout, pane.id, axis, required(axis, readSize(flags.get(flag)!, 0, INT_MAX, layout[axis])));
      }
    }
    const way = [..."LRUD"].find((flag) => flags.has(flag));
    if (way) moveDivider(layout, pane.id, "LR".includes(way) ? "width" : "height", "LU".includes(way) ? -cells : cells);
  },
});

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
