// From a hook's name to the commands that it runs.
import { MAX_HOOK_DEPTH } from "../../mux/events/listeners.ts";
import type { Place, State } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { valueAt } from "../options/lookup.ts";
import type { Call, Frame } from "../queue/call.ts";
import type { Invocation } from "../queue/command.ts";
import { compileArgument, describe } from "../queue/compile.ts";

/** A hook's commands, with what they act on. */
export interface Firing {
  invocations: Invocation[];
  frame: Frame;
}

/** These count as `select-window`. */
const WINDOW_STEPS = ["next-window", "previous-window", "last-window"];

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
export function mayFire(tx: Transaction, frame: Frame, name: string): boolean {
  return !frame.hook && tx.hookDepth < MAX_HOOK_DEPTH && valuesOf(tx.state, name).length > 0;
}

export function afterHookOf({ command }: Invocation): string {
  return `after-${WINDOW_STEPS.includes(command.name) ? "select-window" : command.name}`;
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
