// Text that the system keeps in memory, and never on the disk, for as long as it is wanted. Only this user can read it.
// It is System V shared memory, which Linux and macOS both have, and which outlives the process that made it.
import { encode } from "./bytes.ts";
import { cString, libc } from "./libc.ts";

const IPC_PRIVATE = 0;
const IPC_CREAT = 0o1000;
const IPC_RMID = 0;
const SHM_RDONLY = 0o10000;
const FAILED = 2n ** 64n - 1n;

/** The system gives an id out again, so the text starts with a label that only this text has. */
export interface Segment {
  id: number;
  label: string;
}

function withSegment<T>(id: number, flags: number, use: (address: Deno.PointerObject) => T): T | undefined {
  const address = libc("shmat")(id, null, flags);
  if (address === null || Deno.UnsafePointer.value(address) === FAILED) return undefined;
  try {
    return use(address);
  } finally {
    libc("shmdt")(address);
  }
}

/** Undefined if the system has no room, or allows none. The text has to be UTF-8. */
export function keepInMemory(label: string, text: string): Segment | undefined {
  const bytes = cString(label + text);
  const id = libc("shmget")(IPC_PRIVATE, BigInt(bytes.length), IPC_CREAT | 0o600);
  return withSegment(id, 0, (address) => {
    new Uint8Array(Deno.UnsafePointerView.getArrayBuffer(address, bytes.length)).set(bytes);
    return { id, label };
  });
}

export function readMemory({ id, label }: Segment): string | undefined {
  return withSegment(id, SHM_RDONLY, (address) => {
    const view = new Deno.UnsafePointerView(address);
    const isOurs = encode(label).every((byte, at) => view.getUint8(at) === byte);
    return isOurs ? view.getCString(label.length) : undefined;
  });
}

export function freeMemory(segment: Segment): void {
  if (readMemory(segment) !== undefined) libc("shmctl")(segment.id, IPC_RMID, null);
}
