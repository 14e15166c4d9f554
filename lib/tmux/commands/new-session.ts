import { rectangleOf } from "../../mux/model/panes.ts";
import { attachWindow, createSession, freeIndex, MAX_SIDE } from "../../mux/model/sessions.ts";
import { currentWindow, type Place, type Session, type Window } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { attachCaller, controlOf, countAttachment } from "../control/clients.ts";
import { parseAssignments, setVariable } from "../programs/environment.ts";
import { newWindow, startDirectory } from "../programs/spawn.ts";
import { type Command, command, type Context, MANY } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";
import { readNumber, required } from "../syntax/numbers.ts";
import { sessionName } from "../targets/names.ts";
import { goToSession, sizeInView } from "../targets/selection.ts";

/** What isn't asked for is as in the caller's window. */
async function sizeOf(context: Context<Partial<Place>>): Promise<Session["size"]> {
  const { tx, flags } = context;
  const own = context.call.terminal?.size ?? tx.callerPlace?.window.layout ?? await sizeInView(context);
  const standard = (tx.state.options.session["default-size"] as string | undefined)?.match(/^(\d+)x(\d+)/);
  const side = (flag: string, axis: "width" | "height", fallback: string | undefined): number | undefined => {
    const text = flags.get(flag) ?? fallback;
    return text === undefined || text === "-" ? own?.[axis] : required(axis, readNumber(text, 1, MAX_SIDE));
  };
  const asked = { width: side("x", "width", standard?.[1]), height: side("y", "height", standard?.[2]) };
  // tmuxp asks for the size of its terminal, meaning the one that will show the session. Here it has measured only a pane.
  const pane = tx.callerPlace && rectangleOf(tx.callerPlace.window, tx.callerPlace.pane);
  const isPanesSize = flags.has("x") && flags.has("y") && asked.width === pane?.width && asked.height === pane?.height;
  return isPanesSize ? { width: own?.width, height: own?.height } : asked;
}

/** A new control client hears of the session that it has made, though it wasn't yet attached when that opened. */
function attachToNew(context: Context<unknown>, session: Session, { id, name }: Window): void {
  const { call, tx: { state } } = context;
  // The session's program may have ended already.
  if (!state.sessions.includes(session)) return;
  const isNewClient = !controlOf(state, call.client.pid);
  attachCaller(context, session, "D");
  if (!isNewClient || call.terminal) return;
  const missed = [{ name: "window-linked", at: {}, window: { id, name } }, { name: "session-created", at: {} }];
  controlOf(state, call.client.pid)!.events.unshift(...missed);
}

export const newSession: Command = command({
  name: "new-session",
  alias: "new",
  usage: "[-AdDEPX] [-c start-directory] [-e environment] [-F format] [-f flags] [-n window-name] [-s session-name] " +
    "[-t target-session] [-x width] [-y height] [shell-command [argument ...]]",
  flags: "Ac:dDe:EF:f:n:Ps:t:x:Xy:",
  args: [0, MANY],
  optionalTarget: "session",
  note:
    "Opens a WezTerm window and returns at once, or is a terminal in a pty that is no pane's. With `-d` it is hidden, in the workspace `tmux:NAME`. It has the size of " +
    "the caller's window unless `-x`, `-y` or `default-size` is set. `-D`, `-E`, `-f` and `-X` are cosmetic, and `-t` (groups) is unsupported.",
  async run(context) {
    const { call, tx, flags, args, target, expand } = context;
    const { state } = tx;
    if (flags.has("t") && (args.length > 0 || flags.has("n"))) {
      throw new Failure("command or window name given with target");
    }
    const named = (name: string): Session | undefined => state.sessions.find((session) => session.name === name);
    const asked = flags.has("s") ? sessionName(await expand(flags.get("s")!, {})) : undefined;
    const existing = asked === undefined ? flags.has("A") && target.session : named(asked);
    if (existing && flags.has("A")) {
      if (call.attachesCaller) return attachCaller(context, existing, "D");
      await goToSession(context, existing, currentWindow(existing));
      return flags.has("d") ? undefined : countAttachment(state, "attached");
    }
    if (existing) throw new Failure(`duplicate session: ${asked}`);
    if (flags.has("t")) throw new Unsupported("new-session -t", "a tab can be in only one window");

    const size = await sizeOf(context);
    const cwd = await startDirectory(context, {});
    const windowName = flags.has("n") ? await expand(flags.get("n")!, {}) : undefined;
    while (asked === undefined && named(`${state.next.session}`)) state.next.session++;
    const session = createSession(state, asked ?? `${state.next.session}`);
    Object.assign(session, { size, ours: true, cwd: cwd ?? call.client.cwd });
    if (flags.has("x") || flags.has("y")) {
      session.options["default-size"] = `${size?.width ?? 80}x${size?.height ?? 24}`;
    }
    for (const variable of parseAssignments(flags.all("e"))) setVariable(session.environment, variable);
    const window = newWindow(context, session, { width: 80, height: 24 }, cwd, windowName);
    attachWindow(session, window, freeIndex(state, session));
    if (flags.has("d") || call.attachesCaller) session.becoming = "detached";
    else await goToSession(context, session, window);
    // As in tmux, where the newest session is the one that a client outside any pane means.
    if (!call.client.env.TMUX) call.frame.current = window.active;
    await tx.apply();
    if (flags.has("P")) call.print(await expand(flags.get("F") ?? "#S:", { session, window }));
    if (flags.has("d")) return;
    if (call.attachesCaller) attachToNew(context, session, window);
    else countAttachment(state, "attached");
  },
});

export const hasSession: Command = command({
  name: "has-session",
  alias: "has",
  usage: "[-t target-session]",
  flags: "t:",
  target: "session",
  run() {
    // Finding the target is the whole command.
  },
});

export const startServer: Command = command({
  name: "start-server",
  alias: "start",
  usage: "",
  flags: "",
  note: "WezTerm is the server, so this only checks that it answers.",
  run: ({ tx }) => tx.list(),
});
