import { paneBeside } from "../../mux/model/panes.ts";
import type { Pane, Place } from "../../mux/model/state.ts";
import { nameTeamWindow } from "../../mux/model/teams.ts";
import { Failure } from "../../os/failure.ts";
import { textAt } from "../options/lookup.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { setTitle } from "../style/paint.ts";
import { goToPane } from "../targets/selection.ts";
import { findPaneAlone, findTarget } from "../targets/targets.ts";
import { noteStyle } from "../targets/team.ts";

const DIRECTIONS = [["L", "left"], ["R", "right"], ["U", "up"], ["D", "down"]] as const;

/** Turns a pane's input on or off if that was asked for, and says whether it was. */
function switchInput({ flags }: Context, pane: Pane): boolean {
  if (!flags.has("e") && !flags.has("d")) return false;
  pane.inputOff = !flags.has("e");
  return true;
}

function selectLast(context: Context): void {
  const { window } = context.target;
  const { panes, lastPanes, active } = window;
  const pane = panes.find(({ id }) => lastPanes.length > 0 ? id === lastPanes[0] : panes.length === 2 && id !== active);
  if (!pane) throw new Failure("no last pane");
  if (!switchInput(context, pane)) goToPane(context, window, pane, context.flags.has("Z"));
}

function givePaneTitle({ call }: Context<unknown>, { window, pane }: Omit<Place, "session">, title: string): void {
  setTitle(pane, title);
  if (call.isLead) nameTeamWindow(window);
}

async function select(context: Context): Promise<void> {
  const { call, tx, flags, target, expand } = context;
  const { state } = tx;
  const { window } = target;
  if (flags.has("l")) return selectLast(context);
  if (flags.has("m") || flags.has("M")) {
    if (flags.has("m") && window.zoomed && window.active !== target.pane.id) return;
    state.marked = flags.has("M") || state.marked === target.pane.id ? undefined : target.pane.id;
    return;
  }
  const style = flags.get("P");
  if (style !== undefined) {
    Object.assign(target.pane.options, { "window-style": style, "window-active-style": style });
    noteStyle(context, target.pane, style);
  }
  if (flags.has("g")) return call.print(textAt(tx, target, "window-style"));

  const direction = DIRECTIONS.find(([flag]) => flags.has(flag))?.[1];
  const pane = direction ? paneBeside(window, target.pane, direction) : target.pane;
  if (!pane || switchInput(context, pane)) return;
  if (flags.has("T")) return givePaneTitle(context, { window, pane }, await expand(flags.get("T")!));
  // Older versions of Claude Code select each teammate by styling it, which would take the keyboard from the user.
  if (!flags.has("P") || !call.isLead) goToPane(context, window, pane, flags.has("Z"));
}

export const selectPane: Command = command({
  name: "select-pane",
  findsOwnPane: true,
  alias: "selectp",
  usage: "[-DdeLlMmRUZ] [-T title] [-t target-pane]",
  flags: "DdegLlMmP:RT:t:UZ",
  note: "`-d` stops input from tmux commands, but not from the keyboard.",
  async run(context) {
    const { call, tx, flags, expand } = context;
    // A title alone concerns only its pane, so WezTerm may not have to be listed.
    const isOnlyTitle = flags.has("T") && flags.names().every((flag) => flag === "T" || flag === "t");
    if (!isOnlyTitle) {
      return await select({ ...context, target: await findTarget(call, tx, flags.get("t"), "pane") });
    }
    const title = await expand(flags.get("T")!);
    givePaneTitle(context, await findPaneAlone(context), title);
  },
});

export const lastPane: Command = command({
  name: "last-pane",
  alias: "lastp",
  usage: "[-deZ] [-t target-window]",
  flags: "det:Z",
  target: "window",
  run: selectLast,
});
