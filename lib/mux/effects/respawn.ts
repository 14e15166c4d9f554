// Replaces the program of a pane that has a keeper.
import { Failure } from "../../os/failure.ts";
import { libc } from "../../os/libc.ts";
import { signal } from "../../os/processes.ts";
import { ignoringHangup } from "../../os/signals.ts";
import { resumeOutput } from "../../os/tty.ts";
import { scaled, within } from "../../os/wait.ts";
import type { Client } from "../../os/client.ts";
import type { Instance } from "../instance.ts";
import { groupsOf, hangUpGroups } from "../keeper/ending.ts";
import { JobPipe } from "../keeper/jobs.ts";
import { recordsOf } from "../keeper/records.ts";
import type { PaneAddress } from "../model/state.ts";
import { discardUnread, takeInputTurn } from "./input.ts";
import { RESET, writeToPane } from "./terminal.ts";

/** How long a program has to end after SIGHUP before it is killed. */
const HANGUP_GRACE = 1000;

async function endProgram(pipe: JobPipe, client: Client): Promise<boolean> {
  const record = recordsOf(pipe.instance, pipe.pane).at(-1);
  hangUpGroups(await groupsOf(record));
  const idle = pipe.untilIdle();
  if (await within(scaled(HANGUP_GRACE, client.env), idle) !== undefined) return await idle;
  // The caller may be in the program's own group, and has yet to start the next one.
  const callers = libc("getpgid")(client.pid);
  for (const group of await groupsOf(record)) signal(group === callers ? record!.pid : -group, "SIGKILL");
  return await idle;
}

/** `line` is the new program, from `jobLine`. */
export async function restart(instance: Instance, client: Client, pane: PaneAddress, line: string): Promise<void> {
  using _turn = await takeInputTurn(instance, pane);
  using pipe = new JobPipe(instance, pane);
  const hasStarted = await ignoringHangup(async () => {
    if (pane.tty) resumeOutput(pane.tty);
    if (!await endProgram(pipe, client)) return false;
    // What the last program left unread must not reach the next, where it could run as commands.
    await discardUnread(instance, pane);
    if (pane.tty) await writeToPane(pane, RESET);
    return await pipe.start(line);
  });
  if (!hasStarted) throw new Failure(`respawn pane failed: the program of pane %${pane.id} did not start`);
}
