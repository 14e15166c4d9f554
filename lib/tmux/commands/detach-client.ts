import { allPlaces, type Session } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";
import { searchTarget } from "../targets/targets.ts";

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
