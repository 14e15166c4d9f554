// Paste buffers. The state lists them, and each one's bytes are a file.
import { Failure, systemReason } from "../os/failure.ts";
import { namesIn, remove } from "../os/paths.ts";
import { tooLarge } from "../os/streams.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";
import { privatePath } from "./instance.ts";
import { type Buffer, now } from "./model/state.ts";
import type { Transaction } from "./transaction.ts";

export const MAX_BUFFER: number = 64 * 2 ** 20;

function folderOf({ instance }: Transaction): string {
  return `${privatePath(instance)}/buffers`;
}

/** The buffer of a name, or with no name the newest automatic one. */
export function findBuffer({ state }: Transaction, name?: string): Buffer | undefined {
  return state.buffers.find((buffer) => name === undefined ? buffer.automatic : buffer.name === name);
}

export function readBuffer(tx: Transaction, buffer: Buffer): Uint8Array {
  try {
    return Deno.readFileSync(`${folderOf(tx)}/${buffer.file}`);
  } catch (error) {
    throw new Failure(`can't read buffer ${buffer.name}: ${systemReason(error)}`);
  }
}

/** With no name, the buffer is automatic, and the oldest of those make way for it. */
export function storeBuffer(tx: Transaction, name: string | undefined, bytes: Uint8Array): void {
  const { state } = tx;
  if (bytes.length === 0) return;
  if (name === "") throw new Failure("empty buffer name");
  if (bytes.length > MAX_BUFFER) throw tooLarge("the buffer", MAX_BUFFER);
  const file = state.next.serial++;
  writeAtomically(`${privateFolder(folderOf(tx))}/${file}`, bytes);
  const automatic = name === undefined;
  const limit = Number(state.options.server["buffer-limit"] ?? 50);
  const dropped = automatic ? state.buffers.filter((each) => each.automatic).slice(limit - 1) : [findBuffer(tx, name)];
  while (name === undefined || (automatic && findBuffer(tx, name))) name = `buffer${state.next.buffer++}`;
  state.buffers.unshift({ name, file, size: bytes.length, automatic, created: now() });
  deleteBuffers(tx, dropped);
}

export function deleteBuffers(tx: Transaction, buffers: (Buffer | undefined)[]): void {
  const { state } = tx;
  state.buffers = state.buffers.filter((buffer) => !buffers.includes(buffer));
  // A file goes only once no saved state lists it.
  tx.save();
  const folder = folderOf(tx);
  for (const file of namesIn(folder)) {
    if (!state.buffers.some((each) => `${each.file}` === file)) remove(`${folder}/${file}`);
  }
}
