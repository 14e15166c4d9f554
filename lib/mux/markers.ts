// Release 87237a7 cut inherited values out of the state and the buffers. It left markers in their place, and kept the
// values in System V shared memory. This reads and frees that memory, for a WezTerm that was running at the upgrade.
import { encode } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { libc } from "../os/libc.ts";
import { readText, remove } from "../os/paths.ts";

const IPC_RMID = 0;
const SHM_RDONLY = 0o10000;
const FAILED = 2n ** 64n - 1n;

export interface Markers {
  /** A text with its values put back. */
  reveal(text: string): string;
  free(): void;
}

/** The system gives an id out again, so our segment is known by the label that it starts with. */
function readSegment(id: number, label: string): string | undefined {
  const address = libc("shmat")(id, null, SHM_RDONLY);
  if (address === null || Deno.UnsafePointer.value(address) === FAILED) return undefined;
  const view = new Deno.UnsafePointerView(address);
  const isOurs = encode(label).every((byte, at) => view.getUint8(at) === byte);
  const text = isOurs ? view.getCString(label.length) : undefined;
  libc("shmdt")(address);
  return text;
}

/** Undefined if there are none, or if the memory can't be seen from here, as in a container. They then stay as they are. */
export function markersOf(instancePath: string, env: Environment): Markers | undefined {
  const path = `${instancePath}/secrets`;
  const segment: { id: number; label: string } | undefined = attempt(() => JSON.parse(readText(path) ?? "null"));
  // An id of -1 says that the system had no memory to give, and that each caller's own variables were used.
  const kept = segment?.id === -1 ? "[]" : segment && readSegment(segment.id, segment.label);
  if (!segment || !kept) return undefined;
  const values: [name: string, value: string][] = JSON.parse(kept);
  const marker = new RegExp(`<${segment.label}:(\\d+):([^>]*)>`, "g");
  return {
    reveal: (text) => text.replace(marker, (_, position, name) => values[position]?.[1] ?? env[name] ?? ""),
    free() {
      libc("shmctl")(segment.id, IPC_RMID, null);
      remove(path);
    },
  };
}
