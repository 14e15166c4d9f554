import { type Cell, panesOf } from "../../layout/cell.ts";
import { nearest } from "../../layout/nearest.ts";
import { growsInPlace } from "../../layout/plan.ts";
import { type Placement, splitPane } from "../../layout/split.ts";
import { MAX_BUFFER } from "../../mux/buffers.ts";
import { writeToPane } from "../../mux/effects/terminal.ts";
import { selectPane, setZoom } from "../../mux/model/panes.ts";
import { addressOf, type Pane, placeOfPane } from "../../mux/model/state.ts";
import { addTeammate } from "../../mux/model/teams.ts";
import { Failure } from "../../os/failure.ts";
import { newPane, startDirectory } from "../programs/spawn.ts";
import { readFile } from "../queue/call.ts";
import { type Command, command, type Context, MANY } from "../queue/command.ts";
import { placementOf } from "../targets/placement.ts";
import { arrangingLead } from "../targets/team.ts";

/** The window's layout with a cell for the next pane. */
async function layoutWithRoom({ tx, target }: Context, placement: Placement): Promise<Cell> {
  const { layout: present } = target.window;
  const id = tx.state.next.pane;
  const layout = splitPane(present, target.pane.id, id, placement);
  if (!layout) throw new Failure("no space for new pane");
  if (growsInPlace(present, layout) || await tx.canMovePanes()) return layout;
  // A pane along the whole edge needs others to move. The nearest thing is to split the one at that edge.
  const edge = panesOf(present).at(placement.before ? 0 : -1)!;
  const shape = splitPane(present, edge, id, { axis: placement.axis, before: placement.before });
  if (!shape) throw new Failure("no space for new pane");
  return nearest(shape, layout);
}

async function split(context: Context, makePane: () => Pane): Promise<Pane> {
  const { call, tx, flags, target } = context;
  const { window } = target;
  const placement = await placementOf(context);
  window.zoomed = false;
  const layout = await layoutWithRoom(context, placement);
  const pane = makePane();
  const { before, full } = placement;
  const at = full ? before ? 0 : window.panes.length : window.panes.indexOf(target.pane) + Number(!before);
  window.panes.splice(at, 0, pane);
  window.layout = layout;
  // Older versions of Claude Code leave out -d, which would take the keyboard from a user who is typing.
  if (!flags.has("d") && !call.isLead) {
    selectPane(tx.state, window, pane);
    call.frame.current = pane.id;
  }
  setZoom(window, flags.has("Z"));
  return pane;
}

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
    const { call, tx, flags, args, target: { session }, expand } = context;
    const showsInput = flags.has("I") && args.length === 0;
    const cwd = await startDirectory(context, { session });
    const makePane = (): Pane => newPane(context, session, cwd, showsInput ? [""] : args);
    const lead = arrangingLead(context);
    const pane = lead ? makePane() : await split(context, makePane);
    if (lead) addTeammate(tx.state, lead, pane);
    await tx.apply();

    if (flags.has("P")) call.print(await expand(flags.get("F") ?? "#S:#I.#P", placeOfPane(tx.state, pane.id)));
    const address = addressOf(pane);
    if (showsInput) {
      context.afterwards(async () => writeToPane(address, await readFile(call, "-", MAX_BUFFER, "the input")));
    }
  },
});
