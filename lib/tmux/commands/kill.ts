import { killPane as killOne } from "../../mux/model/panes.ts";
import { allPlaces, placesIn } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { type Command, command } from "../queue/command.ts";
import { sweep } from "../targets/sweep.ts";

const SPARES = "Closes only panes that tmux opened, and names the rest on stderr.";

export const killPane: Command = command({
  name: "kill-pane",
  alias: "killp",
  usage: "[-a] [-t target-pane]",
  flags: "at:",
  target: "pane",
  note: "`-a` closes only panes that tmux opened, and names the rest on stderr.",
  run({ call, tx, flags, target }) {
    if (!flags.has("a")) return killOne(tx.state, target);
    target.window.zoomed = false;
    sweep(call, tx, placesIn(target.session, target.window).filter(({ pane }) => pane !== target.pane));
  },
});

export const killWindow: Command = command({
  name: "kill-window",
  alias: "killw",
  usage: "[-a] [-t target-window]",
  flags: "at:",
  target: "window",
  note: SPARES,
  run({ call, tx, flags, target: { session, window } }) {
    const windows = flags.has("a") ? session.windows.filter((each) => each !== window) : [window];
    sweep(call, tx, windows.flatMap((each) => placesIn(session, each)));
  },
});

export const unlinkWindow: Command = command({
  name: "unlink-window",
  alias: "unlinkw",
  usage: "[-k] [-t target-window]",
  flags: "kt:",
  target: "window",
  note: "A window is always in one session, so it needs `-k`, and is then `kill-window`.",
  run({ call, tx, flags, target }) {
    if (!flags.has("k")) throw new Failure("window only linked to one session");
    sweep(call, tx, placesIn(target.session, target.window));
  },
});

export const killSession: Command = command({
  name: "kill-session",
  usage: "[-aC] [-t target-session]",
  flags: "aCt:",
  target: "session",
  note: `${SPARES} \`-C\` is cosmetic.`,
  run({ call, tx, flags, target }) {
    if (flags.has("C")) return;
    sweep(call, tx, allPlaces(tx.state).filter(({ session }) => (session === target.session) !== flags.has("a")));
  },
});

export const killServer: Command = command({
  name: "kill-server",
  usage: "",
  flags: "",
  note: SPARES,
  async run({ call, tx }) {
    await tx.list();
    sweep(call, tx, allPlaces(tx.state));
  },
});
