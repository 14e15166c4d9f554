import { storeBuffer } from "../../mux/buffers.ts";
import { clearScrollback } from "../../mux/effects/terminal.ts";
import { rectangleOf } from "../../mux/model/panes.ts";
import { addressOf } from "../../mux/model/state.ts";
import {
  type Area,
  ESCAPE,
  isOnMainScreen,
  isWrapped,
  readRows,
  readStyled,
  readWrapped,
  type Row,
} from "../../mux/screen.ts";
import { encode } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { textWidth } from "../../os/text.ts";
import { poll } from "../../os/wait.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";
import { restyle } from "../style/sgr.ts";
import type { Flags } from "../syntax/flags.ts";
import { INT_MAX, optional, readNumber } from "../syntax/numbers.ts";

/** How long WezTerm may take to act on an escape sequence. */
const ESCAPE_DELAY = 300;

/** The rows that `-S` and `-E` name. A bad number is the default, as in tmux. */
async function rangeOf({ flags, expand }: Context, height: number): Promise<[number, number]> {
  const row = async (flag: string, dash: number, standard: number): Promise<number> => {
    if (flags.get(flag) === "-") return dash;
    return Math.min(
      height - 1,
      optional(readNumber(await expand(flags.get(flag) ?? ""), -INT_MAX - 1, 32767)) ?? standard,
    );
  };
  const [first, last] = [await row("S", -Infinity, 0), await row("E", height - 1, height - 1)];
  return [Math.min(first, last), Math.max(first, last)];
}

async function capture(wezterm: WezTerm, flags: Flags, area: Area): Promise<string> {
  const { pane, first, last, width } = area;
  const joins = flags.has("J");
  const quote = (text: string): string => flags.has("C") ? text.replaceAll("\\", "\\\\") : text;
  const read = async (): Promise<Row[]> => {
    if (!flags.has("e")) {
      const plain = joins
        ? await readWrapped(wezterm, area)
        : (await readRows(wezterm, pane, first, last)).map((text) => ({ text, wrapped: false }));
      return plain.map((row) => ({ ...row, text: quote(row.text) }));
    }
    const escaped = await readStyled(wezterm, area);
    const blanks = (i: number): number =>
      joins || flags.has("T") ? 0 : width - textWidth(escaped[i].replace(ESCAPE, ""));
    return restyle(escaped, blanks, quote).map((text, i) => ({
      text: flags.has("C") ? text.replaceAll("\x1b\\", "\x1b\\\\").replaceAll("\x1b", "\\033") : text,
      wrapped: joins && isWrapped(escaped, i, width),
    }));
  };
  return (await read()).map(({ text, wrapped }) =>
    (joins || flags.has("N") ? text : text.replace(/ +$/, "")) + (wrapped ? "" : "\n")
  ).join("");
}

export const capturePane: Command = command({
  name: "capture-pane",
  alias: "capturep",
  usage: "[-aCeJMNpPqT] [-b buffer-name] [-E end-line] [-S start-line] [-t target-pane]",
  flags: "ab:CeE:JMNpPqS:Tt:",
  target: "pane",
  note: "A tab comes out as spaces. `-N` keeps only the spaces that were written, and with `-e` none at a row's end. " +
    "`-e` has no underline styles or colours. WezTerm gives only the screen that is showing, so `-a` fails, and " +
    "`-P` is empty.",
  async run(context) {
    const { call, flags, target: { window, pane } } = context;
    if (flags.has("a") && !flags.has("q") && !flags.has("P")) {
      if (await isOnMainScreen(call.wezterm, pane, await call.programs.command(pane))) {
        throw new Failure("no alternate screen");
      }
      throw new Unsupported("capture-pane -a", "only the screen that is showing can be read, so leave out -a");
    }
    const { width, height } = rectangleOf(window, pane);
    const [first, last] = await rangeOf(context, height);
    const area = { pane: addressOf(pane), first, last, width };
    context.afterwards(async () => {
      const text = flags.has("a") || flags.has("P") ? "" : await capture(call.wezterm, flags, area);
      if (flags.has("p")) call.print(text.replace(/\n$/, ""));
      else await call.transact((tx) => storeBuffer(tx, flags.get("b"), encode(text)));
    });
  },
});

export const clearHistory: Command = command({
  name: "clear-history",
  alias: "clearhist",
  usage: "[-H] [-t target-pane]",
  flags: "Ht:",
  target: "pane",
  note: "`-H` is cosmetic.",
  run({ call, target, afterwards }) {
    const pane = addressOf(target.pane);
    afterwards(async () => {
      await clearScrollback(pane);
      await poll(async () => (await call.wezterm.measure(pane.wez)).history === 0, { timeout: ESCAPE_DELAY });
    });
  },
});
