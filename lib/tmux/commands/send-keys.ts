import { deleteBuffers, findBuffer, MAX_BUFFER, readBuffer } from "../../mux/buffers.ts";
import type { Input } from "../../mux/effects/held-input.ts";
import { inputOf, sendInput } from "../../mux/effects/input.ts";
import { RESET, writeToPane } from "../../mux/effects/terminal.ts";
import { addressOf } from "../../mux/model/state.ts";
import { decode, encode, rawByte } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { tooLarge } from "../../os/streams.ts";
import { WRITE_TIMEOUT } from "../../os/tty.ts";
import { scaled } from "../../os/wait.ts";
import { textAt } from "../options/lookup.ts";
import { type Command, command, type Context, MANY } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";
import type { Flags } from "../syntax/flags.ts";
import { cursorKeyIn, encodeKey, parseKey } from "../syntax/keys.ts";
import { readNumber, required } from "../syntax/numbers.ts";
import { receiversOf } from "../targets/selection.ts";

const RUN_SIZE = 64;

/** What an argument types. */
interface KeyText {
  kind: Input["kind"];
  text: string;
}

function typedBy(flags: Flags, arg: string): KeyText {
  if (flags.has("H")) {
    return { kind: "type", text: /^(0x)?0*[0-9a-f]{1,2}$/i.test(arg) ? rawByte(parseInt(arg, 16)) : "" };
  }
  const key = flags.has("l") ? undefined : parseKey(arg);
  const sequence = key && encodeKey(key);
  const letter = sequence && cursorKeyIn(sequence);
  return letter ? { kind: "cursor", text: letter } : { kind: "type", text: sequence ?? arg };
}

/** Joins the arguments of one kind that stand together. */
function inputsFor(flags: Flags, args: string[], times: number): Input[] {
  const runs: KeyText[] = [];
  for (const { kind, text } of args.map((arg) => typedBy(flags, arg))) {
    if (runs.at(-1)?.kind === kind) runs.at(-1)!.text += text;
    else runs.push({ kind, text });
  }
  // Each of several runs takes a request of its own, which counts for far more than its text.
  const size = runs.reduce((sum, { text }) => sum + text.length + (runs.length > 1 ? RUN_SIZE : 0), 0);
  if (size * times > MAX_BUFFER) throw tooLarge("the input", MAX_BUFFER);
  // Bytes that were given one by one may together be UTF-8.
  const repeated = (count: number): Input[] =>
    runs.map(({ kind, text }) => inputOf(kind, decode(encode(text)).repeat(count)));
  return runs.length > 1 ? Array<Input[]>(times).fill(repeated(1)).flat() : repeated(times);
}

/** `reset` clears the target's terminal first. */
function type({ call, tx, target, afterwards }: Context, inputs: Input[], reset: boolean = false): void {
  const receivers = receiversOf(tx, target);
  const own = addressOf(target.pane);
  afterwards(async () => {
    if (reset) await writeToPane(own, RESET, scaled(WRITE_TIMEOUT, call.client.env));
    for (const pane of receivers) await sendInput(call.instance, call.wezterm, pane, inputs);
  });
}

export const sendKeys: Command = command({
  name: "send-keys",
  alias: "send",
  usage: "[-FHKlMRX] [-c target-client] [-N repeat-count] [-t target-pane] [key ...]",
  flags: "c:FHKlMN:Rt:X",
  args: [0, MANY],
  target: "pane",
  note: "Only UTF-8 can be sent. Home and End are sent in xterm's form, and keypad keys in the " +
    "plain one. `-K` is unsupported. `-F` changes nothing, as in tmux 3.6a.",
  async run(context) {
    const { flags, args, expand } = context;
    const times = flags.has("N")
      ? required("repeat count", readNumber(await expand(flags.get("N")!), 1, 2 ** 32 - 1))
      : 1;
    if (flags.has("X")) throw new Failure("not in a mode");
    if (flags.has("M")) throw new Failure("no mouse target");
    if (flags.has("K")) throw new Unsupported("send-keys -K", "there are no key bindings");
    type(context, inputsFor(flags, args, times), flags.has("R"));
  },
});

export const sendPrefix: Command = command({
  name: "send-prefix",
  usage: "[-2] [-t target-pane]",
  flags: "2t:",
  target: "pane",
  run(context) {
    const key = parseKey(textAt(context.tx, context.target, context.flags.has("2") ? "prefix2" : "prefix"));
    type(context, [inputOf("type", (key && encodeKey(key)) ?? "")]);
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
    const kind = flags.has("p") ? "paste" : "type";
    const { file } = buffer;
    afterwards(async () => {
      if (receiver) await sendInput(call.instance, call.wezterm, receiver, [inputOf(kind, text)]);
      if (!flags.has("d")) return;
      await call.transact((tx) => deleteBuffers(tx, [tx.state.buffers.find((each) => each.file === file)]));
    });
  },
});
