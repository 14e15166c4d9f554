// What is running in a pane, from the process table.
import type { Environment } from "../os/client.ts";
import { basename } from "../os/paths.ts";
import { type Process, ProcessTable } from "../os/processes.ts";
import type { Instance } from "./instance.ts";
import { programOf } from "./keeper/records.ts";
import type { Pane } from "./model/state.ts";

/** The answers hold for one moment: the table is read once. */
export class Programs {
  readonly #table = new ProcessTable();

  constructor(readonly instance: Instance, readonly env: Environment) {}

  /** The pane's own program: the one under the keeper, in a pane of ours. */
  async pid(pane: Pane): Promise<number | undefined> {
    if (pane.ours) return programOf(this.instance, pane);
    return pane.tty ? (await this.#table.load()).first(pane.tty)?.pid : undefined;
  }

  async #foreground(pane: Pane): Promise<Process | undefined> {
    const pid = await this.pid(pane);
    const own = pid === undefined ? undefined : (await this.#table.load()).find(pid);
    return own && (this.#table.find(own.foreground) ?? own);
  }

  /** The name of the program in front. */
  async command(pane: Pane): Promise<string> {
    const process = await this.#foreground(pane);
    return programName((process && this.#table.arguments(process.pid)[0]) || pane.command?.[0] || this.env.SHELL || "");
  }

  /** The name of its file, which a symbolic link makes differ. */
  async executable(pane: Pane): Promise<string | undefined> {
    const process = await this.#foreground(pane);
    return process && basename((await this.#table.load(process.pid)).executable(process.pid) ?? "");
  }

  async directory(pane: Pane): Promise<string | undefined> {
    const process = await this.#foreground(pane);
    return process && (await this.#table.load(process.pid)).directory(process.pid);
  }
}

/** The program in a command line, as tmux names a window after it. */
export function programName(command: string): string {
  const word = command.replace(/^"/, "").split('"')[0].replace(/^(exec )?[ -]*/, "").split(" ")[0];
  return word.startsWith("/") ? basename(word) : word;
}
