// The folder of saved workspaces. Each run of WezTerm has one file, which is named as its instance is, and outlives it.
// An agent that ends while its WezTerm goes on gets a workspace of its own, in the folder `ended`.
import { isInstancePath, isRunning } from "../mux/instance.ts";
import { attempt, Failure } from "../os/failure.ts";
import { basename, dirname, namesIn, readText, remove, stat } from "../os/paths.ts";
import { Document } from "../store/document.ts";
import { privateFolder, writeDurably } from "../store/files.ts";
import { lockAtOnce } from "../store/lock.ts";
import {
  agentsIn,
  isValidWorkspace,
  type SavedPane,
  type Workspace,
  WORKSPACE_VERSION,
  workspaceOf,
} from "./workspace.ts";

const KEPT_RUNS = 5;
const KEPT_AGENTS = 20;

export interface Listed {
  /** The name of its instance, or of its file under `ended`. */
  name: string;
  /** Whether its WezTerm is still there. */
  isRunning: boolean;
  /** When its WezTerm or its agent was last seen running, by `Date.now()`. */
  ended: number;
  /** The workspace, or why its file is refused. */
  contents: Workspace | Failure;
}

export class WorkspaceFolder {
  readonly path: string;

  /** `root` is the folder that holds the instances. */
  constructor(readonly root: string) {
    this.path = `${root}/workspaces`;
  }

  #document(name: string): Document<Workspace> {
    return new Document(`${this.path}/${name}.json`, WORKSPACE_VERSION, isValidWorkspace, writeDurably);
  }

  #timeOf(name: string): number {
    return Number(stat(this.#document(name).path)?.mtime ?? 0);
  }

  /** Undefined if there is no such file. */
  read(name: string): Workspace | Failure | undefined {
    try {
      return this.#document(name).read();
    } catch (error) {
      if (error instanceof Failure) return error;
      throw error;
    }
  }

  async isRunning(run: string): Promise<boolean> {
    const path = `${this.root}/${run}`;
    const socket = readText(`${path}/socket`);
    return socket !== undefined && await isRunning({ path, socket });
  }

  async #list(prefix: string): Promise<Listed[]> {
    const names = namesIn(`${this.path}/${prefix}`).flatMap((file) => file.match(/^(.*)\.json$/)?.[1] ?? []);
    const all: Listed[] = [];
    for (const name of names.filter((each) => isInstancePath(`${this.root}/${each}`)).map((each) => prefix + each)) {
      const contents = this.read(name);
      if (!contents) continue;
      const ended = (contents instanceof Failure ? undefined : contents.ended) ?? this.#timeOf(name);
      all.push({ name, contents, ended, isRunning: await this.isRunning(name) });
    }
    return all.sort((a, b) => b.ended - a.ended);
  }

  /** The workspace of each run of WezTerm, the last to end first. */
  runs(): Promise<Listed[]> {
    return this.#list("");
  }

  /** The agents that have ended by themselves, the last first. */
  endedAgents(): Promise<Listed[]> {
    return this.#list("ended/");
  }

  /** A workspace with no window has no file, so runs without agents don't push the others out. */
  write(name: string, workspace: Workspace): void {
    const document = this.#document(name);
    if (workspace.windows.length === 0) return remove(document.path);
    privateFolder(dirname(document.path));
    document.write(workspace);
  }

  /** Notes that a run has lasted until now. Nothing may be left to do so when it ends. */
  touch(run: string): void {
    attempt(() => Deno.utimeSync(this.#document(run).path, new Date(), new Date()));
  }

  /** Changes a workspace whose run has ended. A file that is refused is left as it is. */
  edit(name: string, change: (workspace: Workspace) => void): void {
    using _held = lockAtOnce(this.path);
    const document = this.#document(name);
    const workspace = attempt(() => document.read());
    if (!workspace) return;
    workspace.ended ??= this.#timeOf(name);
    change(workspace);
    document.write(workspace);
  }

  /** Deletes all but the last few runs that have ended. A file that is refused stays. */
  async prune(): Promise<void> {
    const ended = (await this.runs()).filter(({ contents, isRunning }) => !isRunning && !(contents instanceof Failure));
    for (const { name } of ended.slice(KEPT_RUNS)) remove(this.#document(name).path);
  }

  /** Keeps an agent that has ended, in place of an earlier end of the same conversation. */
  async keepEnded(pane: SavedPane, ended: number): Promise<void> {
    const { sessionId } = pane.agent!;
    const isSame = ({ contents }: Listed): boolean =>
      sessionId !== undefined && !(contents instanceof Failure) && agentsIn(contents)[0]?.sessionId === sessionId;
    const former = await this.endedAgents();
    this.write(`ended/${crypto.randomUUID().slice(0, 8)}-${ended}`, { ...workspaceOf(pane, ended), ended });
    const surplus = former.filter((each) => !isSame(each)).slice(KEPT_AGENTS - 1);
    for (const { name } of [...former.filter(isSame), ...surplus]) remove(this.#document(name).path);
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
