import { deleteBuffers, findBuffer, MAX_BUFFER, readBuffer, storeBuffer } from "../../mux/buffers.ts";
import { setClipboard } from "../../mux/effects/terminal.ts";
import { addressOf, type Buffer } from "../../mux/model/state.ts";
import type { Effect, Transaction } from "../../mux/transaction.ts";
import { concat, encode } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { type Call, readFile, writeFile } from "../queue/call.ts";
import { type Command, command, type Context } from "../queue/command.ts";

const NO_CLIENT = "`-t` is cosmetic: `-w` reaches the clipboard through the calling pane.";

function bufferToChange({ tx, flags }: Context<unknown>): Buffer {
  const buffer = findBuffer(tx, flags.get("b"));
  if (!buffer) throw new Failure(flags.has("b") ? `unknown buffer: ${flags.get("b")}` : "no buffer");
  return buffer;
}

function bytesToShow({ tx, flags }: Context<unknown>): Uint8Array {
  const buffer = findBuffer(tx, flags.get("b"));
  if (!buffer) throw new Failure(flags.has("b") ? `no buffer ${flags.get("b")}` : "no buffers");
  return readBuffer(tx, buffer);
}

/** Gives the effect that does it. */
async function copyToClipboard(call: Call, tx: Transaction, bytes: Uint8Array): Promise<Effect> {
  await tx.list();
  const place = tx.callerPlace ?? call.currentPlace(tx);
  const pane = place && addressOf(place.pane);
  return () => pane && bytes.length > 0 ? setClipboard(pane, bytes) : undefined;
}

export const setBuffer: Command = command({
  name: "set-buffer",
  alias: "setb",
  usage: "[-aw] [-b buffer-name] [-n new-buffer-name] [-t target-client] [data]",
  flags: "ab:t:n:w",
  args: [0, 1],
  note: NO_CLIENT,
  async run(context) {
    const { call, tx, flags, args: [data] } = context;
    const newName = flags.get("n");
    if (newName !== undefined) {
      const buffer = bufferToChange(context);
      if (newName === "") throw new Failure("new name is empty");
      if (newName === buffer.name) return;
      const replaced = findBuffer(tx, newName);
      Object.assign(buffer, { name: newName, automatic: false });
      return deleteBuffers(tx, [replaced]);
    }
    if (data === undefined) throw new Failure("no data specified");
    if (data === "") return;
    const old = flags.has("a") && flags.has("b") && findBuffer(tx, flags.get("b"));
    const bytes = old ? concat([readBuffer(tx, old), encode(data)]) : encode(data);
    storeBuffer(tx, flags.get("b"), bytes);
    if (flags.has("w")) context.afterwards(await copyToClipboard(call, tx, bytes));
  },
});

export const loadBuffer: Command = command({
  name: "load-buffer",
  alias: "loadb",
  usage: "[-b buffer-name] [-t target-client] path",
  flags: "b:t:w",
  args: [1, 1],
  note: NO_CLIENT,
  async run({ call, flags, args, expand, afterwards }) {
    const path = await expand(args[0], {});
    afterwards(async () => {
      const bytes = await readFile(call, path, MAX_BUFFER, "the buffer");
      const copy = await call.transact((tx) => {
        storeBuffer(tx, flags.get("b"), bytes);
        return flags.has("w") ? copyToClipboard(call, tx, bytes) : undefined;
      });
      await copy?.();
    });
  },
});

export const deleteBuffer: Command = command({
  name: "delete-buffer",
  alias: "deleteb",
  usage: "[-b buffer-name]",
  flags: "b:",
  run: (context) => deleteBuffers(context.tx, [bufferToChange(context)]),
});

export const showBuffer: Command = command({
  name: "show-buffer",
  alias: "showb",
  usage: "[-b buffer-name]",
  flags: "b:",
  run: (context) => context.call.write(bytesToShow(context)),
});

export const saveBuffer: Command = command({
  name: "save-buffer",
  alias: "saveb",
  usage: "[-a] [-b buffer-name] path",
  flags: "ab:",
  args: [1, 1],
  async run(context) {
    const { call, flags, args, expand } = context;
    const bytes = bytesToShow(context);
    const path = await expand(args[0], {});
    context.afterwards(() => writeFile(call, path, bytes, flags.has("a")));
  },
});
