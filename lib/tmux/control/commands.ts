// The commands that attach and detach. For WezTerm they show and hide windows. For a control client or a terminal
// they move nothing.
import { type ControlClient, controlName, findPlace, placeOfPane, type Session } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import type { Command, Context } from "../queue/command.ts";
import { Flags } from "../syntax/flags.ts";
import { sessionName } from "../targets/names.ts";
import { goToPane, isWezTermAClient, showWindow } from "../targets/selection.ts";
import { findTarget } from "../targets/targets.ts";
import { attachControl, controlOf, liveControls, sessionOf, setFlags } from "./clients.ts";

/** The client that a flag names. With no such flag it is the caller, or the terminal that shows the caller's session. */
export function targetControl({ call, tx, flags }: Context<unknown>, flag: string): ControlClient | undefined {
  const name = flags.get(flag)?.replace(/:$/, "");
  if (name === undefined) return call.ownClient(tx);
  const control = liveControls(tx).find((each) => [name, `/dev/${name}`].includes(controlName(each)));
  if (!control && /^client-\d+$/.test(name)) throw new Failure(`can't find client: ${name}`);
  return control;
}

/** `-t` may name a window or a pane too. A terminal then goes to that. */
async function targetSession(context: Context<unknown>, isTerminal: boolean): Promise<Session> {
  const { call, tx, flags } = context;
  const namesPane = /[:.%]/.test(flags.get("t") ?? "");
  const { session, window, pane } = await findTarget(call, tx, flags.get("t"), namesPane ? "pane" : "session");
  if (isTerminal && namesPane) {
    goToPane(context, window, pane, true);
    showWindow(context, session, window);
  }
  return session;
}

/** `detachesOthers` is the flag that sends the session's other clients away. */
function attach({ call, tx, flags }: Context<unknown>, session: Session, detachesOthers: string): void {
  const host = placeOfPane(tx.state, call.terminal?.host);
  if (host?.session === session) throw new Failure("sessions should be nested with care: this terminal is inside it");
  const control = attachControl(tx, call.client.pid, session);
  if (call.terminal) {
    const { size, ...terminal } = call.terminal;
    Object.assign(control, { size, terminal: { ...terminal, sized: tx.state.next.serial++ } });
  }
  for (const text of flags.all("f")) setFlags(control, text);
  if (flags.has("r")) setFlags(control, "read-only,ignore-size");
  if (!flags.has(detachesOthers)) return;
  for (const other of liveControls(tx)) if (other !== control && other.session === session.id) other.exit = "";
}

async function attachSession(context: Context): Promise<void> {
  const { tx, flags, expand } = context;
  await tx.list();
  if (tx.state.sessions.length === 0) throw new Failure("no sessions");
  const session = await targetSession(context, context.call.terminal !== undefined);
  if (flags.has("c")) session.cwd = await expand(flags.get("c")!, { session });
  attach(context, session, "d");
}

async function newSession(command: Command, context: Context): Promise<void> {
  const { call, tx, flags, target, expand } = context;
  const asked = flags.has("s") ? sessionName(await expand(flags.get("s")!, {})) : undefined;
  const existing = asked === undefined ? target.session : tx.state.sessions.find(({ name }) => name === asked);
  if (existing && flags.has("A")) return attach(context, existing, "D");
  const detached = new Flags();
  for (const flag of flags.names()) for (const value of flags.all(flag)) detached.add(flag, value);
  detached.add("d", "");
  const first = tx.state.next.pane;
  await command.run({ ...context, flags: detached });
  const opened = findPlace(tx.state, (pane) => pane.id >= first);
  if (!opened || flags.has("d")) return;
  const isNewClient = !controlOf(tx.state, call.client.pid);
  attach(context, opened.session, "D");
  if (!isNewClient || call.terminal) return;
  // A client hears of the session that it has made, though it wasn't yet attached when that opened.
  const { id, name } = opened.window;
  const missed = [{ name: "window-linked", at: {}, window: { id, name } }, { name: "session-created", at: {} }];
  controlOf(tx.state, call.client.pid)!.events.unshift(...missed);
}

async function switchClient(context: Context, control: ControlClient): Promise<void> {
  const { tx, flags } = context;
  await tx.list();
  const { sessions } = tx.state;
  const way = flags.has("n") ? "next" : flags.has("p") ? "previous" : flags.has("l") ? "last" : undefined;
  const at = sessions.findIndex(({ id }) => id === control.session);
  const following = [...sessions.slice(at + 1), ...sessions.slice(0, Math.max(0, at))];
  const choices = {
    next: following[0],
    previous: following.at(-1),
    last: sessions.find(({ id }) => id === control.last),
  };
  const session = way ? choices[way] : await targetSession(context, control.terminal !== undefined);
  if (!session) throw new Failure(`can't find ${way} session`);
  attachControl(tx, control.pid, session);
  tx.state.switched = { serial: tx.state.next.serial++, client: control.pid };
}

/** Says whether WezTerm is to be detached too. */
async function detachControls(context: Context): Promise<boolean> {
  const { call, tx, flags } = context;
  const latest = flags.has("t") || await isWezTermAClient(context) ? undefined : liveControls(tx).at(-1);
  const named = targetControl(context, "t") ?? latest;
  const session = flags.has("s") ? (await findTarget(call, tx, flags.get("s"), "session")).session : undefined;
  const isMeant = (control: ControlClient): boolean =>
    session ? sessionOf(tx.state, control) === session : flags.has("a") ? control !== named : control === named;
  for (const control of liveControls(tx).filter(isMeant)) control.exit = "";
  return (!named || (session !== undefined && named.terminal !== undefined)) && !call.guards;
}

/** Runs any command, for the kind of client that it is about. */
export async function runForClient(command: Command, context: Context): Promise<void> {
  const { call, tx, flags } = context;
  const { name } = command;
  const attachesCaller = call.guards || call.terminal;
  if (attachesCaller && name === "attach-session") return await attachSession(context);
  if (attachesCaller && name === "new-session") return await newSession(command, context);
  const switched = name === "switch-client" && targetControl(context, "c");
  if (switched) return await switchClient(context, switched);
  if (name === "detach-client" && !await detachControls(context)) return;

  await command.run(context);
  const attaches = name === "attach-session" || (name === "new-session" && !flags.has("d"));
  if (!attaches && name !== "detach-client") return;
  tx.state.attachments ??= { attached: 0, detached: 0 };
  tx.state.attachments[attaches ? "attached" : "detached"]++;
}
