import { activePlace, allPlaces, type Session } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";
import { goToPane, goToSession } from "../targets/selection.ts";
import { findTarget, searchTarget } from "../targets/targets.ts";

/** `-t` may name a window or a pane too, which is then selected. */
async function switchToTarget(context: Context<unknown>, keepZoom: boolean): Promise<Session> {
  const { call, tx, flags } = context;
  const { session, window, pane } = await findTarget(
    call,
    tx,
    flags.get("t"),
    /[:.%]/.test(flags.get("t") ?? "") ? "pane" : "session",
  );
  goToPane(context, window, pane, keepZoom);
  await goToSession(context, session, window);
  return session;
}

/** `-n`, `-p` and `-l`. */
async function switchBy(context: Context<unknown>, way: "next" | "previous" | "last"): Promise<Session> {
  const { call, tx } = context;
  const { sessions, client } = tx.state;
  const from = call.clientSession(tx)!;
  const session = way === "last"
    ? sessions.find(({ id }) => id === client.last)
    : sessions.at((sessions.indexOf(from) + (way === "next" ? 1 : -1)) % sessions.length);
  if (!session || (way !== "last" && session === from)) throw new Failure(`can't find ${way} session`);
  await goToSession(context, session, activePlace(session).window);
  return session;
}

export const attachSession: Command = command({
  name: "attach-session",
  alias: "attach",
  usage: "[-dErx] [-c working-directory] [-f flags] [-t target-session]",
  flags: "c:dEf:rt:x",
  note:
    "In a WezTerm pane, shows the session in a desktop window and returns at once; `-d`, `-f` and `-r` are then cosmetic. " +
    "In any other pty it is a terminal. `-E` and `-x` are cosmetic.",
  async run(context) {
    const { tx, flags, expand } = context;
    await tx.list();
    if (tx.state.sessions.length === 0) throw new Failure("no sessions");
    const session = await switchToTarget(context, true);
    if (flags.has("c")) session.cwd = await expand(flags.get("c")!, { session });
  },
});

export const switchClient: Command = command({
  name: "switch-client",
  alias: "switchc",
  usage: "[-ElnprZ] [-c target-client] [-t target-session] [-T key-table]",
  flags: "lc:EFnpt:rT:Z",
  note: "Shows the session in a desktop window, and hides the last one and the caller's if `new-session` made them. " +
    "An attached terminal changes its session instead. `-E` and `-r` are cosmetic, and `-T` is unsupported.",
  async run(context) {
    const { call, tx, flags } = context;
    await tx.list();
    if (flags.has("T")) throw new Unsupported("switch-client -T", "keys go to WezTerm, not to tmux");
    const way = flags.has("n") ? "next" : flags.has("p") ? "previous" : flags.has("l") ? "last" : undefined;
    const leaving = [call.clientSession(tx), tx.callerPlace?.session];
    const session = way ? await switchBy(context, way) : await switchToTarget(context, flags.has("Z"));
    for (const left of leaving) {
      if (left?.ours && left !== session && await tx.workspaces.isAttached(left)) left.becoming = "detached";
    }
    tx.state.switched = { serial: tx.state.next.serial++ };
  },
});

/** The session that `-s` names, or else the caller's. From one of the user's own windows, it is the one last attached. */
async function sessionToHide({ call, tx, flags }: Context<unknown>): Promise<Session | undefined> {
  if (flags.has("s")) return (await searchTarget(call, tx, flags.get("s"), "session")).found.session;
  const own = tx.callerPlace?.session;
  const session = own?.ours ? own : call.clientSession(tx);
  if (!session || !await tx.workspaces.isAttached(session)) throw new Failure("no current client");
  return session;
}

export const detachClient: Command = command({
  name: "detach-client",
  alias: "detach",
  usage: "[-aP] [-E shell-command] [-s target-session] [-t target-client]",
  flags: "aE:s:t:P",
  note:
    "Ends an attached terminal, or hides a session's window, unless you opened it yourself or it is the last on screen. `-P` is cosmetic, and " +
    "`-E` is unsupported.",
  async run(context) {
    const { tx, flags } = context;
    const { state, workspaces } = tx;
    if (flags.has("E")) throw new Unsupported("detach-client -E", "WezTerm can't be replaced by a command");
    await tx.list();
    const client = flags.get("t") ?? "wezterm";
    const names = ["wezterm", ...allPlaces(state).map(({ pane }) => pane.tty)];
    if (!names.includes(client)) throw new Failure(`can't find client: ${client}`);
    // WezTerm is the client that `-a` spares.
    if (flags.has("a") && !flags.has("s")) return;

    const session = await sessionToHide(context);
    if (!session || !await workspaces.isAttached(session)) return;
    if (!session.ours) throw new Failure(`not hiding a window that tmux did not open: ${session.name}`);
    if (workspaces.isAlone(session) && await workspaces.isOnScreen(session)) {
      throw new Failure(`not hiding WezTerm's last window: ${session.name}`);
    }
    session.becoming = "detached";
    if (state.client.session === session.id) state.client = { last: session.id };
  },
});
