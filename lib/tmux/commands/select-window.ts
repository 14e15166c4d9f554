import { currentWindow } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { alertMarks } from "../format/session-variables.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { goToWindow } from "../targets/selection.ts";

function step(context: Context, way: "next" | "previous" | "last"): void {
  const { tx, flags, target: { session, window } } = context;
  const { windows } = session;
  // With no target, the step starts from the caller's window, wherever another caller has been since.
  const from = flags.has("t") ? currentWindow(session) : window;
  const at = windows.indexOf(from);
  const following = [...windows.slice(at + 1), ...windows.slice(0, at)];
  const candidates = following.filter((each) => !flags.has("a") || alertMarks(tx.state, each) !== "");
  const found = way === "last"
    ? windows.find(({ id }) => id === session.lastWindows[0])
    : candidates.at(way === "next" ? 0 : -1);
  if (!found) throw new Failure(`no ${way} window`);
  goToWindow(context, session, found);
}

export const selectWindow: Command = command({
  name: "select-window",
  alias: "selectw",
  usage: "[-lnpT] [-t target-window]",
  flags: "lnpTt:",
  target: "window",
  run(context) {
    const { flags, target: { session, window } } = context;
    if (flags.has("n") || flags.has("p")) step(context, flags.has("n") ? "next" : "previous");
    else if (flags.has("l") || (flags.has("T") && session.current === window.id)) step(context, "last");
    else goToWindow(context, session, window);
  },
});

export const nextWindow: Command = command({
  name: "next-window",
  alias: "next",
  usage: "[-a] [-t target-session]",
  flags: "at:",
  target: "session",
  run: (context) => step(context, "next"),
});

export const previousWindow: Command = command({
  name: "previous-window",
  alias: "prev",
  usage: "[-a] [-t target-session]",
  flags: "at:",
  target: "session",
  run: (context) => step(context, "previous"),
});

export const lastWindow: Command = command({
  name: "last-window",
  alias: "last",
  usage: "[-t target-session]",
  flags: "t:",
  target: "session",
  run: (context) => step(context, "last"),
});
