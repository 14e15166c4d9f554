// The process table. To ask several things, use one ProcessTable: on macOS each of the functions below it starts a program.
import { attempt } from "./failure.ts";
import { isMac, libc, worksAsMac } from "./libc.ts";
import { basename, withoutDeletedMark } from "./paths.ts";
import type { Process, ProcessSource } from "./process-source.ts";
import { PROCFS } from "./procfs.ts";
import { PsSource } from "./ps.ts";
import { signalNumber } from "./signals.ts";

export type { Process };

// macOS's struct proc_uniqidentifierinfo: the request for it, its size, and where p_idversion is, in 32-bit words.
const PROC_PIDUNIQIDENTIFIERINFO = 17;
const IDENTIFIER_WORDS = 14;
const ID_VERSION = 8;

function newSource(only?: number): ProcessSource {
  return worksAsMac() ? new PsSource(only) : PROCFS;
}

/** Something that the kernel changes at every exec: a counter on macOS, and random addresses on Linux. */
function execStamp(pid: number): string {
  if (!isMac) return String(attempt(() => Deno.readFileSync(`/proc/${pid}/auxv`)));
  const identifiers = new Int32Array(IDENTIFIER_WORDS);
  libc("proc_pidinfo")(pid, PROC_PIDUNIQIDENTIFIERINFO, 0n, identifiers, identifiers.byteLength);
  return String(identifiers[ID_VERSION]);
}

/**
 * The process table at one moment. Each thing is read when first asked for, and kept. On macOS a table starts `ps` once,
 * and `lsof` once for the executables and directories of all the programs that are in front in a terminal.
 */
export class ProcessTable {
  readonly #source: ProcessSource;
  readonly #answers = new Map<string, unknown>();

  /** A table for `only` one process is quicker, and may know nothing of any other. */
  constructor(only?: number) {
    this.#source = newSource(only);
  }

  /** The server calls this first, so that macOS's programs don't block it. `placesOf` adds one's executable and directory. */
  async load(placesOf?: number): Promise<this> {
    await this.#source.load?.(placesOf);
    return this;
  }

  #kept<T>(question: string, read: () => T): T {
    if (!this.#answers.has(question)) this.#answers.set(question, read());
    return this.#answers.get(question) as T;
  }

  /** A live process. */
  find(pid: number): Process | undefined {
    return this.#kept(`process ${pid}`, () => this.#source.find(pid));
  }

  /** Empty if it has gone. */
  arguments(pid: number): string[] {
    return this.#kept(`arguments ${pid}`, () => this.#source.arguments(pid));
  }

  /** The path of the file that it runs, whatever it calls itself. */
  executable(pid: number): string | undefined {
    const path = this.#kept(`executable ${pid}`, () => this.#source.executable(pid));
    return path && withoutDeletedMark(path);
  }

  directory(pid: number): string | undefined {
    return this.#kept(`directory ${pid}`, () => this.#source.directory(pid));
  }

  /** Changes when a process execs a program, even the one that it was running. */
  image(pid: number): string {
    // The executable would cost macOS an `lsof` at each look, and the first argument costs nothing more.
    return this.#kept(
      `image ${pid}`,
      () => `${worksAsMac() ? this.arguments(pid)[0] : this.executable(pid)} ${execStamp(pid)}`,
    );
  }

  /** False for a process that is known not to have a terminal open for input, such as a prompt's helper. */
  mayRead(pid: number, tty: string): boolean {
    const files = [...this.#kept(`files ${pid}`, () => this.#source.openFiles(pid))];
    const isOutput = (fd: number): boolean => fd === 1 || fd === 2;
    return files.length === 0 || files.some(([fd, path]) => path === "/dev/tty" || (path === tty && !isOutput(fd)));
  }

  all(): Process[] {
    return this.#kept("all", () => this.#source.all());
  }

  on(tty: string): Process[] {
    const terminal = this.#source.terminalOf(tty);
    return this.all().filter((process) => process.terminal === terminal);
  }

  /** The process that the terminal started. */
  first(tty: string): Process | undefined {
    const all = this.on(tty);
    const roots = all.filter((process) => !all.some((other) => other.pid === process.parent));
    return roots.find((process) => process.pid === process.group) ?? roots[0];
  }

  /** The foreground process group, leader first. */
  foreground(tty: string): Process[] {
    return this.on(tty).filter((process) => process.group === process.foreground)
      .sort((a, b) => Number(b.pid === b.group) - Number(a.pid === a.group));
  }

  /** A process and those that it descends from, nearest first. */
  ancestry(pid: number): Process[] {
    const chain: Process[] = [];
    for (let process = this.find(pid); process && process.pid > 1; process = this.find(process.parent)) {
      chain.push(process);
    }
    return chain;
  }
}

export function findProcess(pid: number): Process | undefined {
  return new ProcessTable(pid).find(pid);
}

/** This check starts no program. macOS gives a zombie no process group, but Linux does. */
export function isAlive(pid: number): boolean {
  return isMac ? libc("getpgid")(pid) >= 0 : PROCFS.find(pid) !== undefined;
}

export function argumentsOf(pid: number): string[] {
  return new ProcessTable(pid).arguments(pid);
}

export function executableOf(pid: number): string | undefined {
  return new ProcessTable(pid).executable(pid);
}

export function directoryOf(pid: number): string | undefined {
  return new ProcessTable(pid).directory(pid);
}

export function ancestry(pid: number): Process[] {
  return new ProcessTable().ancestry(pid);
}

export function isOnTty(process: Process, tty: string): boolean {
  return process.terminal === newSource().terminalOf(tty);
}

/** The files of the terminal programs that this user is running: tmux's and WezTerm's. */
export function ownExecutables(): string[] {
  const beginnings = ["tmux", "wezterm"];
  return newSource().ownExecutables(beginnings).map(withoutDeletedMark)
    .filter((path) => beginnings.some((name) => basename(path).startsWith(name)));
}

/** Signals a process, or with a negative id a process group, that may be gone already. `Deno.kill` is slow to load. */
export function signal(id: number, name: Deno.Signal): void {
  if (Math.abs(id) > 1) libc("kill")(id, signalNumber(name));
}
