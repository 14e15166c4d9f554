import { splitPane } from "../../layout/split.ts";
import { MAX_BUFFER } from "../../mux/buffers.ts";
import { selectPane, setZoom } from "../../mux/panes.ts";
import { writeToPane } from "../../mux/terminal.ts";
import { Failure } from "../../os/failure.ts";
import { type Command, command, MANY } from "../queue/command.ts";
import { readFile } from "../queue/files.ts";
import { placementOf } from "../targets/placement.ts";
import { newPane, startDirectory } from "../programs/spawn.ts";

export const splitWindow: Command = command({
  name: "split-window",
  alias: "splitw",
  usage: "[-bdefhIPvZ] [-c start-directory] [-e environment] [-F format] [-l size] [-t target-pane] " +
    "[shell-command [argument ...]]",
  flags: "bc:de:fF:hIl:p:Pt:vZ",
  args: [0, MANY],
  target: "pane",
  note: "`-I` shows its input once that has ended.",
  async run(context) {
    const { call, mux, flags, args, target, expand } = context;
    const { session, window } = target;
    const placement = await placementOf(context);
    window.zoomed = false;
    const layout = splitPane(window.layout, target.pane.id, mux.state.next.pane, placement);
    if (!layout) throw new Failure("no space for new pane");

    const showsInput = flags.has("I") && args.length === 0;
    const pane = newPane(context, session, await startDirectory(context, { session }), showsInput ? [""] : args);
    const { before, full } = placement;
    const at = full ? before ? 0 : window.panes.length : window.panes.indexOf(target.pane) + Number(!before);
    window.panes.splice(at, 0, pane);
    window.layout = layout;
    if (!flags.has("d") && !call.isLead) {
      selectPane(mux.state, window, pane);
      call.current = pane.id;
    }
    setZoom(window, flags.has("Z"));
    await mux.apply();
    if (!window.panes.includes(pane)) throw new Failure("create pane failed: the pane closed as it opened");
    if (flags.has("P")) call.print(await expand(flags.get("F") ?? "#S:#I.#P", { session, window, pane }));
    if (showsInput) await writeToPane(pane, await readFile(call, "-", MAX_BUFFER, "the input"));
  },
});
