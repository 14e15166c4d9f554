// The folder of saved workspaces. Each run of WezTerm has one file, which is named as its instance is, and outlives it.
import { isInstancePath, isRunning } from "../mux/instance.ts";
import { attempt, Failure } from "../os/failure.ts";
import { basename, namesIn, readText, remove, stat } from "../os/paths.ts";
import { Document } from "../store/document.ts";
import { privateFolder } from "../store/files.ts";
import { lockAtOnce } from "../store/lock.ts";
import { isValidWorkspace, type Workspace, WORKSPACE_VERSION } from "./workspace.ts";

const KEPT = 5;

export interface Listed {
  /** The name of its instance. */
  run: string;
  /** Whether its WezTerm is still there. */
  isRunning: boolean;
  /** By `Date.now()`. */
  saved: number;
  /** The workspace, or why its file is refused. */
  contents: Workspace | Failure;
}

export class WorkspaceFolder {
  readonly path: string;

  /** `root` is the folder that holds the instances. */
  constructor(readonly root: string) {
    this.path = `${root}/workspaces`;
  }

  #document(run: string): Document<Workspace> {
    return new Document(`${this.path}/${run}.json`, WORKSPACE_VERSION, isValidWorkspace);
  }

  runs(): string[] {
    return namesIn(this.path).flatMap((name) => name.match(/^(.*)\.json$/)?.[1] ?? [])
      .filter((run) => isInstancePath(`${this.root}/${run}`));
  }

  /** Undefined if there is no such file. */
  read(run: string): Workspace | Failure | undefined {
    try {
      return this.#document(run).read();
    } catch (error) {
      if (error instanceof Failure) return error;
      throw error;
    }
  }

  /** Newest first. */
  async list(): Promise<Listed[]> {
    const all: Listed[] = [];
    for (const run of this.runs()) {
      const contents = this.read(run);
      if (!contents) continue;
      const path = `${this.root}/${run}`;
      const socket = readText(`${path}/socket`);
      const saved = contents instanceof Failure ? Number(stat(this.#document(run).path)?.mtime ?? 0) : contents.saved;
      all.push({ run, contents, saved, isRunning: socket !== undefined && await isRunning({ path, socket }) });
    }
    return all.sort((a, b) => b.saved - a.saved);
  }

  /** A workspace with no window has no file, so runs without agents don't push the others out. */
  write(run: string, workspace: Workspace): void {
    if (workspace.windows.length === 0) return remove(this.#document(run).path);
    privateFolder(this.path);
    this.#document(run).write(workspace);
  }

  /** Changes the workspace of a run that has ended. A file that is refused is left as it is. */
  edit(run: string, change: (workspace: Workspace) => void): void {
    using _held = lockAtOnce(this.path);
    const document = this.#document(run);
    const workspace = attempt(() => document.read());
    if (!workspace) return;
    change(workspace);
    document.write(workspace);
  }

  /** Deletes all but the last few. One whose WezTerm is running always stays, and so does a file that is refused. */
  async prune(): Promise<void> {
    const sound = (await this.list()).filter(({ contents }) => !(contents instanceof Failure));
    for (const { run, isRunning } of sound.slice(KEPT)) if (!isRunning) remove(this.#document(run).path);
  }
}

/** The name of the run that an instance's folder is for. */
export function runOf(instancePath: string): string {
  return basename(instancePath);
}

/** When a run began, by `Date.now()`. */
export function startOf(run: string): number {
  return Number(run.split("-")[1]);
}
