// What each system has to tell about its processes. procfs.ts answers for Linux, and ps.ts for macOS.

export interface Process {
  pid: number;
  parent: number;
  group: number;
  /** The foreground process group of its terminal. */
  foreground: number;
  /** Its terminal, as its system names it. `isOnTty` compares this with a tty's path. */
  terminal: string;
  /** Running or asleep, as opposed to stopped. */
  active: boolean;
}

/** Only live processes are given. A zombie has ended, and counts as gone. */
export interface ProcessSource {
  /** Reads ahead without blocking, if reading is slow: every process, and one's executable and directory. */
  load?(placesOf?: number): Promise<void>;
  all(): Process[];
  find(pid: number): Process | undefined;
  arguments(pid: number): string[];
  executable(pid: number): string | undefined;
  directory(pid: number): string | undefined;
  /** The paths of its open files, by descriptor. Empty if they can't be seen. */
  openFiles(pid: number): Map<number, string>;
  /** What `Process.terminal` holds for a process on this tty. */
  terminalOf(tty: string): string | undefined;
  /** The files of the programs that this user runs, or at least of those whose names have one of these beginnings. */
  ownExecutables(beginnings: readonly string[]): string[];
}

/** Reads the fields that both systems give. Undefined for a zombie. */
export function processFrom(pid: number, fields: readonly string[]): Process | undefined {
  const [state, parent, group, terminal, foreground] = fields;
  if (/^[ZX]/.test(state)) return undefined;
  const active = !/^[Tt]/.test(state);
  return { pid, parent: Number(parent), group: Number(group), foreground: Number(foreground), terminal, active };
}
