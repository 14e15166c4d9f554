// The control clients and the attached terminals in the model.
import { resizeWindow } from "../../mux/model/sessions.ts";
import {
  type ControlClient,
  controlName,
  now,
  placeOfPane,
  type Session,
  type State,
  type Window,
} from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { Failure } from "../../os/failure.ts";
import { isAlive } from "../../os/processes.ts";
import { textAt } from "../options/lookup.ts";
import type { Context } from "../queue/command.ts";

/** In the order that tmux prints them. */
const FLAGS = [
  "ignore-size",
  "no-detach-on-destroy",
  "no-output",
  "wait-exit",
  "pause-after",
  "read-only",
  "active-pane",
];

export function controlOf(state: State, pid: number | undefined): ControlClient | undefined {
  return state.controls?.find((control) => control.pid === pid);
}

export function sessionOf(state: State, control: ControlClient | undefined): Session | undefined {
  return control && state.sessions.find(({ id }) => id === control.session);
}

/** Attaches a process to a session, or moves it there. Nothing changes on the user's screen. */
export function attachControl({ state }: Transaction, pid: number, session: Session): ControlClient {
  const known = controlOf(state, pid);
  const control = known ??
    { pid, created: now(), session: session.id, flags: [], muted: {}, subscriptions: [], events: [] };
  if (!known) state.controls = [...state.controls ?? [], control];
  if (control.session !== session.id) control.last = control.session;
  control.session = session.id;
  session.activity = session.attached = now();
  if (control.terminal) control.terminal.sized = state.next.serial++;
  control.switches = (control.switches ?? 0) + 1;
  return control;
}

/** A client's session. If that has ended, the client moves to another, where the options say so. */
export function sessionOrNext(tx: Transaction, control: ControlClient): Session | undefined {
  const own = sessionOf(tx.state, control);
  const stays = control.flags.includes("no-detach-on-destroy") || textAt(tx, {}, "detach-on-destroy") !== "on";
  if (own || !stays) return own;
  const other = tx.state.sessions.toSorted((a, b) => b.activity - a.activity).at(0);
  if (other) attachControl(tx, control.pid, other);
  return other;
}

/** Of a session's terminals, the one that last attached or changed size. The session has its size, and its panes mean it. */
export function sizingTerminal({ controls = [] }: State, session: Session | undefined): ControlClient | undefined {
  const terminals = controls.filter((each) => each.terminal && each.session === session?.id && each.exit === undefined);
  const rank = ({ flags, terminal }: ControlClient): number => flags.includes("ignore-size") ? 0 : terminal!.sized ?? 0;
  return terminals.toSorted((a, b) => rank(a) - rank(b)).at(-1);
}

/** A detached session has no desktop window to set its size, so as in tmux it takes its client's. */
export async function fitSession(tx: Transaction, control: ControlClient): Promise<void> {
  const { size } = control;
  if (!size || control.flags.includes("ignore-size")) return;
  const misfits = (): Window[] =>
    sessionOf(tx.state, control)?.windows.filter((window) =>
      (window.layout.width !== size.width || window.layout.height !== size.height) &&
      textAt(tx, { window }, "window-size") !== "manual"
    ) ?? [];
  if (misfits().length === 0) return;
  await tx.list();
  const session = sessionOf(tx.state, control);
  if (session && await tx.workspaces.isPutAway(session)) misfits().forEach((window) => resizeWindow(window, size));
}

export function removeControl({ state }: Transaction, control: ControlClient): void {
  state.controls = state.controls?.filter((each) => each !== control);
  if (state.controls?.length === 0) delete state.controls;
}

/** A client that was killed couldn't take its leave. */
export function dropDeadControls(tx: Transaction): void {
  for (const control of tx.state.controls ?? []) {
    if (!isAlive(control.pid)) removeControl(tx, control);
  }
}

export function liveControls(tx: Transaction): ControlClient[] {
  dropDeadControls(tx);
  return tx.state.controls ?? [];
}

/** The seconds of `pause-after`, if that flag is set. */
export function pauseAfter({ flags }: ControlClient): number | undefined {
  const flag = flags.find((each) => each.startsWith("pause-after="));
  return flag === undefined ? undefined : Number(flag.split("=")[1]);
}

/** `text` is a list such as `no-output,!wait-exit`. As in tmux, a flag that isn't known is passed over. */
export function setFlags(control: ControlClient, text: string): void {
  const rank = (flag: string): number => FLAGS.indexOf(flag.split("=")[0]);
  for (const word of text.split(",")) {
    const [, not, name, seconds = "0"] = word.match(/^(!?)([a-z-]+)(?:=(\d+))?$/) ?? [];
    if (!FLAGS.includes(name) || (not && name === "read-only")) continue;
    const others = control.flags.filter((flag) => rank(flag) !== rank(name));
    const added = not ? [] : [name === "pause-after" ? `${name}=${Number(seconds)}` : name];
    control.flags = [...others, ...added].sort((a, b) => rank(a) - rank(b));
  }
}

/** The client that a flag names. With no such flag it is the caller, or the terminal that shows the caller's session. */
export function targetControl({ call, tx, flags }: Context<unknown>, flag: string): ControlClient | undefined {
  const name = flags.get(flag)?.replace(/:$/, "");
  if (name === undefined) return call.ownClient(tx);
  const control = liveControls(tx).find((each) => [name, `/dev/${name}`].includes(controlName(each)));
  if (!control && /^client-\d+$/.test(name)) throw new Failure(`can't find client: ${name}`);
  return control;
}

/** Attaches a control client or a terminal. `detachesOthers` is the flag that sends the session's other clients away. */
export function attachCaller({ call, tx, flags }: Context<unknown>, session: Session, detachesOthers: string): void {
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

/** Records that a command has attached or detached WezTerm, which is an event. */
export function countAttachment(state: State, kind: "attached" | "detached"): void {
  state.attachments ??= { attached: 0, detached: 0 };
  state.attachments[kind]++;
}
