import { addressOf, type PaneAddress, type Pipe } from "../../mux/model/state.ts";
import { presentPosition } from "../../mux/output/follower.ts";
import { awaitClosing, HOLDER, openPipeOf, pipeBase, releasePipe, savePosition } from "../../mux/output/pipes.ts";
import { makeFifo } from "../../os/descriptor.ts";
import { Failure } from "../../os/failure.ts";
import { dirname, readText } from "../../os/paths.ts";
import { poll } from "../../os/wait.ts";
import { privateFolder } from "../../store/files.ts";
import { expandFormat } from "../format/expand.ts";
import { Shell } from "../programs/shell.ts";
import type { Call } from "../queue/call.ts";
import { type Command, command } from "../queue/command.ts";

const START_TIMEOUT = 10_000;

async function openPipe(call: Call, shell: Shell, script: string, pipe: Pipe, pane: PaneAddress): Promise<void> {
  const base = pipeBase(call.instance, pipe.id);
  privateFolder(dirname(base));
  try {
    if (pipe.takesOutput) savePosition(base, pane.wez, await presentPosition(call.wezterm, pane));
    makeFifo(`${base}.in`);
    makeFifo(`${base}.out`);
    const input = pipe.takesOutput ? `${base}.out` : "/dev/null";
    const output = pipe.givesInput ? `${base}.in` : "/dev/null";
    shell.start(HOLDER, base, script, input, output, pane.tty ?? "/", call.instance.socket);
    const hasStarted = await poll(() => readText(`${base}.pid`), { timeout: START_TIMEOUT });
    if (!hasStarted) throw new Failure("the pipe's command didn't start");
    await call.transact(({ state }) => {
      // Another call may have opened one meanwhile.
      const rival = openPipeOf(state, pane);
      if (rival) rival.isClosing = true;
      state.pipes = [...state.pipes ?? [], pipe];
    });
  } catch (error) {
    releasePipe(base);
    throw error;
  }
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
    const pane = addressOf(target.pane);
    const givesInput = flags.has("I");
    const pipe = { id: tx.state.next.serial++, pane: pane.id, givesInput, takesOutput: flags.has("O") || !givesInput };
    afterwards(async () => {
      await closeOld();
      await openPipe(call, shell, script, pipe, pane);
    });
  },
});
