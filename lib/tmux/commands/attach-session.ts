// The commands that attach and detach. For WezTerm they show and hide windows. For a control client or a terminal they
// move nothing.
import { allPlaces, type ControlClient, currentWindow, type Place, type Session } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import {
  attachCaller,
  attachControl,
  countAttachment,
  liveControls,
  sessionOf,
  targetControl,
} from "../control/clients.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";
import { goToPane, goToSession, isWezTermAClient, showWindow } from "../targets/selection.ts";
import { findTarget, searchTarget } from "../targets/targets.ts";

/** `-t` may name a window or a pane too. */
function namesPane({ flags }: Context<unknown>): boolean {
  return /[:.%]/.test(flags.get("t") ?? "");
}

function targetOf(context: Context<unknown>): Promise<Place> {
  return findTarget(context.call, context.tx, context.flags.get("t"), namesPane(context) ? "pane" : "session");
}

/** Takes WezTerm to the target. */
async function showTarget(context: Context<unknown>, keepZoom: boolean): Promise<Session> {
  const { session, window, pane } = await targetOf(context);
  goToPane(context, window, pane, keepZoom);
  await goToSession(context, session, window);
  return session;
}

/** The target's session, for a client that isn't WezTerm. Only a terminal goes to a pane that is named. */
async function targetSession(context: Context<unknown>, isTerminal: boolean): Promise<Session> {
  const { session, window, pane } = await targetOf(context);
  if (isTerminal && namesPane(context)) {
    goToPane(context, window, pane, true);
    showWindow(context, session, window);
  }
  return session;
}

/** The session that `-n`, `-p` or `-l` asks for, given the ids of a client's present and last ones. */
function sessionByStep({ tx, flags }: Context<unknown>, present?: number, last?: number): Session | undefined {
  const way = flags.has("n") ? "next" : flags.has("p") ? "previous" : flags.has("l") ? "last" : undefined;
  if (!way) return undefined;
  const { sessions } = tx.state;
  const at = sessions.findIndex(({ id }) => id === present);
  const following = [...sessions.slice(at + 1), ...sessions.slice(0, Math.max(0, at))];
  const session = way === "last" ? sessions.find(({ id }) => id === last) : following.at(way === "next" ? 0 : -1);
  if (!session) throw new Failure(`can't find ${way} session`);
  return session;
}

async function switchControl(context: Context<unknown>, control: ControlClient): Promise<void> {
  const session = sessionByStep(context, control.session, control.last) ??
    await targetSession(context, control.terminal !== undefined);
  attachControl(context.tx, control.pid, session);
}

async function switchWezTerm(context: Context<unknown>): Promise<void> {
  const { call, tx, flags } = context;
  if (flags.has("T")) throw new Unsupported("switch-client -T", "keys go to WezTerm, not to tmux");
  const present = call.clientSession(tx);
  const leaving = [present, tx.callerPlace?.session];
  const stepped = sessionByStep(context, present?.id, tx.state.client.last);
  if (stepped) await goToSession(context, stepped, currentWindow(stepped));
  const session = stepped ?? await showTarget(context, flags.has("Z"));
  for (const left of leaving) {
    if (left?.ours && left !== session && await tx.workspaces.isAttached(left)) left.becoming = "detached";
  }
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
    const { call, tx, flags, expand } = context;
    await tx.list();
    if (tx.state.sessions.length === 0) throw new Failure("no sessions");
    const session = await (call.attachesCaller ? targetSession(context, !!call.terminal) : showTarget(context, true));
    if (flags.has("c")) session.cwd = await expand(flags.get("c")!, { session });
    if (call.attachesCaller) attachCaller(context, session, "d");
    else countAttachment(tx.state, "attached");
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
    const { tx } = context;
    const control = targetControl(context, "c");
    await tx.list();
    await (control ? switchControl(context, control) : switchWezTerm(context));
    tx.state.switched = { serial: tx.state.next.serial++, client: control?.pid };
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

/** Says whether WezTerm is to be detached too. */
async function detachControls(context: Context<unknown>): Promise<boolean> {
  const { call, tx, flags } = context;
  const latest = flags.has("t") || await isWezTermAClient(context) ? undefined : liveControls(tx).at(-1);
  const named = targetControl(context, "t") ?? latest;
  const session = flags.has("s") ? (await findTarget(call, tx, flags.get("s"), "session")).session : undefined;
  const isMeant = (control: ControlClient): boolean =>
    session ? sessionOf(tx.state, control) === session : flags.has("a") ? control !== named : control === named;
  for (const control of liveControls(tx).filter(isMeant)) control.exit = "";
  return (!named || (session !== undefined && named.terminal !== undefined)) && !call.guards;
}

async function detachWezTerm(context: Context<unknown>): Promise<void> {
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
    if (!await detachControls(context)) return;
    await detachWezTerm(context);
    countAttachment(context.tx.state, "detached");
  },
});
