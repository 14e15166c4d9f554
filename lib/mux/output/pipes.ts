// A pipe's folder. A small shell runs its command, so that the pipe outlives any server. Text passes between the two in plain
// files, since even a read-only sandbox can write to a named pipe. The named pipes only say when to look.
//
//   out.N     the Nth piece of the pane's output. The shell removes it once the command has taken it.
//   in        a piece of the command's output. The server removes it.
//   printed   a named pipe, on which a line says that there may be another out.N
//   taken     a named pipe, on which a line says that `in` may have gone
//   running   a named pipe that has a reader for as long as the command runs
//   pid       the shell's
//   progress  how far the server has got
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

export const NAMED_PIPES: readonly string[] = ["printed", "taken", "running"];

/**
 * The shell's script. Its arguments are the folder, the command, whether that takes output and gives input, and WezTerm's
 * socket. Opening a pipe both ways first keeps the next opening from blocking. The script keeps the ends for writing, so
 * its two loops stop when it does.
 */
export const HOLDER = `
feed() {
  PATH=$PATH:/usr/bin:/bin count=1
  while TMOUT=0 read -r line <&4; do
    while [ -e "$1/out.$count" ]; do
      cat "$1/out.$count" && rm "$1/out.$count" || return
      count=$((count + 1))
    done
  done
}
collect() {
  PATH=$PATH:/usr/bin:/bin
  while dd bs=65536 count=1 of="$1/in.draft" && [ -s "$1/in.draft" ] && mv "$1/in.draft" "$1/in"; do
    while [ -e "$1/in" ]; do TMOUT=0 read -r line <&6 || return; done
  done
}
exec 3<>"$1/printed" 4<"$1/printed" 5>"$1/printed" 3>&-
exec 3<>"$1/taken" 6<"$1/taken" 7>"$1/taken" 3>&-
exec 3<>"$1/running" 8<"$1/running" 3>&-
(exec 5>&- 6<&- 7>&- 8<&-; [ "$3" = false ] || feed "$1") | (
  exec 4<&- 5>&- 7>&-
  if [ "$4" = false ]; then /bin/sh -c "$2" 6<&- 8<&-; else /bin/sh -c "$2" 6<&- 8<&- | collect "$1"; fi
  exit
) &
exec 4<&- 6<&- 8<&-
PATH=$PATH:/usr/bin:/bin
trap 'kill "$nap"; exit' TERM
echo $$ >"$1/pid"
while [ -d "$1" ] && [ -e "$5" ]; do
  sleep 10 5>&- 7>&- &
  nap=$!
  wait "$nap"
done
rm -f "$1/pid"
`;

export function pipeFolder(instance: Instance, id: number): string {
  return `${privatePath(instance)}/pipe-${id}`;
}

export function openPipeOf(state: State, pane: Pick<Pane, "id">): Pipe | undefined {
  return state.pipes?.find((pipe) => pipe.pane === pane.id && !pipe.isClosing);
}

/** How far a pipe has got with one of WezTerm's panes. */
export interface PipeProgress {
  wez?: WezPaneId;
  position?: Position;
  /** How many pieces of output have been made. */
  pieces?: number;
  /** The last of the pane's output has been read. */
  isComplete?: boolean;
}

function progressPath(instance: Instance, id: number): string {
  return `${pipeFolder(instance, id)}/progress`;
}

export function saveProgress(instance: Instance, id: number, progress: PipeProgress): void {
  writeAtomically(progressPath(instance, id), JSON.stringify(progress));
}

export function savedProgress(instance: Instance, id: number): PipeProgress | undefined {
  const text = readText(progressPath(instance, id));
  return attempt(() => JSON.parse(text!));
}

/** The command then reads the end of its input. */
export function releasePipe(instance: Instance, id: number): void {
  const folder = pipeFolder(instance, id);
  const holder = Number(readText(`${folder}/pid`));
  if (holder && leadsGroup(holder)) signal(holder, "SIGTERM");
  remove(folder);
}

/** Waits for the server to read the last of the pane, for a pipe that `isClosing`. */
export async function awaitClosing(instance: Instance, id: number): Promise<void> {
  const isRead = (): boolean | undefined => !stat(pipeFolder(instance, id)) || savedProgress(instance, id)?.isComplete;
  await poll(isRead, { timeout: CLOSE_TIMEOUT });
}
