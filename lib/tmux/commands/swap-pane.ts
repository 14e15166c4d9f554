import { mapPanes } from "../../layout/cell.ts";
import { selectPane, setZoom, swapPanes } from "../../mux/model/panes.ts";
import { type Command, command } from "../queue/command.ts";

export const swapPane: Command = command({
  name: "swap-pane",
  alias: "swapp",
  usage: "[-dDUZ] [-s src-pane] [-t dst-pane]",
  flags: "dDs:t:UZ",
  source: "pane",
  prefersMarked: true,
  target: "pane",
  run({ tx: { state }, flags, source: given, target }) {
    const { panes } = target.window;
    const step = flags.has("D") ? 1 : flags.has("U") ? -1 : 0;
    const source = step ? { ...target, pane: panes.at((panes.indexOf(target.pane) + step) % panes.length)! } : given;
    for (const { window } of [source, target]) setZoom(window, window.zoomed && flags.has("Z"));
    if (source.pane === target.pane) return;

    swapPanes(source, target);
    const isWithin = source.window === target.window;
    if (!flags.has("d") || source.window.active === source.pane.id) selectPane(state, source.window, target.pane);
    if (flags.has("d") ? target.window.active === target.pane.id : !isWithin) {
      selectPane(state, target.window, source.pane);
    }
    if (isWithin) return;
    for (const { window, pane } of [source, target]) window.lastPanes = window.lastPanes.filter((id) => id !== pane.id);
  },
});

export const rotateWindow: Command = command({
  name: "rotate-window",
  alias: "rotatew",
  usage: "[-DUZ] [-t target-window]",
  flags: "Dt:UZ",
  target: "window",
  run({ call, tx, flags, target: { window } }) {
    const ids = window.panes.map((pane) => pane.id);
    const panes = window.panes.map((_, i) => window.panes.at((i + (flags.has("D") ? -1 : 1)) % ids.length)!);
    window.panes = panes;
    window.layout = mapPanes(window.layout, (id) => panes[ids.indexOf(id)].id);
    // The focus stays in its cell.
    selectPane(tx.state, window, panes[ids.indexOf(window.active)]);
    setZoom(window, window.zoomed && flags.has("Z"));
    call.frame.current = window.active;
  },
});
