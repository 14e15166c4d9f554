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
  pid(pane: Pane): number | undefined {
    return pane.ours ? programOf(this.instance, pane) : pane.tty ? this.#table.first(pane.tty)?.pid : undefined;
  }

  #foreground(pane: Pane): Process | undefined {
    const pid = this.pid(pane);
    const own = pid === undefined ? undefined : this.#table.find(pid);
    return own && (this.#table.find(own.foreground) ?? own);
  }

  /** The name of the program in front. */
  command(pane: Pane): string {
    const process = this.#foreground(pane);
    return programName((process && this.#table.arguments(process.pid)[0]) || pane.command?.[0] || this.env.SHELL || "");
  }

  /** The name of its file, which a symbolic link makes differ. */
  executable(pane: Pane): string | undefined {
    const process = this.#foreground(pane);
    return process && basename(this.#table.executable(process.pid) ?? "");
  }

  directory(pane: Pane): string | undefined {
    const process = this.#foreground(pane);
    return process && this.#table.directory(process.pid);
  }
}

/** The program in a command line, as tmux names a window after it. */
export function programName(command: string): string {
  const word = command.replace(/^"/, "").split('"')[0].replace(/^(exec )?[ -]*/, "").split(" ")[0];
  return word.startsWith("/") ? basename(word) : word;
}
