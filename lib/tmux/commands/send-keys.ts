import { deleteBuffers, findBuffer, MAX_BUFFER, readBuffer } from "../../mux/buffers.ts";
import { sendInput } from "../../mux/effects/input.ts";
import { RESET, writeToPane } from "../../mux/effects/terminal.ts";
import { addressOf, type Pane, type PaneAddress, type Place } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { decode, encode, rawByte } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { tooLarge } from "../../os/streams.ts";
import { WRITE_TIMEOUT } from "../../os/tty.ts";
import { scaled } from "../../os/wait.ts";
import { textAt } from "../options/lookup.ts";
import { type Command, command, type Context, MANY } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";
import type { Flags } from "../syntax/flags.ts";
import { encodeKey, parseKey } from "../syntax/keys.ts";
import { readNumber, required } from "../syntax/numbers.ts";

function bytesOf(flags: Flags, arg: string): string {
  if (flags.has("H")) return /^(0x)?0*[0-9a-f]{1,2}$/i.test(arg) ? rawByte(parseInt(arg, 16)) : "";
  const key = flags.has("l") ? undefined : parseKey(arg);
  return (key && encodeKey(key)) ?? arg;
}

function takesInput(pane: Pane): boolean {
  return !pane.dead && !pane.inputOff;
}

/** The panes that get what is typed into one: itself, and those that are synchronized with it. */
export function receiversOf(tx: Transaction, { window, pane }: Omit<Place, "session">): PaneAddress[] {
  const isSynchronized = (each: Pane): boolean => textAt(tx, { window, pane: each }, "synchronize-panes") === "on";
  const panes = isSynchronized(pane) && !window.zoomed ? window.panes.filter(isSynchronized) : [pane];
  return takesInput(pane) ? panes.filter(takesInput).map(addressOf) : [];
}

/** `reset` clears the target's terminal first. */
function type({ call, tx, target, afterwards }: Context, text: string, reset: boolean = false): void {
  const receivers = receiversOf(tx, target);
  const own = addressOf(target.pane);
  afterwards(async () => {
    if (reset) await writeToPane(own, RESET, scaled(WRITE_TIMEOUT, call.client.env));
    for (const pane of receivers) await sendInput(call.instance, call.wezterm, pane, text, "type");
  });
}

export const sendKeys: Command = command({
  name: "send-keys",
  alias: "send",
  usage: "[-FHKlMRX] [-c target-client] [-N repeat-count] [-t target-pane] [key ...]",
  flags: "c:FHKlMN:Rt:X",
  args: [0, MANY],
  target: "pane",
  note:
    "Only UTF-8 can be sent. Cursor keys, Home and End are sent in xterm's application form, and keypad keys in the " +
    "plain one. `-K` is unsupported. `-F` changes nothing, as in tmux 3.6a.",
  async run(context) {
    const { flags, args, expand } = context;
    const times = flags.has("N")
      ? required("repeat count", readNumber(await expand(flags.get("N")!), 1, 2 ** 32 - 1))
      : 1;
    if (flags.has("X")) throw new Failure("not in a mode");
    if (flags.has("M")) throw new Failure("no mouse target");
    if (flags.has("K")) throw new Unsupported("send-keys -K", "there are no key bindings");
    // Bytes that were given one by one may together be UTF-8.
    const text = decode(encode(args.map((arg) => bytesOf(flags, arg)).join("")));
    if (text.length * times > MAX_BUFFER) throw tooLarge("the input", MAX_BUFFER);
    type(context, text.repeat(times), flags.has("R"));
  },
});

export const sendPrefix: Command = command({
  name: "send-prefix",
  usage: "[-2] [-t target-pane]",
  flags: "2t:",
  target: "pane",
  run(context) {
    const key = parseKey(textAt(context.tx, context.target, context.flags.has("2") ? "prefix2" : "prefix"));
    type(context, (key && encodeKey(key)) ?? "");
  },
});

export const pasteBuffer: Command = command({
  name: "paste-buffer",
  alias: "pasteb",
  usage: "[-dpr] [-s separator] [-b buffer-name] [-t target-pane]",
  flags: "db:prs:t:",
  target: "pane",
  note: "Only UTF-8 can be pasted. With `-p`, WezTerm removes `ESC [201~`, and turns LF into CR for a program that " +
    "hasn't asked for bracketed pastes.",
  run({ call, tx, flags, target: { pane }, afterwards }) {
    if (pane.dead) throw new Failure("target pane has exited");
    const buffer = findBuffer(tx, flags.get("b"));
    if (!buffer && flags.has("b")) throw new Failure(`no buffer ${flags.get("b")}`);
    if (!buffer) return;
    const text = decode(readBuffer(tx, buffer)).split("\n").join(flags.get("s") ?? (flags.has("r") ? "\n" : "\r"));
    const receiver = pane.inputOff ? undefined : addressOf(pane);
    const { file } = buffer;
    afterwards(async () => {
      if (receiver) await sendInput(call.instance, call.wezterm, receiver, text, flags.has("p") ? "paste" : "type");
      if (!flags.has("d")) return;
      await call.transact((tx) => deleteBuffers(tx, [tx.state.buffers.find((each) => each.file === file)]));
    });
  },
});
