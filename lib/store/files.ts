import { Failure, systemReason } from "../os/failure.ts";
import { remove, stat } from "../os/paths.ts";
import { writeAll } from "../os/streams.ts";

/** A name beside a file that no other writer will choose. */
export function draftOf(path: string): string {
  return `${path}.${Math.random().toString(36).slice(2)}.draft`;
}

/** Replaces a file in one step, so that a reader, or a crash, finds the old contents or the new. */
export function writeAtomically(path: string, data: string | Uint8Array, mode: number = 0o600): void {
  replace(path, (draft) => {
    using file = Deno.openSync(draft, { write: true, create: true, truncate: true, mode });
    writeAll(file, data);
  });
}

/** The same, for a file that has to outlast a power cut. Without the sync, the new name could reach the disk first. */
export function writeDurably(path: string, data: string): void {
  replace(path, (draft) => {
    using file = Deno.openSync(draft, { write: true, createNew: true, mode: 0o600 });
    writeAll(file, data);
    file.syncSync();
  });
}

/** Fails unless a folder can take a new file. It is for work that would find that out too late to say so. */
export function requireRoom(folder: string): void {
  const probe = draftOf(`${folder}/room`);
  try {
    Deno.writeFileSync(probe, Uint8Array.of(0));
  } catch (error) {
    throw new Failure(`can't write in ${folder}: ${systemReason(error)}`);
  } finally {
    remove(probe);
  }
}

/** Makes a symbolic link in one step. */
export function linkAtomically(path: string, target: string): void {
  replace(path, (draft) => Deno.symlinkSync(target, draft));
}

function replace(path: string, make: (draft: string) => void): void {
  const draft = draftOf(path);
  try {
    make(draft);
    Deno.renameSync(draft, path);
  } catch (error) {
    remove(draft);
    throw new Failure(`can't write ${path}: ${systemReason(error)}`);
  }
}

/** Why a folder is unfit for our files, if it is. Programs are run from there, so nobody else may have written in it. */
export function distrust(path: string, info: Deno.FileInfo): { fault: string; mend: string } | undefined {
  if (!info.isDirectory) return { fault: `${path} is not a folder`, mend: "move it away" };
  if (info.uid !== Deno.uid()) {
    return {
      fault: `${path} belongs to another user (uid ${info.uid})`,
      mend: "remove it, or make it yours with chown",
    };
  }
  if ((info.mode! & 0o022) === 0) return undefined;
  return { fault: `${path} is open to other users`, mend: "check what it holds, then run chmod 700 on it" };
}

/** Makes a folder that only this user can enter, or checks that an existing one is such a folder. */
export function privateFolder(path: string): string {
  try {
    if (!stat(path)) Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
    const info = Deno.statSync(path);
    const found = distrust(path, info);
    if (found) throw new Failure(`${found.fault}; ${found.mend}`);
    if (info.mode! & 0o055) Deno.chmodSync(path, 0o700);
    return path;
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(`can't make ${path}: ${systemReason(error)}`);
  }
}
