// window-style and window-active-style, as a pane's default colours.
import type { Mux } from "../../mux/mux.ts";
import { allPlaces, type Place } from "../../mux/state.ts";
import { writeToTty } from "../../os/tty.ts";
import type { Call } from "../queue/call.ts";
import { rgbOf } from "./colours.ts";
import { expandFormat } from "../format/expand.ts";
import { textAt } from "../options/lookup.ts";
import { parseStyle, type Style } from "./styles.ts";

export async function styleOf(call: Call, mux: Mux, place: Place): Promise<Style> {
  const read = async (name: string): Promise<Style> => {
    const text = textAt(mux.state, place, name);
    return text === "default" ? {} : parseStyle(await expandFormat({ call, mux, ...place }, text)) ?? {};
  };
  const base = await read("window-style");
  const active = place.window.active === place.pane.id ? await read("window-active-style") : {};
  return { fg: active.fg ?? base.fg, bg: active.bg ?? base.bg };
}

/** Recolours those panes, or all panes, whose style has changed. */
export async function paint(call: Call, mux: Mux, places: Partial<Place>[] = allPlaces(mux.state)): Promise<void> {
  for (const place of places) {
    const { pane } = place;
    if (!pane?.tty) continue;
    const isStyled = [pane.options, place.window!.options, mux.state.options.window]
      .some((options) => "window-style" in options || "window-active-style" in options);
    if (!isStyled && pane.colours === undefined) continue;
    // The tty of a pane that has closed may be another terminal's by now.
    if (!mux.isKnownOpen(pane)) continue;
    const { fg, bg } = await styleOf(call, mux, place as Place);
    const set = (code: number, colour?: string): string => {
      const rgb = colour && rgbOf(colour, "wezterm");
      return rgb ? `\x1b]${code};#${rgb}\x07` : `\x1b]1${code}\x07`;
    };
    const colours = fg || bg ? set(10, fg) + set(11, bg) : undefined;
    if (colours === pane.colours) continue;
    pane.colours = colours;
    mux.save();
    await writeToTty(pane.tty, colours ?? set(10) + set(11)).catch(() => {});
  }
}
