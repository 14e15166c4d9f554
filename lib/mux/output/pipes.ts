// A pipe's files. Its command reads and writes named pipes, which a small shell keeps open, so that it outlives any server.
import { attempt } from "../../os/failure.ts";
import { readText, remove, stat } from "../../os/paths.ts";
import { signal } from "../../os/processes.ts";
import { poll } from "../../os/wait.ts";
import { writeAtomically } from "../../store/files.ts";
import type { WezPaneId } from "../../wezterm/listing.ts";
import { type Instance, privatePath } from "../instance.ts";
import { leadsGroup } from "../keeper/records.ts";
import type { Pane, Pipe, State } from "../model/state.ts";
import type { Position } from "./position.ts";

/** How long a call waits for the server to pass on the last of a pane's output. */
const CLOSE_TIMEOUT = 3000;

/**
 * The shell that holds a pipe open. Its arguments are the start of the files' names, the command, the command's input and
 * output, and WezTerm's socket. Opening a pipe both ways first keeps the next opening from blocking. The
 * subshell has descriptor 4 for as long as the command runs, which is how the server knows that it does.
 */
export const HOLDER = `
exec 3<>"$1.out" 4<"$1.out" 5>"$1.out" 3<>"$1.in" 6<"$1.in" 7<"$3" 8>"$4" 3>&-
(exec 5>&- 6<&-; /bin/sh -c "$2" <&7 >&8 4<&- 7<&- 8>&-; exit) &
exec 4<&- 7<&- 8>&-
PATH=$PATH:/usr/bin:/bin
trap 'kill "$nap"; exit' TERM
echo $$ >"$1.pid"
while [ -p "$1.out" ] && [ -e "$5" ]; do
  sleep 10 5>&- 6<&- &
  nap=$!
  wait "$nap"
done
rm -f "$1.pid"
`;

/** The start of the names of a pipe's files. */
export function pipeBase(instance: Instance, id: number): string {
  return `${instance.path}/pipes/${id}`;
}

export function openPipeOf(state: State, pane: Pick<Pane, "id">): Pipe | undefined {
  return state.pipes?.find((pipe) => pipe.pane === pane.id && !pipe.isClosing);
}

/** How far a pipe has got with one of WezTerm's panes. */
export interface PipeProgress {
  wez?: WezPaneId;
  position?: Position;
  /** What has been read and not yet taken by the command, in base64. */
  unsent?: string;
  /** The last of the pane's output has been read. */
  isComplete?: boolean;
}

function progressPath(instance: Instance, id: number): string {
  return `${privatePath(instance)}/pipe-${id}`;
}

export function saveProgress(instance: Instance, id: number, progress: PipeProgress): void {
  writeAtomically(progressPath(instance, id), JSON.stringify(progress));
}

export function savedProgress(instance: Instance, id: number): PipeProgress | undefined {
  const text = readText(progressPath(instance, id));
  return attempt(() => JSON.parse(text!));
}

/** The command then reads the end of its input, once the server has let go too. */
export function releasePipe(instance: Instance, id: number): void {
  const base = pipeBase(instance, id);
  const holder = Number(readText(`${base}.pid`));
  if (holder && leadsGroup(holder)) signal(holder, "SIGTERM");
  for (const suffix of ["pid", "in", "out"]) remove(`${base}.${suffix}`);
  remove(progressPath(instance, id));
}

/** Waits for the server to read the last of the pane, for a pipe that `isClosing`. */
export async function awaitClosing(instance: Instance, id: number): Promise<void> {
  const isRead = (): boolean | undefined =>
    !stat(`${pipeBase(instance, id)}.out`) || savedProgress(instance, id)?.isComplete;
  await poll(isRead, { timeout: CLOSE_TIMEOUT });
}
