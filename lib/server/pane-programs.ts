// Finds the programs that run in a WezTerm's panes, without asking WezTerm.
import { isMac } from "../os/libc.ts";
import { namesIn, stat } from "../os/paths.ts";
import { ProcessTable } from "../os/processes.ts";
import { ageOf } from "../os/wait.ts";
import { hintOf, namesOf, showsNoAgent } from "../agents/detect.ts";

/** Linux updates a tty's modification time at most once in 8 seconds, so output that soon after it goes unmarked. */
const MTIME_GRAIN = 9000;
/** The process table is read this often even if no terminal has printed. */
const REREAD_AFTER = 30_000;
/** A burst of calls brings a burst of looks. */
const REREAD_SOONEST = 1500;

/** The modification time of every terminal on this machine. A new pane's tty is not known until WezTerm is listed. */
function outputTimes(): number[] {
  const folder = isMac ? "/dev" : "/dev/pts";
  const names = namesIn(folder).filter((name) => /^(ttys\d{3,}|\d+)$/.test(name));
  return names.map((name) => stat(`${folder}/${name}`)?.mtime?.getTime() ?? 0);
}

export interface Program {
  /** What it could be called. */
  names: string[];
  /** The kind of agent that the user has said it shows. */
  hint?: string;
}

export class PanePrograms {
  /** The processes that start the panes' programs, which is WezTerm's own unless it is in a sandbox. */
  readonly #parents = new Set<number>();
  #last?: { time: number; output: string; programs: Program[] };

  /** `ttys` are the panes' that were last known. Any that is open leads to the rest. */
  async find(ttys: string[]): Promise<Program[]> {
    const times = outputTimes();
    const output = [...times, ...ttys].join();
    const last = this.#last;
    const isQuiet = last?.output === output && last.time - Math.max(...times) > MTIME_GRAIN;
    if (last && ageOf(last.time) < (isQuiet ? REREAD_AFTER : REREAD_SOONEST)) return last.programs;
    this.#last = { time: Date.now(), output, programs: await this.#read(ttys) };
    return this.#last.programs;
  }

  async #read(ttys: string[]): Promise<Program[]> {
    const table = await new ProcessTable().load();
    for (const tty of ttys) {
      const parent = table.first(tty)?.parent;
      if (parent !== undefined) this.#parents.add(parent);
    }
    const isInPane = (pid: number): boolean => table.ancestry(pid).some(({ parent }) => this.#parents.has(parent));
    return table.all().filter(({ pid }) => isInPane(pid)).flatMap(({ pid }) => {
      const argv = table.arguments(pid);
      const names = namesOf(argv);
      return showsNoAgent(argv, names) ? [] : [{ names, hint: hintOf(pid, argv) }];
    });
  }
}
