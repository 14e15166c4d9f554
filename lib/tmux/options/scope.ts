// Which set of options a command means, from its flags and its target.
import type { Place } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import type { Context } from "../queue/command.ts";
import { paneById } from "../targets/targets.ts";
import { definitionOf, levelOf, type OptionScope } from "./lookup.ts";

/** A scope, and as much of a place as it belongs to. */
export type Located = OptionScope & { target: Partial<Place> };

/**
 * A built-in option's level is its own. For a user's option, or for all options, the flags decide. `windows` is for the
 * commands that mean a window by default. With `-q`, a target that doesn't exist gives no scope, and no error.
 */
export async function findScope(
  context: Context<unknown>,
  windows: boolean,
  name?: string,
): Promise<Located | undefined> {
  const { tx, flags } = context;
  const { env } = tx.client;
  const asked = flags.has("s") ? "server" : flags.has("p") ? "pane" : windows || flags.has("w") ? "window" : "session";
  const fixed = name === undefined ? undefined : levelOf(name);
  const level = fixed === undefined ? asked : flags.has("p") && definitionOf(name!)!.perPane ? "pane" : fixed;
  if (level === "server" || (level !== "pane" && flags.has("g"))) {
    return { level, own: tx.state.options[level], parents: [], env, target: {} };
  }
  const target = (level === "pane" && paneById(context)) || await context.locate(windows ? "window" : "pane");
  const { options } = tx.state;
  const owner = target[level];
  if (!owner && flags.has("q")) return undefined;
  if (!owner) throw new Failure(flags.has("t") ? `no such ${level}: ${flags.get("t")}` : `no current ${level}`);
  const parents = level === "pane" ? [target.window!.options, options.window] : [options[level]];
  return { level, own: owner.options, parents, env, target };
}
