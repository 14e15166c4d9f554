// A command is one record. The queue parses its flags and finds its target, so `run` is only the command itself.
import type { Place } from "../../mux/model/state.ts";
import type { Effect, Transaction } from "../../mux/transaction.ts";
import type { Flags } from "../syntax/flags.ts";
import type { Statement } from "../syntax/parser.ts";
import type { TargetKind } from "../targets/targets.ts";
import type { Call, CommandFrame } from "./call.ts";

/** A command with its flags, ready to run. */
export interface Invocation {
  command: Command;
  flags: Flags;
  args: string[];
  words: Statement["words"];
  line: number;
  group: number;
}

export interface Nesting {
  /** By default, the frame of the command that runs them. */
  frame?: CommandFrame;
  /** The commands come from a file. */
  isFile?: boolean;
  /** Called once they have all run. */
  then?(): void;
}

export interface Context<Target = Place> {
  call: Call;
  tx: Transaction;
  flags: Flags;
  /** A block in braces is here as its text. */
  args: string[];
  /** The arguments as they were parsed, for a command that runs commands. */
  words: Statement["words"];
  target: Target;
  /** From `-s`, for a command that has a source. */
  source: Place;
  /** As much of `-t` as exists, for a command whose record names no target because it often needs none. */
  locate(kind: TargetKind): Promise<Partial<Place>>;
  /** Expands a format for the target, or for another place. */
  expand(format: string, place?: Partial<Place>): Promise<string>;
  /** Ends the transaction after this command, and does the rest of its work then. The next command waits for that. */
  afterwards(effect: Effect): void;
  /** Runs commands before those that follow this one. */
  runNext(invocations: Invocation[], nesting?: Nesting): void;
}

/** Who runs a command, and on which model. */
export type Asker = Pick<Context<unknown>, "call" | "tx">;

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
  /** With no `-t`, the target is the calling pane, unless the caller itself has made another one active. */
  prefersCaller?: boolean;
  /** Its `-t` names a pane, which it looks for itself, and only if it needs to. */
  findsOwnPane?: boolean;
  /** Its slow part may take any length of time, so a hang-up then ends the caller. */
  waits?: boolean;
  /** Implemented, if not given. A cosmetic command is accepted and has no effect. */
  status?: "cosmetic" | "unsupported";
  /** For the table in the docs: how it differs from tmux, or why it can't be had. */
  note?: string;
}

type Runner<Target> = (context: Context<Target>) => void | Promise<void>;
type WithTarget = Basics & { target: TargetKind; run: Runner<Place> };
/** A target that isn't found is no error. The command gets as much of it as was. */
type WithOptionalTarget = Basics & { optionalTarget?: TargetKind; run: Runner<Partial<Place>> };

export type Command = Basics & { target?: TargetKind; optionalTarget?: TargetKind; run: Runner<Place> };

export function command(record: WithTarget): Command;
export function command(record: WithOptionalTarget): Command;
export function command(record: Command): Command {
  return record;
}

export const MANY: number = Infinity;
