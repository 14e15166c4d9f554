import { moveDivider, resizeTo } from "../../layout/resize.ts";
import { selectPane, setZoom } from "../../mux/model/panes.ts";
import { type Command, command } from "../queue/command.ts";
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
