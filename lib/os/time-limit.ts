// A regular expression that someone else wrote may backtrack for ever, so it is matched under a time limit.
import { type Context, createContext, Script } from "node:vm";

let timed: { script: Script; context: Context } | undefined;

/** Undefined if the action is stopped. Only a script can have a limit, but that covers the functions that it calls. */
export function withTimeLimit<T>(timeout: number, action: () => T): T | undefined {
  timed ??= { script: new Script("action()"), context: createContext({}) };
  timed.context.action = action;
  try {
    return timed.script.runInContext(timed.context, { timeout });
  } catch {
    return undefined;
  }
}
