// The control clients in the model.
import { type ControlClient, now, type Session, type State } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { isAlive } from "../../os/processes.ts";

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

export function controlOf(state: State, pid: number): ControlClient | undefined {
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
  control.switches = (control.switches ?? 0) + 1;
  return control;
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
