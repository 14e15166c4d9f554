// From a hook's name to the commands that it runs.
import { focusedPlace, shownWindow } from "../../mux/events/changes.ts";
import { MAX_HOOK_DEPTH } from "../../mux/events/listeners.ts";
import {
  activePlace,
  type Event,
  findPlace,
  type Place,
  placeOfPane,
  placeOfWindow,
  type State,
} from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { expandFormat } from "../format/expand.ts";
import { valueAt } from "../options/lookup.ts";
import type { Call, CommandFrame } from "./call.ts";
import type { Context, Invocation } from "./command.ts";
import { compileArgument, describe } from "./compile.ts";
import { windowName } from "../targets/names.ts";

/** These come once their subject has gone. As in tmux, their hooks act on what is nearest. */
const ENDINGS = ["pane-exited", "window-unlinked", "session-closed", "client-detached"];

/** A hook's commands, with what they act on. */
export interface Firing {
  invocations: Invocation[];
  frame: CommandFrame;
}

const OPENERS = ["new-session", "new-window", "split-window"];
/** The commands that all count as `select-window`. */
const SELECTORS = ["select-window", "next-window", "previous-window", "last-window"];

/** `variables` are the `hook_*` formats. */
export async function prepareHook(
  call: Call,
  tx: Transaction,
  name: string,
  place: Partial<Place>,
  variables: Record<string, string> = {},
): Promise<Firing> {
  const value = valueAt(tx, place, name) ?? {};
  const texts = typeof value !== "string" ? Object.values(value) : name.startsWith("@") ? [value] : [];
  const invocations: Invocation[] = [];
  for (const [group, text] of texts.entries()) {
    // A command that fails skips only the rest of its own entry.
    for (const each of await compileArgument(call, tx, text)) invocations.push({ ...each, group });
  }
  const pinned = { window: place.window?.id };
  return { invocations, frame: { current: place.pane?.id, pinned, hook: { hook: name, ...variables } } };
}

/** Every value that a session's hook has, in any session. */
function valuesOf({ options, sessions }: State, name: string): string[] {
  const everywhere = [options.session, ...sessions.map((session) => session.options)];
  return everywhere.flatMap((each) => Object.values(each[name] ?? {}));
}

/** Whether a command that is run in a frame may have a hook of this name to run. */
export function mayFire(tx: Transaction, frame: CommandFrame, name: string): boolean {
  return !frame.hook && tx.hookDepth < MAX_HOOK_DEPTH && valuesOf(tx.state, name).length > 0;
}

export function afterHookOf({ command }: Invocation): string {
  return `after-${SELECTORS.includes(command.name) ? "select-window" : command.name}`;
}

/** The formats that tell a hook of the command that it follows. */
export function commandVariables(invocation: Invocation): Record<string, string> {
  const { command, flags, args } = invocation;
  const variables: Record<string, string> = { hook_arguments: describe(invocation).slice(command.name.length + 1) };
  args.forEach((arg, i) => variables[`hook_argument_${i}`] = arg);
  for (const flag of flags.names()) {
    const takesValue = command.flags.includes(`${flag}:`);
    variables[`hook_flag_${flag}`] = takesValue ? flags.get(flag)! : "1";
    if (takesValue) flags.all(flag).forEach((value, i) => variables[`hook_flag_${flag}_${i}`] = value);
  }
  return variables;
}

/** The hook's pane, if it has one of its own. Undefined if the hook is not to run. */
export type Subject = { pane?: number } | undefined;

/** Finds the pane that an `after-*` hook acts on. Call this before the command runs, and what it gives after. */
export async function watchSubject({ command, flags }: Invocation, context: Context): Promise<() => Subject> {
  const { tx } = context;
  await tx.list();
  if (OPENERS.includes(command.name)) {
    const first = tx.state.next.pane;
    return () => {
      const opened = findPlace(tx.state, (pane) => pane.id >= first);
      return opened && { pane: opened.pane.id };
    };
  }
  if (SELECTORS.includes(command.name)) return () => ({ pane: activePlace(context.target.session).pane.id });
  const { window, pane }: Partial<Place> = command.findsOwnPane ? await context.locate("pane") : context.target;
  if (command.name === "select-pane") {
    const before = window?.active;
    return () => window?.active === before || flags.has("l") ? undefined : { pane: window?.active };
  }
  // A command that has closed its target leaves the hook to the current pane.
  return () => ({ pane: placeOfPane(tx.state, pane?.id)?.pane.id });
}

/** Where an event happened. A hook runs a moment later, and if that place has closed meanwhile, it has no pane. */
function placeOf({ state }: Transaction, { name, at }: Event): Partial<Place> {
  const session = state.sessions.find(({ id }) => id === at.session);
  const inSession = session && placeOfWindow(state, shownWindow(session));
  const inWindow = placeOfWindow(state, at.window);
  const pane = placeOfPane(state, at.pane);
  if (pane || ENDINGS.includes(name)) return pane ?? inWindow ?? inSession ?? focusedPlace(state) ?? {};
  if (at.pane !== undefined) return { session: inWindow?.session ?? session, window: inWindow?.window };
  if (at.window !== undefined) return inWindow ?? { session };
  return (at.session === undefined ? focusedPlace(state) : inSession) ?? {};
}

/** The hook that an event fires. */
export async function prepareEventHook(call: Call, tx: Transaction, event: Event): Promise<Firing> {
  await tx.list();
  const { session, window, pane, client } = event;
  const place = placeOf(tx, event);
  const variables: Record<string, string> = {};
  if (session) {
    variables.hook_session = `$${session.id}`;
    variables.hook_session_name = session.name;
  }
  if (window) {
    const isOpen = place.window?.id === window.id;
    variables.hook_window = `@${window.id}`;
    variables.hook_window_name = window.name ||
      (isOpen ? await windowName(call, tx, place.session!, place.window!) : "");
  }
  if (pane !== undefined) variables.hook_pane = `%${pane}`;
  if (client !== undefined) variables.hook_client = client || await expandFormat({ call, tx }, "#{client_name}");
  return await prepareHook(call, tx, event.name, place, variables);
}
