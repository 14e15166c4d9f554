// A pane's colours, from window-style and window-active-style, and its title. Both are written to the pane's tty.
import { titleSequence, writeToPane } from "../../mux/effects/terminal.ts";
import { addressOf, allPlaces, type Pane, type Place, placeOfPane } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { Failure } from "../../os/failure.ts";
import { OutputStopped } from "../../os/tty.ts";
import { expandFormat } from "../format/expand.ts";
import { textAt } from "../options/lookup.ts";
import type { Call } from "../queue/call.ts";
import { parseStyle, rgbOf, type Style } from "./colours.ts";

/** A pane that takes no output for this long has been stopped with Ctrl-S. A later call tries again. */
const WRITE_TIMEOUT = 20;

export async function styleOf(call: Call, tx: Transaction, place: Place, ignored?: string): Promise<Style> {
  const read = async (name: string): Promise<Style> => {
    const text = textAt(tx, place, name);
    if (text === "default" || text === ignored) return {};
    return parseStyle(await expandFormat({ call, tx, ...place }, text)) ?? {};
  };
  const base = await read("window-style");
  const active = place.window.active === place.pane.id ? await read("window-active-style") : {};
  return { fg: active.fg ?? base.fg, bg: active.bg ?? base.bg };
}

/** A title with control characters is ignored, as in tmux. */
export function setTitle(pane: Pane, text: string): void {
  if (/\p{Cc}|\p{Cs}/u.test(text)) return;
  if (!pane.tty) throw new Failure(`pane %${pane.id} is on another machine, where its terminal can't be reached`);
  pane.title = { text, time: Date.now(), unsent: true };
}

function colourSequence({ fg, bg }: Style): string {
  const set = (code: number, colour?: string): string => {
    const rgb = colour && rgbOf(colour, "wezterm");
    return rgb ? `\x1b]${code};#${rgb}\x07` : `\x1b]1${code}\x07`;
  };
  return set(10, fg) + set(11, bg);
}

async function coloursOf(call: Call, tx: Transaction, place: Place): Promise<string | undefined> {
  const isStyled = [place.pane.options, place.window.options, tx.state.options.window]
    .some((options) => "window-style" in options || "window-active-style" in options);
  const style = isStyled ? await styleOf(call, tx, place, place.pane.unpainted) : {};
  return style.fg || style.bg ? colourSequence(style) : undefined;
}

/** Has the colours and titles that have changed written to their panes, once the transaction has ended. */
export async function paint(call: Call, tx: Transaction): Promise<void> {
  for (const place of allPlaces(tx.state)) {
    const { pane } = place;
    const colours = await coloursOf(call, tx, place);
    const title = pane.title?.unsent ? pane.title : undefined;
    // The tty of a pane that has closed may be another terminal's by now.
    if ((colours === pane.colours && !title) || !pane.tty || !tx.isKnownOpen(pane)) continue;

    const before = { colours: pane.colours, title: pane.title };
    const recolouring = colours === pane.colours ? "" : colours ?? colourSequence({});
    const sequence = recolouring + (title ? titleSequence(title.text) : "");
    pane.colours = colours;
    if (title) pane.title = { text: title.text, time: Date.now() };
    const address = addressOf(pane);
    tx.afterwards(() =>
      writeToPane(address, sequence, WRITE_TIMEOUT).catch(async (error) => {
        if (!(error instanceof OutputStopped)) return;
        await call.transact(({ state }) => void Object.assign(placeOfPane(state, address.id)?.pane ?? {}, before));
      })
    );
  }
}
