import { attachWindow, windowAt } from "../../mux/model/sessions.ts";
import { currentWindow, placesIn } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { type Command, command, MANY } from "../queue/command.ts";
import { windowsNamed } from "../targets/names.ts";
import { indexFor } from "../targets/placement.ts";
import { goToWindow, showWindow } from "../targets/selection.ts";
import { newWindow as createFor, startDirectory } from "../programs/spawn.ts";
import { displace, requireSweepable } from "../targets/sweep.ts";
import type { Found } from "../targets/targets.ts";

export const newWindow: Command = command({
  name: "new-window",
  alias: "neww",
  usage: "[-abdkPS] [-c start-directory] [-e environment] [-F format] [-n window-name] [-t target-window] " +
    "[shell-command [argument ...]]",
  flags: "abc:de:F:kn:PSt:",
  args: [0, MANY],
  target: "index",
  note: "The tab opens last, whatever its index. `-k` refuses to close the user's own panes.",
  async run(context) {
    const { call, tx, flags, target, expand } = context;
    const { session } = target;
    const { index: asked, isOffset } = target as Found;
    const name = flags.has("n") ? await expand(flags.get("n")!, { session }) : undefined;
    if (flags.has("S") && name !== undefined && asked === undefined) {
      const [same, another] = await windowsNamed(call, tx, session, (each) => each === name);
      if (another) throw new Failure(`multiple windows named ${flags.get("n")}`);
      if (same) return flags.has("d") ? undefined : showWindow(context, session, same);
    }

    const cwd = await startDirectory(context, { session });
    const index = asked !== undefined && !isOffset && !windowAt(session, asked) ? asked : indexFor(context, target);
    const old = windowAt(session, index);
    if (old && !flags.has("k")) throw new Failure(`create window failed: index ${index} in use`);
    if (old) requireSweepable(placesIn(session, old));
    const window = createFor(context, session, currentWindow(session).layout, cwd, name);
    // WezTerm gives a new tab the size of the one that is showing, which `resize-window` may have changed.
    const hasResized = session.windows.some((each) => each.options["window-size"] === "manual");
    if (hasResized && !await tx.workspaces.isOnScreen(session)) {
      Object.assign(window.layout, session.size);
      window.resizing = true;
    }
    attachWindow(session, window, index);
    if (!flags.has("d") || old?.id === session.current) goToWindow(context, session, window);
    if (old) displace(tx, session, old);
    await tx.apply();
    if (flags.has("P")) {
      call.print(await expand(flags.get("F") ?? "#S:#I.#P", { session, window, pane: window.panes[0] }));
    }
  },
});
