import { detachPane } from "../../mux/model/panes.ts";
import { attachWindow, createWindow, nameWindow, windowAt } from "../../mux/model/sessions.ts";
import { Failure } from "../../os/failure.ts";
import { type Command, command } from "../queue/command.ts";
import { visible } from "../syntax/escape.ts";
import { indexFor, moveWindowTo } from "../targets/placement.ts";
import { goToWindow } from "../targets/selection.ts";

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
