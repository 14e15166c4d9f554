// Linux's process table, which is the files under /proc.
import { decode } from "./bytes.ts";
import { attempt } from "./failure.ts";
import { namesIn, readText, stat } from "./paths.ts";
import { type Process, processFrom, type ProcessSource } from "./process-source.ts";

function allPids(): number[] {
  return namesIn("/proc").filter((name) => /^\d+$/.test(name)).map(Number);
}

function link(pid: number, name: string): string | undefined {
  return attempt(() => Deno.readLinkSync(`/proc/${pid}/${name}`));
}

function find(pid: number): Process | undefined {
  const line = readText(`/proc/${pid}/stat`);
  if (!line) return undefined;
  // The fields follow the program's name, which is in brackets and may hold anything.
  const [state, parent, group, _session, terminal, foreground] = line.slice(line.lastIndexOf(")") + 2).split(" ", 6);
  return processFrom(pid, [state, parent, group, terminal, foreground]);
}

function argumentsOf(pid: number): string[] {
  const bytes = attempt(() => Deno.readFileSync(`/proc/${pid}/cmdline`));
  return bytes ? decode(bytes).replace(/\0+$/, "").split("\0") : [];
}

function openFiles(pid: number): Map<number, string> {
  return new Map(namesIn(`/proc/${pid}/fd`).map((fd) => [Number(fd), link(pid, `fd/${fd}`) ?? ""]));
}

function ownExecutables(): string[] {
  return allPids().filter((pid) => stat(`/proc/${pid}`)?.uid === Deno.uid()).flatMap((pid) => link(pid, "exe") ?? []);
}

export const PROCFS: ProcessSource = {
  all: () => allPids().flatMap((pid) => find(pid) ?? []),
  find,
  arguments: argumentsOf,
  executable: (pid) => link(pid, "exe"),
  directory: (pid) => link(pid, "cwd"),
  openFiles,
  terminalOf: (tty) => stat(tty)?.rdev?.toString(),
  ownExecutables,
};
