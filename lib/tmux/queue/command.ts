// A command is one record. The queue parses its flags and finds its target, so `run` is only the command itself.
import type { Mux } from "../../mux/mux.ts";
import type { Place } from "../../mux/state.ts";
import type { Call } from "./call.ts";
import type { Flags } from "../syntax/flags.ts";
import type { Statement } from "../syntax/parser.ts";
import type { TargetKind } from "../targets/targets.ts";

export interface Context<Target = Place> {
  call: Call;
  mux: Mux;
  flags: Flags;
  /** A block in braces is here as its text. */
  args: string[];
  /** The arguments as they were parsed, for a command that runs commands. */
  words: Statement["words"];
  target: Target;
  /** From `-s`, for a command that has a source. */
  source: Place;
  /** Expands a format for the target, or for another place. */
  expand(format: string, place?: Partial<Place>): Promise<string>;
}

interface Basics {
  name: string;
  alias?: string;
  usage: string;
  /** A letter with a colon takes a value. */
  flags: string;
  /** The fewest and the most arguments. None, if not given. */
  args?: [number, number];
  /** Whether the argument at a position may be a block of commands. */
  takesBlock?: (position: number) => boolean;
  source?: TargetKind;
  /** With no `-s`, the source is the marked pane if there is one. */
  prefersMarked?: boolean;
  /** With no `-t`, the target is the calling pane, not its window's active one. */
  prefersCaller?: boolean;
  /** Whether this use can be answered from the stored state alone, given a target that is known to exist. */
  isLight?: (flags: Flags, args: readonly string[]) => boolean;
  /** Implemented, if not given. A cosmetic command is accepted and has no effect. */
  status?: "cosmetic" | "unsupported";
  /** For the table in the docs: how it differs from tmux, or why it can't be had. */
  note?: string;
}

type Run<Target> = (context: Context<Target>) => void | Promise<void>;
type WithTarget = Basics & { target: TargetKind; run: Run<Place> };
/** A target that isn't found is no error. The command gets as much of it as was. */
type WithOptionalTarget = Basics & { optionalTarget?: TargetKind; run: Run<Partial<Place>> };

export type Command = Basics & { target?: TargetKind; optionalTarget?: TargetKind; run: Run<Place> };

export function command(record: WithTarget): Command;
export function command(record: WithOptionalTarget): Command;
export function command(record: Command): Command {
  return record;
}

export const MANY: number = Infinity;
