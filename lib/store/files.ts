import { Failure, systemReason } from "../os/failure.ts";
import { remove, stat } from "../os/paths.ts";
import { writeAll } from "../os/streams.ts";

/** Replaces a file in one step, so that a reader, or a crash, finds the old contents or the new. */
export function writeAtomically(path: string, data: string | Uint8Array, mode: number = 0o600): void {
  const draft = `${path}.${Deno.pid}.draft`;
  try {
    {
      using file = Deno.openSync(draft, { write: true, create: true, truncate: true, mode });
      writeAll(file, data);
    }
    Deno.renameSync(draft, path);
  } catch (error) {
    remove(draft);
    throw new Failure(`can't write ${path}: ${systemReason(error)}`);
  }
}

/** Makes a folder that only this user can enter, or checks that an existing one is such a folder. */
export function privateFolder(path: string): string {
  try {
    const info = stat(path) ?? (Deno.mkdirSync(path, { recursive: true, mode: 0o700 }), Deno.statSync(path));
    if (!info.isDirectory) throw new Failure(`${path} is not a folder; move it away`);
    if (info.uid !== Deno.uid()) {
      throw new Failure(`${path} belongs to another user (uid ${info.uid}); remove it, or make it yours with chown`);
    }
    // Programs are run from here, so what others could have written isn't trusted.
    if (info.mode! & 0o022) {
      throw new Failure(`${path} is open to other users; check what it holds, then run chmod 700 on it`);
    }
    if (info.mode! & 0o055) Deno.chmodSync(path, 0o700);
    return path;
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(`can't make ${path}: ${systemReason(error)}`);
  }
}
