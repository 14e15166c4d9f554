// Starts one agent in the new pane that has its shell, and sees what comes of it.
import type { Connection } from "../connection/connection.ts";
import { findPane, writeTo } from "../connection/panes.ts";
import { privatePath } from "../mux/instance.ts";
import { isShell, nameOf, readsTerminal } from "../os/argv.ts";
import { Failure } from "../os/failure.ts";
import { readText, remove } from "../os/paths.ts";
import { ProcessTable } from "../os/processes.ts";
import { quote } from "../os/quote.ts";
import { ownCommand } from "../os/self.ts";
import { isLineBuffered } from "../os/tty.ts";
import { poll } from "../os/wait.ts";
import { writeAtomically } from "../store/files.ts";
import { type Answer, answerPath, type Ticket } from "./ticket.ts";

/** How long a shell gets to come to its prompt, and then to run a command. */
const SHELL_TIMEOUT = 20_000;
/** These read single keys at their prompt. While one reads whole lines, a start-up file may be asking something. */
const LINE_EDITORS = /^(bash|zsh|fish)/;

async function awaitPrompt(tty: string): Promise<void> {
  const isAtPrompt = async (): Promise<boolean> => {
    const table = await new ProcessTable().load();
    const argv = table.foreground(tty).slice(0, 1).flatMap(({ pid }) => table.arguments(pid));
    const name = nameOf(argv);
    return isShell(name) && readsTerminal(argv) && !(LINE_EDITORS.test(name) && isLineBuffered(tty));
  };
  if (await poll(isAtPrompt, { timeout: SHELL_TIMEOUT, interval: 100 })) return;
  throw new Failure(`its shell came to no prompt within ${SHELL_TIMEOUT / 1000} seconds`);
}

/** A held agent's command is left typed at the prompt. */
export async function startInPane(connection: Connection, pane: string, ticket: Ticket): Promise<Answer> {
  const path = `${privatePath({ path: connection.identity })}/ticket-${pane.slice(1)}`;
  try {
    const { tty } = await findPane(connection, pane);
    await awaitPrompt(tty);
    writeAtomically(path, JSON.stringify(ticket));
    // The space keeps the line out of the history, where the shell is set to. It is also no "yes" to a question.
    await writeTo(connection, pane, ` ${quote(...ownCommand(), "--resume-ticket", path)}\r`, "type");
    const text = await poll(() => readText(answerPath(path)), { timeout: SHELL_TIMEOUT, interval: 100 });
    if (!text) throw new Failure("its shell did not run the command");
    const answer: Answer = JSON.parse(text);
    if ("hold" in answer) {
      await awaitPrompt(tty);
      await writeTo(connection, pane, answer.command, "paste");
    }
    return answer;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { failure: error.message };
  } finally {
    remove(path);
    remove(answerPath(path));
  }
}
