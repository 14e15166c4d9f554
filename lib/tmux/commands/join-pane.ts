import { mapPanes } from "../../layout/cell.ts";
import { splitPane } from "../../layout/split.ts";
import { detachPane, selectPane } from "../../mux/model/panes.ts";
import { attachWindow, createWindow, nameWindow, windowAt } from "../../mux/model/sessions.ts";
import { Failure } from "../../os/failure.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { visible } from "../syntax/escape.ts";
import { indexFor, moveWindowTo, placementOf } from "../targets/placement.ts";
import { goToWindow } from "../targets/selection.ts";

/** Holds the new cell while the pane still has its old one, which may be in the same layout. */
const PLACEHOLDER = -1;

async function join(context: Context): Promise<void> {
  const { tx, flags, source, target: { session, window, pane: beside } } = context;
  const { pane } = source;
  window.zoomed = source.window.zoomed = false;
  if (pane === beside) throw new Failure("source and target panes must be different");
  const placement = await placementOf(context);
  const layout = splitPane(window.layout, beside.id, PLACEHOLDER, placement);
  if (!layout) throw new Failure("create pane failed: pane too small");

  window.layout = layout;
  if (!flags.has("d")) goToWindow(context, session, window);
  detachPane(tx.state, source);
  window.layout = mapPanes(window.layout, (id) => id === PLACEHOLDER ? pane.id : id);
  window.panes.splice(window.panes.indexOf(beside) + Number(!placement.before), 0, pane);
  if (flags.has("d")) return;
  selectPane(tx.state, window, pane);
  context.call.frame.current = pane.id;
}

const JOIN = {
  usage: "[-bdfhv] [-l size] [-s src-pane] [-t dst-pane]",
  flags: "bdfhvp:l:s:t:",
  source: "pane",
  prefersMarked: true,
  target: "pane",
  note: "`-p` gives a percentage, where tmux 3.6a rejects it.",
  run: join,
} as const;

export const joinPane: Command = command({ ...JOIN, name: "join-pane", alias: "joinp" });
export const movePane: Command = command({ ...JOIN, name: "move-pane", alias: "movep" });

export const breakPane: Command = command({
  name: "break-pane",
  alias: "breakp",
  usage: "[-abdP] [-F format] [-n window-name] [-s src-pane] [-t dst-window]",
  flags: "abdPF:n:s:t:",
  source: "pane",
  target: "index",
  async run(context) {
    const { call, tx, flags, source, target, expand } = context;
    const { session } = target;
    const { pane } = source;
    const index = indexFor(context, target);
    let { window } = source;
    window.zoomed = false;
    if (window.panes.length === 1) moveWindowTo(context, source, session, index, false);
    else {
      if (windowAt(session, index)) throw new Failure(`index in use: ${index}`);
      detachPane(tx.state, source);
      window = createWindow(tx.state, pane, window.layout);
      attachWindow(session, window, index);
      if (!flags.has("d")) goToWindow(context, session, window);
    }
    if (flags.has("n")) nameWindow(window, visible(flags.get("n")!));
    await tx.apply();
    if (flags.has("P")) call.print(await expand(flags.get("F") ?? "#S:#I.#P", { session, window, pane }));
  },
});
