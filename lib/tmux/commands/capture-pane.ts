import { storeBuffer } from "../../mux/buffers.ts";
import { rectangleOf } from "../../mux/panes.ts";
import { ESCAPE, isWrapped, readRows, readStyled, readWrapped, type Row } from "../../mux/screen.ts";
import { clearScrollback } from "../../mux/terminal.ts";
import { encode } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { textWidth } from "../../os/text.ts";
import { poll } from "../../os/wait.ts";
import { restyle } from "../style/attributes.ts";
import { type Command, command, type Context } from "../queue/command.ts";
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

async function capture(context: Context): Promise<string> {
  const { call, mux: { wezterm }, flags, target: { window, pane } } = context;
  const { width, height } = rectangleOf(window, pane);
  const [first, last] = await rangeOf(context, height);
  const joins = flags.has("J");
  const quote = (text: string): string => flags.has("C") ? text.replaceAll("\\", "\\\\") : text;
  const rows = await call.unlocked(async (): Promise<Row[]> => {
    if (!flags.has("e")) {
      const plain = joins
        ? await readWrapped(wezterm, pane, first, last, width)
        : (await readRows(wezterm, pane, first, last)).map((text) => ({ text, wrapped: false }));
      return plain.map((row) => ({ ...row, text: quote(row.text) }));
    }
    const escaped = await readStyled(wezterm, pane, first, last, width);
    const blanks = (i: number): number =>
      joins || flags.has("T") ? 0 : width - textWidth(escaped[i].replace(ESCAPE, ""));
    return restyle(escaped, blanks, quote).map((text, i) => ({
      text: flags.has("C") ? text.replaceAll("\x1b\\", "\x1b\\\\").replaceAll("\x1b", "\\033") : text,
      wrapped: joins && isWrapped(escaped[i], width),
    }));
  });
  return rows.map(({ text, wrapped }) =>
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
    "`-e` has no underline styles or colours. WezTerm gives only the screen that is showing, so `-a` finds none, and " +
    "`-P` is empty.",
  async run(context) {
    const { call, flags } = context;
    if (flags.has("a") && !flags.has("q") && !flags.has("P")) throw new Failure("no alternate screen");
    const text = flags.has("a") || flags.has("P") ? "" : await capture(context);
    if (flags.has("p")) call.print(text.replace(/\n$/, ""));
    else storeBuffer(await call.open(), flags.get("b"), encode(text));
  },
});

export const clearHistory: Command = command({
  name: "clear-history",
  alias: "clearhist",
  usage: "[-H] [-t target-pane]",
  flags: "Ht:",
  target: "pane",
  note: "`-H` is cosmetic.",
  async run({ call, mux, target: { pane } }) {
    await call.unlocked(async () => {
      await clearScrollback(pane);
      await poll(async () => (await readRows(mux.wezterm, pane, -1, 0)).length === 1, { timeout: ESCAPE_DELAY });
    });
  },
});
