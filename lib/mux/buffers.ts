// Paste buffers. The state lists them, and each one's bytes are a file.
import { Failure, systemReason } from "../os/failure.ts";
import { namesIn, remove } from "../os/paths.ts";
import { tooLarge } from "../os/streams.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";
import type { Mux } from "./mux.ts";
import { type Buffer, now } from "./state.ts";

export const MAX_BUFFER: number = 64 * 2 ** 20;

/** The buffer of a name, or with no name the newest automatic one. */
export function findBuffer({ state }: Mux, name?: string): Buffer | undefined {
  return state.buffers.find((buffer) => name === undefined ? buffer.automatic : buffer.name === name);
}

export function readBuffer({ instance }: Mux, buffer: Buffer): Uint8Array {
  try {
    return Deno.readFileSync(`${instance.path}/buffers/${buffer.file}`);
  } catch (error) {
    throw new Failure(`can't read buffer ${buffer.name}: ${systemReason(error)}`);
  }
}

/** With no name, the buffer is automatic, and the oldest of those make way for it. */
export function storeBuffer(mux: Mux, name: string | undefined, bytes: Uint8Array): void {
  const { state } = mux;
  if (bytes.length === 0) return;
  if (name === "") throw new Failure("empty buffer name");
  if (bytes.length > MAX_BUFFER) throw tooLarge("the buffer", MAX_BUFFER);
  const file = state.next.serial++;
  writeAtomically(`${privateFolder(`${mux.instance.path}/buffers`)}/${file}`, bytes);
  const automatic = name === undefined;
  const limit = Number(state.options.server["buffer-limit"] ?? 50);
  const dropped = automatic ? state.buffers.filter((each) => each.automatic).slice(limit - 1) : [findBuffer(mux, name)];
  while (name === undefined || (automatic && findBuffer(mux, name))) name = `buffer${state.next.buffer++}`;
  state.buffers.unshift({ name, file, size: bytes.length, automatic, created: now() });
  deleteBuffers(mux, dropped);
}

export function deleteBuffers(mux: Mux, buffers: (Buffer | undefined)[]): void {
  const { state } = mux;
  state.buffers = state.buffers.filter((buffer) => !buffers.includes(buffer));
  // A file goes only once no saved state lists it.
  mux.save();
  const folder = `${mux.instance.path}/buffers`;
  for (const file of namesIn(folder)) {
    if (!state.buffers.some((each) => `${each.file}` === file)) remove(`${folder}/${file}`);
  }
}
