import { addressOf, type PaneAddress, type Pipe, placeOfPane } from "../../mux/model/state.ts";
import { presentPosition } from "../../mux/output/follower.ts";
import {
  awaitClosing,
  HOLDER,
  NAMED_PIPES,
  openPipeOf,
  pipeFolder,
  releasePipe,
  saveProgress,
} from "../../mux/output/pipes.ts";
import { type Position, positionAt } from "../../mux/output/position.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { makeFifo } from "../../os/descriptor.ts";
import { Failure } from "../../os/failure.ts";
import { readText } from "../../os/paths.ts";
import { poll } from "../../os/wait.ts";
import { privateFolder } from "../../store/files.ts";
import { expandFormat } from "../format/expand.ts";
import { Shell } from "../programs/shell.ts";
import type { Call } from "../queue/call.ts";
import { type Command, command } from "../queue/command.ts";

const START_TIMEOUT = 10_000;

/** tmux reads nothing from a program until the call that started it has run, so a pipe in that call gets all of it. */
async function startingPosition({ started, wezterm }: Call, pane: PaneAddress): Promise<Position | undefined> {
  if (!started.has(pane.id)) return await presentPosition(wezterm, pane);
  if (started.get(pane.id) === "opened") return undefined;
  const { top, width } = await wezterm.measure(pane.wez);
  return positionAt(top, width);
}

/** A pipe is opened under the lock, so that the pane can't close before its pipe is known. */
async function openPipe(call: Call, tx: Transaction, shell: Shell, script: string, pipe: Pipe): Promise<void> {
  const { instance, state } = tx;
  const pane = placeOfPane(state, pipe.pane)?.pane;
  if (!pane) throw new Failure("target pane has exited");
  const folder = privateFolder(pipeFolder(instance, pipe.id));
  try {
    const position = pipe.takesOutput ? await startingPosition(call, addressOf(pane)) : undefined;
    saveProgress(instance, pipe.id, { wez: pane.wez, position });
    for (const name of NAMED_PIPES) makeFifo(`${folder}/${name}`);
    shell.start(HOLDER, folder, script, `${pipe.takesOutput}`, `${pipe.givesInput}`, instance.socket);
    const hasStarted = await poll(() => readText(`${folder}/pid`), { timeout: START_TIMEOUT });
    if (!hasStarted) throw new Failure("the pipe's command didn't start");
  } catch (error) {
    releasePipe(instance, pipe.id);
    throw error;
  }
  // Another call may have opened one while this one waited for the last to close.
  const rival = openPipeOf(state, pane);
  if (rival) rival.isClosing = true;
  state.pipes = [...state.pipes ?? [], pipe];
}

export const pipePane: Command = command({
  name: "pipe-pane",
  alias: "pipep",
  usage: "[-IOo] [-t target-pane] [shell-command]",
  flags: "IOot:",
  args: [0, 1],
  target: "pane",
  note: "The command gets lines of plain text as they are drawn, not the program's own bytes. See events.md.",
  async run(context) {
    const { call, tx, flags, args, target, afterwards } = context;
    if (target.pane.dead) throw new Failure("target pane has exited");
    const old = openPipeOf(tx.state, target.pane);
    if (old) old.isClosing = true;
    const oldId = old?.id;
    const closeOld = (): Promise<void> | void => oldId === undefined ? undefined : awaitClosing(call.instance, oldId);
    if (!args[0] || (old && flags.has("o"))) return afterwards(closeOld);

    const script = await expandFormat({ call, tx, ...target }, args[0], true);
    const shell = new Shell(context);
    const givesInput = flags.has("I");
    const takesOutput = flags.has("O") || !givesInput;
    const pipe = { id: tx.state.next.serial++, pane: target.pane.id, givesInput, takesOutput };
    if (!old) return await openPipe(call, tx, shell, script, pipe);
    call.started.delete(pipe.pane);
    afterwards(async () => {
      await closeOld();
      await call.transact((tx) => openPipe(call, tx, shell, script, pipe));
    });
  },
});
