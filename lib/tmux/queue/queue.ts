// Runs commands: finds each one's targets, calls it, and applies what it did to the model.
import type { Instance } from "../../mux/instance.ts";
import { hasKeeper } from "../../mux/keeper.ts";
import type { Caller, Mux } from "../../mux/mux.ts";
import { Programs } from "../../mux/programs.ts";
import { type Place, placeOfPane } from "../../mux/state.ts";
import type { Client } from "../../os/client.ts";
import { Failure } from "../../os/failure.ts";
import { Unreachable } from "../../wezterm/cli.ts";
import { expandFormat } from "../format/expand.ts";
import { paint } from "../style/paint.ts";
import { splitArguments, type Statement } from "../syntax/parser.ts";
import { findTarget, searchTarget } from "../targets/targets.ts";
import { Call } from "./call.ts";
import { compile, type Invocation, parse } from "./compile.ts";
import { remember, Unsupported } from "./missing.ts";

/** How deep commands may run commands. An alias can call itself through `if-shell`. */
const MAX_DEPTH = 200;

/** The usual calls that always start with WezTerm's listing. */
const ALWAYS_LISTING = ("list-panes lsp list-windows lsw list-sessions ls display-message display has-session " +
  "capture-pane send-keys split-window select-layout resize-pane kill-pane").split(" ");

/** An error that ends the whole call, not just its line. */
export class Fatal extends Failure {}

/** Runs a tmux command line on WezTerm, and gives its exit status. */
export async function runArguments(
  instance: Instance,
  caller: Caller,
  args: string[],
  client: Client,
): Promise<number> {
  const call = new Call(instance, caller, client);
  try {
    await runAll(call, await compile(call, await call.open(ALWAYS_LISTING.includes(args[0])), splitArguments(args)));
  } catch (error) {
    report(call, error);
  } finally {
    call.release();
  }
  return call.status;
}

/** Runs the commands that are one argument of another. */
export async function runArgument(call: Call, word: string | Statement[]): Promise<void> {
  const mux = await call.open();
  const statements = typeof word === "string"
    ? (await parse(call, mux, word)).map((each) => ({ ...each, group: 0 }))
    : word;
  await runAll(call, await compile(call, mux, statements));
}

export async function runAll(call: Call, invocations: Invocation[]): Promise<void> {
  if (call.depth >= MAX_DEPTH) throw new Fatal(`commands are nested more than ${MAX_DEPTH} deep`);
  call.depth++;
  let failedGroup: number | undefined;
  try {
    for (const invocation of invocations) {
      if (invocation.group === failedGroup) continue;
      await runOne(call, invocation).catch(async (error) => {
        if (error instanceof Unreachable || error instanceof Fatal) throw error;
        report(call, error);
        failedGroup = invocation.group;
        // What a command did before it failed stands, as in tmux. If that can't be applied, it is dropped.
        await call.held?.apply().catch(() => call.release());
      });
    }
  } finally {
    call.depth--;
  }
}

function report(call: Call, error: unknown): void {
  if (!(error instanceof Failure)) throw error;
  if (error instanceof Unsupported) remember(call.instance, call.client.env, error.message);
  call.fail(error.message);
}

async function runOne(call: Call, invocation: Invocation): Promise<void> {
  const { command, flags, args, words } = invocation;
  const mux = await call.open();
  const isLight = canSkipListing(mux, invocation);
  if (!isLight) await mux.refresh();
  call.programs = new Programs(call.instance);

  const marked = command.prefersMarked ? placeOfPane(mux.state, mux.state.marked) : undefined;
  const source = command.source && await findTarget(call, mux, flags.get("s"), command.source, marked);
  const own = command.prefersCaller && !flags.get("t") && call.current === undefined ? call.ownPlace(mux) : undefined;
  const target = command.target
    ? await findTarget(call, mux, flags.get("t"), command.target, own)
    : (await searchTarget(call, mux, command.optionalTarget && flags.get("t"), command.optionalTarget ?? "pane", own))
      .found;
  const expand = (format: string, place: Partial<Place> = target): Promise<string> =>
    expandFormat({ call, mux, ...place, extra: { command: command.name } }, format);

  await command.run({ call, mux, flags, args, words, target: target as Place, source: source as Place, expand });
  if (call.held !== mux) return await call.held?.apply();
  await mux.apply();
  await paint(call, mux, isLight ? [target] : undefined);
}

/** Most of a team's calls set an option on a pane of ours, which its live keeper vouches for. */
function canSkipListing(mux: Mux, { command, flags, args }: Invocation): boolean {
  if (!command.isLight?.(flags, args)) return false;
  if (!command.target && !command.optionalTarget) return true;
  const target = flags.get("t");
  if (target === undefined) return flags.has("g") || flags.has("s");
  const place = /^%\d+$/.test(target) && placeOfPane(mux.state, Number(target.slice(1)));
  return !!place && place.pane.tty !== undefined && hasKeeper(mux.instance, place.pane);
}
