import { deleteBuffers, findBuffer, MAX_BUFFER, readBuffer, storeBuffer } from "../../mux/buffers.ts";
import type { Mux } from "../../mux/mux.ts";
import type { Buffer } from "../../mux/state.ts";
import { setClipboard } from "../../mux/terminal.ts";
import { concat, encode } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import type { Call } from "../queue/call.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { readFile, writeFile } from "../queue/files.ts";

const NO_CLIENT = "`-t` is cosmetic: `-w` reaches the clipboard through the calling pane.";

function bufferToChange({ mux, flags }: Context<unknown>): Buffer {
  const buffer = findBuffer(mux, flags.get("b"));
  if (!buffer) throw new Failure(flags.has("b") ? `unknown buffer: ${flags.get("b")}` : "no buffer");
  return buffer;
}

function bytesToShow({ mux, flags }: Context<unknown>): Uint8Array {
  const buffer = findBuffer(mux, flags.get("b"));
  if (!buffer) throw new Failure(flags.has("b") ? `no buffer ${flags.get("b")}` : "no buffers");
  return readBuffer(mux, buffer);
}

async function copyToClipboard(call: Call, mux: Mux, bytes: Uint8Array): Promise<void> {
  await mux.refresh();
  const place = mux.callerPlace ?? call.currentPlace(mux);
  if (place && bytes.length > 0) await call.unlocked(() => setClipboard(place.pane, bytes));
}

export const setBuffer: Command = command({
  name: "set-buffer",
  alias: "setb",
  usage: "[-aw] [-b buffer-name] [-n new-buffer-name] [-t target-client] [data]",
  flags: "ab:t:n:w",
  args: [0, 1],
  isLight: () => true,
  note: NO_CLIENT,
  async run(context) {
    const { call, mux, flags, args: [data] } = context;
    const newName = flags.get("n");
    if (newName !== undefined) {
      const buffer = bufferToChange(context);
      if (newName === "") throw new Failure("new name is empty");
      if (newName === buffer.name) return;
      const replaced = findBuffer(mux, newName);
      Object.assign(buffer, { name: newName, automatic: false });
      return deleteBuffers(mux, [replaced]);
    }
    if (data === undefined) throw new Failure("no data specified");
    if (data === "") return;
    const old = flags.has("a") && flags.has("b") && findBuffer(mux, flags.get("b"));
    const bytes = old ? concat([readBuffer(mux, old), encode(data)]) : encode(data);
    storeBuffer(mux, flags.get("b"), bytes);
    if (flags.has("w")) await copyToClipboard(call, mux, bytes);
  },
});

export const loadBuffer: Command = command({
  name: "load-buffer",
  alias: "loadb",
  usage: "[-b buffer-name] [-t target-client] path",
  flags: "b:t:w",
  args: [1, 1],
  isLight: () => true,
  note: NO_CLIENT,
  async run({ call, flags, args, expand }) {
    const bytes = await readFile(call, await expand(args[0], {}), MAX_BUFFER, "the buffer");
    const mux = await call.open();
    storeBuffer(mux, flags.get("b"), bytes);
    if (flags.has("w")) await copyToClipboard(call, mux, bytes);
  },
});

export const deleteBuffer: Command = command({
  name: "delete-buffer",
  alias: "deleteb",
  usage: "[-b buffer-name]",
  flags: "b:",
  isLight: () => true,
  run: (context) => deleteBuffers(context.mux, [bufferToChange(context)]),
});

export const showBuffer: Command = command({
  name: "show-buffer",
  alias: "showb",
  usage: "[-b buffer-name]",
  flags: "b:",
  isLight: () => true,
  run: (context) => context.call.write(bytesToShow(context)),
});

export const saveBuffer: Command = command({
  name: "save-buffer",
  alias: "saveb",
  usage: "[-a] [-b buffer-name] path",
  flags: "ab:",
  args: [1, 1],
  isLight: () => true,
  async run(context) {
    const { call, flags, args, expand } = context;
    const bytes = bytesToShow(context);
    await writeFile(call, await expand(args[0], {}), bytes, flags.has("a"));
  },
});
