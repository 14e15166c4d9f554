// The folder where this server leaves scripts for shells, and shells report back.
import { homeStateFolder } from "../../connection/turns.ts";
import type { Client } from "../../os/client.ts";
import { attempt } from "../../os/failure.ts";
import { namesIn, readText, remove } from "../../os/paths.ts";
import { isAlive } from "../../os/processes.ts";
import { privateFolder, writeAtomically } from "../../store/files.ts";

/** The files of one command. */
export interface CommandFiles extends Disposable {
  scriptPath: string;
  reportPath: string;
  report(): { hasStarted: boolean; exitCode?: number };
}

export class Spool implements Disposable {
  #folder?: string;
  #count = 0;
  #watcher?: Deno.FsWatcher;
  readonly #open = new Map<string, () => void>();

  constructor(readonly client: Client) {}

  /** `changed` is called when the shell reports something. The system tells of that, so nothing polls. */
  open(changed: () => void): CommandFiles {
    const folder = this.#makeFolder();
    const scriptPath = `${folder}/${++this.#count}`;
    const reportPath = `${scriptPath}.report`;
    writeAtomically(reportPath, "");
    this.#open.set(reportPath, changed);
    // Without a watcher, of which the system has only so many, a command's end is noticed when it is asked for.
    this.#watcher ??= attempt(() => this.#watch(folder));
    return {
      scriptPath,
      reportPath,
      report() {
        const [, started, code] = (readText(reportPath) ?? "").match(/^(started\n)?(?:(\d+)\n)?/)!;
        return { hasStarted: (started ?? code) !== undefined, exitCode: code === undefined ? undefined : Number(code) };
      },
      [Symbol.dispose]: () => {
        this.#open.delete(reportPath);
        for (const path of [scriptPath, reportPath]) remove(path);
      },
    };
  }

  #makeFolder(): string {
    const root = homeStateFolder(this.client.env, "commands");
    if (!this.#folder) {
      for (const name of namesIn(root)) if (!isAlive(Number(name))) remove(`${root}/${name}`);
    }
    return this.#folder = privateFolder(`${root}/${this.client.pid}`);
  }

  #watch(folder: string): Deno.FsWatcher {
    const watcher = Deno.watchFs(folder, { recursive: false });
    (async () => {
      for await (const { kind } of watcher) {
        if (kind !== "modify") continue;
        for (const changed of [...this.#open.values()]) changed();
      }
    })().catch(() => this.#watcher = undefined);
    return watcher;
  }

  [Symbol.dispose](): void {
    if (this.#folder) remove(this.#folder);
  }
}
