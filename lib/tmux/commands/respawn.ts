import { placesIn } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { respawn } from "../programs/spawn.ts";
import { type Command, command, MANY } from "../queue/command.ts";
import { showWindow } from "../targets/selection.ts";
import { requireSweepable, sweep } from "../targets/sweep.ts";
import { findPaneAlone } from "../targets/targets.ts";

export const respawnPane: Command = command({
  name: "respawn-pane",
  alias: "respawnp",
  usage: "[-k] [-c start-directory] [-e environment] [-t target-pane] [shell-command [argument ...]]",
  flags: "c:e:kt:",
  args: [0, MANY],
  note: "A program that outlasts SIGHUP by a second is killed. One of the user's own panes loses its scrollback.",
  async run(context) {
    const { tx, flags, expand } = context;
    if (flags.get("c")?.includes("#")) await tx.list();
    const target = await findPaneAlone(context);
    if (!flags.has("k") && !target.pane.dead) {
      throw new Failure(await expand("respawn pane failed: pane #S:#I.#P still active", target));
    }
    await respawn(context, target);
  },
});

export const respawnWindow: Command = command({
  name: "respawn-window",
  alias: "respawnw",
  usage: "[-k] [-c start-directory] [-e environment] [-t target-window] [shell-command [argument ...]]",
  flags: "c:e:kt:",
  args: [0, MANY],
  target: "window",
  note: "Refuses to close the user's own panes, other than the first, which it respawns.",
  async run(context) {
    const { call, tx, flags, target: { session, window }, expand } = context;
    if (!flags.has("k") && window.panes.some((pane) => !pane.dead)) {
      throw new Failure(await expand("respawn window failed: window #S:#I still active"));
    }
    const [first, ...others] = placesIn(session, window);
    requireSweepable(others);
    sweep(call, tx, others);
    await respawn(context, first);
    showWindow(context, session, window);
  },
});
