// The process table: /proc on Linux, ps and lsof on macOS.
import { decode } from "./bytes.ts";
import { attempt } from "./failure.ts";
import { isMac } from "./libc.ts";
import { namesIn, readText, stat } from "./paths.ts";

export interface Process {
  pid: number;
  parent: number;
  group: number;
  /** The foreground process group of its terminal. */
  foreground: number;
  /** Its terminal, as `terminalKey` names one. */
  terminal: string;
  /** Running or asleep; not stopped, and not a zombie. */
  active: boolean;
  zombie: boolean;
}

function outputOf(program: string, ...args: string[]): string {
  return decode(new Deno.Command(program, { args, stderr: "null" }).outputSync().stdout);
}

function entry(pid: number, [state, parent, group, terminal, foreground]: string[]): Process {
  const zombie = /^[ZX]/.test(state);
  const active = !zombie && !/^[Tt]/.test(state);
  return {
    pid,
    parent: Number(parent),
    group: Number(group),
    foreground: Number(foreground),
    terminal,
    active,
    zombie,
  };
}

function fromPs(...selection: string[]): Process[] {
  return outputOf("/bin/ps", ...selection, "-o", "pid=,state=,ppid=,pgid=,tty=,tpgid=").split("\n")
    .map((line) => line.trim().split(/\s+/)).filter((fields) => fields.length === 6)
    .map(([pid, ...rest]) => entry(Number(pid), rest));
}

/** A live process. */
export function findProcess(pid: number): Process | undefined {
  if (isMac) return fromPs("-p", String(pid)).find((process) => !process.zombie);
  const line = readText(`/proc/${pid}/stat`);
  if (!line) return undefined;
  const [state, parent, group, , terminal, foreground] = line.slice(line.lastIndexOf(")") + 2).split(" ", 6);
  const process = entry(pid, [state, parent, group, terminal, foreground]);
  return process.zombie ? undefined : process;
}

function terminalKey(tty: string): string | undefined {
  return isMac ? tty.replace("/dev/", "") : stat(tty)?.rdev?.toString();
}

export function isOnTty(process: Process, tty: string): boolean {
  return process.terminal === terminalKey(tty);
}

/** False for a process that is known not to have a terminal open for input, such as a prompt's helper. */
export function mayRead(pid: number, tty: string): boolean {
  const files = isMac ? [] : namesIn(`/proc/${pid}/fd`);
  return files.length === 0 ||
    files.some((fd) =>
      ["/dev/tty", ...fd === "1" || fd === "2" ? [] : [tty]].includes(
        attempt(() => Deno.readLinkSync(`/proc/${pid}/fd/${fd}`)) ?? "",
      )
    );
}

/** The process table at one moment. It is read when first asked. */
export class ProcessTable {
  #all?: Process[];

  on(tty: string): Process[] {
    this.#all ??= isMac
      ? fromPs("-A").filter((process) => !process.zombie)
      : namesIn("/proc").flatMap((name) => /^\d+$/.test(name) ? findProcess(Number(name)) ?? [] : []);
    const key = terminalKey(tty);
    return this.#all.filter((process) => process.terminal === key);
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
}

/** A process's arguments. macOS gives only their text, which is split at spaces. */
export function argumentsOf(pid: number): string[] {
  if (isMac) return outputOf("/bin/ps", "-ww", "-p", String(pid), "-o", "args=").trim().split(" ");
  return attempt(() => decode(Deno.readFileSync(`/proc/${pid}/cmdline`)).replace(/\0+$/, "").split("\0")) ?? [];
}

export function executableOf(pid: number): string | undefined {
  if (isMac) return outputOf("/bin/ps", "-p", String(pid), "-o", "comm=").trim();
  return attempt(() => Deno.readLinkSync(`/proc/${pid}/exe`));
}

/** The files of the programs that this user is running. */
export function ownExecutables(): string[] {
  if (isMac) return outputOf("/bin/ps", "-x", "-U", String(Deno.uid()), "-o", "comm=").split("\n");
  return namesIn("/proc").filter((name) => /^\d+$/.test(name) && stat(`/proc/${name}`)?.uid === Deno.uid())
    .flatMap((name) => executableOf(Number(name)) ?? []);
}

/** Changes when a process execs another program, and on Linux even when it execs the same one. */
export function imageOf(pid: number): string {
  return `${executableOf(pid)?.replace(/ \(deleted\)$/, "")} ${attempt(() => Deno.readFileSync(`/proc/${pid}/auxv`))}`;
}

export function directoryOf(pid: number): string | undefined {
  if (isMac) return outputOf("/usr/sbin/lsof", "-a", "-p", String(pid), "-d", "cwd", "-Fn").match(/^n(.*)$/m)?.[1];
  return attempt(() => Deno.readLinkSync(`/proc/${pid}/cwd`));
}

/** A process and those that it descends from, nearest first. */
export function ancestry(pid: number): Process[] {
  const chain: Process[] = [];
  for (let process = findProcess(pid); process && process.pid > 1; process = findProcess(process.parent)) {
    chain.push(process);
  }
  return chain;
}

/** Signals a process, or with a negative id a process group, that may be gone already. */
export function signal(id: number, name: Deno.Signal): void {
  if (Math.abs(id) > 1) attempt(() => Deno.kill(id, name));
}
