import { renumber, renumberIfAsked, swapWindows } from "../../mux/model/sessions.ts";
import { type Command, command } from "../queue/command.ts";
import { indexFor, moveWindowTo } from "../targets/placement.ts";
import { showWindow } from "../targets/selection.ts";
import { findTarget } from "../targets/targets.ts";

const NO_REORDER = "Indexes change, but WezTerm's command line can't reorder the tabs of a window.";

export const moveWindow: Command = command({
  name: "move-window",
  alias: "movew",
  usage: "[-abdkr] [-s src-window] [-t dst-window]",
  flags: "abdkrs:t:",
  source: "window",
  note: `${NO_REORDER} \`-k\` refuses to close the user's own panes.`,
  async run(context) {
    const { call, tx, flags, source } = context;
    const target = await findTarget(call, tx, flags.get("t"), flags.has("r") ? "session" : "index");
    if (flags.has("r")) return renumber(tx.state, target.session);
    moveWindowTo(context, source, target.session, indexFor(context, target), flags.has("k"));
    if (!flags.has("s")) renumberIfAsked(tx.state, source.session);
  },
});

export const swapWindow: Command = command({
  name: "swap-window",
  alias: "swapw",
  usage: "[-d] [-s src-window] [-t dst-window]",
  flags: "ds:t:",
  source: "window",
  prefersMarked: true,
  target: "window",
  note: NO_REORDER,
  run(context) {
    const { flags, source, target } = context;
    if (source.window === target.window) return;
    swapWindows(source.session, source.window, target.session, target.window);
    if (!flags.has("d")) return;
    if (source.session !== target.session) showWindow(context, source.session, target.window);
    showWindow(context, target.session, source.window);
  },
});
