import { compareText } from "./bytes.ts";
import type { Environment } from "./client.ts";
import { attempt } from "./failure.ts";
import { cString, libc } from "./libc.ts";
import { matchesGlob } from "./text.ts";

export function basename(path: string): string {
  if (path === "") return ".";
  return path.match(/([^/]+)\/*$/)?.[1] ?? "/";
}

export function dirname(path: string): string {
  const parent = path.replace(/[^/]+\/*$/, "");
  return parent === "" ? "." : parent.replace(/\/+$/, "") || "/";
}

/** Linux adds a mark to the path of a running program whose file has been replaced, as an upgrade does. */
export function withoutDeletedMark(path: string): string {
  return path.replace(/ \(deleted\)$/, "");
}

/** Deno throws for a missing file, which costs far more than asking first. */
function exists(path: string): boolean {
  return libc("access")(cString(path), 0) === 0;
}

export function stat(path: string): Deno.FileInfo | undefined {
  if (!exists(path)) return undefined;
  return attempt(() => Deno.statSync(path));
}

export function isLink(path: string): boolean {
  return attempt(() => Deno.lstatSync(path).isSymlink) === true;
}

export function readText(path: string): string | undefined {
  return exists(path) ? attempt(() => Deno.readTextFileSync(path)) : undefined;
}

export function namesIn(folder: string): string[] {
  if (!exists(folder)) return [];
  return attempt(() => Array.from(Deno.readDirSync(folder), (entry) => entry.name)) ?? [];
}

export function remove(path: string): void {
  attempt(() => Deno.removeSync(path, { recursive: true }));
}

export function isExecutable(path: string): boolean {
  const info = stat(path);
  return info !== undefined && info.isFile && (info.mode! & 0o111) !== 0;
}

export function absolute(path: string, base: string): string {
  return path.startsWith("/") ? path : `${base.replace(/\/$/, "")}/${path}`;
}

/** A working directory with the symbolic links by which the shell came there. */
export function asShellSpells(real: string, { PWD }: Environment): string {
  return PWD !== real && PWD?.startsWith("/") && attempt(() => Deno.realPathSync(PWD)) === real ? PWD : real;
}

/** Changes whenever a file is written or replaced. It is empty if there is none. */
export function stampOf(path: string): string {
  const file = stat(path);
  return file ? `${path} ${file.ino} ${file.size} ${file.mtime?.getTime()}` : "";
}

export function searchPath(env: Environment): string[] {
  return (env.PATH ?? "/usr/local/bin:/usr/bin:/bin").split(":");
}

/** The first program of a name that `accept` agrees to, as execvp would look for it. */
export function which(
  name: string,
  folders: readonly string[],
  accept: (path: string) => boolean = () => true,
): string | undefined {
  const paths = name.includes("/") ? [name] : folders.map((folder) => `${folder || "."}/${name}`);
  return paths.find((path) => isExecutable(path) && accept(path));
}

/** The existing paths that a shell pattern names, in order. */
export function glob(pattern: string, base: string): string[] {
  let paths = [pattern.startsWith("/") ? "" : base];
  for (const part of pattern.split("/").filter(Boolean)) {
    const matches = (name: string): boolean => (name[0] !== "." || part[0] === ".") && matchesGlob(part, name);
    paths = paths.flatMap((path) =>
      (/[*?[\\]/.test(part) ? namesIn(path || "/").filter(matches) : [part]).map((name) => `${path}/${name}`)
    );
  }
  return paths.filter(stat).sort(compareText);
}
