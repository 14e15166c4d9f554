// The commands that this server has been given: a queue for each pane, and the recent results.
import type { Connection } from "../../connection/connection.ts";
import { findPane } from "../../connection/panes.ts";
import type { Client } from "../../os/client.ts";
import { Failure } from "../../os/failure.ts";
import { z } from "../sdk.ts";
import { echo } from "../tool.ts";
import { TrackedCommand } from "./command.ts";
import type { ShellType } from "./shell.ts";
import { Spool } from "./spool.ts";

/** The oldest results are forgotten past either of these. */
const KEPT_COMMANDS = 500;
const KEPT_CHARACTERS = 16 * 2 ** 20;

/** Text that was only typed. */
export interface UntrackedCommand {
  id: string;
  pane: string;
  text: string;
}

export type KnownCommand = TrackedCommand | UntrackedCommand;

export class CommandTracker implements Disposable {
  readonly #spool: Spool;
  readonly #known = new Map<string, KnownCommand>();
  /** The last command of each pane's queue. */
  readonly #tails = new Map<string, TrackedCommand>();
  #admissions: Promise<unknown> = Promise.resolve();

  /** `changed` is told when the list of commands changes. */
  constructor(client: Client, readonly fallback: ShellType | undefined, readonly changed: () => void) {
    this.#spool = new Spool(client);
  }

  find(id: string): KnownCommand | undefined {
    return this.#known.get(id);
  }

  /** Oldest first. */
  all(): KnownCommand[] {
    return [...this.#known.values()];
  }

  /** Returns once the command has started, or has a place in its pane's queue. */
  async submit(
    connect: () => Promise<Connection>,
    target: string,
    text: string,
    signal?: AbortSignal,
  ): Promise<TrackedCommand> {
    if (text.includes("\0")) throw new Failure("the command holds a NUL character, which no shell can take");
    // Commands queue in the order that they were asked for, however long each takes to find its pane.
    const admission = this.#admissions.then(async () => {
      const connection = await connect();
      return { connection, pane: await findPane(connection, target) };
    });
    this.#admissions = admission.then(() => {}, () => {});
    const { connection, pane } = await admission;
    signal?.throwIfAborted();

    const command = new TrackedCommand(connection, pane.id, text);
    const key = `${connection.identity} ${pane.id}`;
    const previous = this.#tails.get(key);
    const isFirst = !previous && command.takeTurn();
    this.#tails.set(key, command);
    command.ended.then(() => {
      if (this.#tails.get(key) === command) this.#tails.delete(key);
      this.#forgetOld();
    });
    signal?.addEventListener("abort", () => command.cancel());
    if (isFirst) await command.start(pane, this.#spool, this.fallback);
    else command.startAfter(previous, this.#spool, this.fallback);
    this.#remember(command);
    return command;
  }

  noteUntracked(pane: string, text: string): UntrackedCommand {
    const command = { id: crypto.randomUUID(), pane, text };
    this.#remember(command);
    return command;
  }

  #remember(command: KnownCommand): void {
    this.#known.set(command.id, command);
    this.#forgetOld();
    this.changed();
  }

  #forgetOld(): void {
    let [count, size] = [0, 0];
    for (const command of this.all().reverse()) {
      const isTracked = command instanceof TrackedCommand;
      if (isTracked && !command.result) continue;
      if (++count > KEPT_COMMANDS || size > KEPT_CHARACTERS) this.#known.delete(command.id);
      size += command.text.length + (isTracked ? command.result!.text.length : 0);
    }
  }

  [Symbol.dispose](): void {
    this.#spool[Symbol.dispose]();
  }
}

export const REPORT: z.ZodRawShape = {
  commandId: z.string(),
  paneId: z.string(),
  command: z.string(),
  status: z.enum(["pending", "completed", "error"]),
  exitCode: z.number().optional().describe("Missing while pending, and if the shell never gave one"),
  output: z.string().optional(),
  note: z.string().optional().describe("Why output is missing, or why the command has no exit code"),
};

export function resultUri(id: string): string {
  return `tmux://command/${id}/result`;
}

/** A command's state, in the words that clients of tmux-mcp parse, and as data. */
export async function report(command: KnownCommand): Promise<{ text: string; data: Record<string, unknown> }> {
  const about = { commandId: command.id, paneId: command.pane, command: echo(command.text) };
  if (!(command instanceof TrackedCommand)) {
    const note = "This text was only typed, so it has no status or output. Use capture-pane to see what it did.";
    const text = `Status: pending\nCommand: ${about.command}\n\n--- Message ---\n${note}`;
    return { text, data: { ...about, status: "pending", note } };
  }
  const soFar = await command.progress();
  if (!command.result) {
    const note = command.isQueued ? `waiting for an earlier command in pane ${command.pane}` : soFar?.note;
    const text = `Command still executing...\nStarted: ${command.created.toISOString()}\nCommand: ${about.command}` +
      (note ? `\nNote: ${note}` : "") + (soFar?.text ? `\n\n--- Output so far ---\n${soFar.text}` : "");
    return { text, data: { ...about, status: "pending", output: soFar?.text, note } };
  }
  const { exitCode, text: output, note } = command.result;
  const status = exitCode === 0 ? "completed" : "error";
  const text = `Status: ${status}\nExit code: ${exitCode ?? "unknown"}\nCommand: ${about.command}\n` +
    `${note ? `Note: ${note}\n` : ""}\n--- Output ---\n${output}`;
  return { text, data: { ...about, status, exitCode, output, note } };
}
