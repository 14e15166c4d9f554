// tmux's colour names, and the styles that are made of them.
import { X11_COLOURS } from "./x11.ts";

const BASIC = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const FIRST_16 =
  "000000 800000 008000 808000 000080 800080 008080 c0c0c0 808080 ff0000 00ff00 ffff00 0000ff ff00ff 00ffff ffffff";
/** WezTerm's own sixteen, which suit its default background as xterm's don't. */
const WEZTERM_16 =
  "000000 cc5555 55cc55 cdcd55 5455cb cc55cc 7acaca cccccc 555555 ff5555 55ff55 ffff55 5555ff ff55ff 55ffff ffffff";

function hex(...channels: number[]): string {
  return channels.map((channel) => channel.toString(16).padStart(2, "0")).join("");
}

/** A colour as tmux would print it back. Undefined if the text names none. */
export function parseColour(text: string): string | undefined {
  const name = text.toLowerCase();
  if (/^(#[0-9a-f]{6}|default|terminal)$/.test(name) || BASIC.includes(name.replace(/^bright/, ""))) return name;
  if (/^9?[0-7]$/.test(name)) return (name.length === 2 ? "bright" : "") + BASIC[Number(name.at(-1))];
  const index = name.match(/^colou?r(\d+)$/)?.[1];
  if (index) return Number(index) < 256 ? `colour${Number(index)}` : undefined;
  const grey = name.match(/^gr[ae]y(\d+)$/)?.[1];
  if (grey) return Number(grey) <= 100 ? `#${hex(Math.round(2.55 * Number(grey))).repeat(3)}` : undefined;
  if (!/^[a-z][a-z0-9 ]*$/.test(name)) return undefined;
  return X11_COLOURS.match(new RegExp(`\\s${name.replaceAll(" ", "")}(#\\w+)`))?.[1];
}

/** Six hex digits for what `parseColour` gave. Undefined for the terminal's own colour. */
export function rgbOf(colour: string, palette: "xterm" | "wezterm" = "xterm"): string | undefined {
  if (colour.startsWith("#")) return colour.slice(1);
  const basic = BASIC.indexOf(colour.replace(/^bright/, ""));
  const index = basic >= 0 ? basic + (colour.startsWith("bright") ? 8 : 0) : Number(colour.replace("colour", ""));
  if (Number.isNaN(index)) return undefined;
  if (index < 16) return (palette === "xterm" ? FIRST_16 : WEZTERM_16).split(" ")[index];
  if (index >= 232) return hex(8 + 10 * (index - 232)).repeat(3);
  return hex(...[36, 6, 1].map((step) => Math.floor((index - 16) / step) % 6).map((level) => level && 55 + 40 * level));
}

const ATTRIBUTE =
  "(acs|bright|bold|dim|(double-|curly-|dotted-|dashed-)?underscore|blink|reverse|hidden|italics|strikethrough|overline)";
/** The parts of a style that are valid, and that no pane's colours depend on. */
const OTHER_PART = new RegExp(
  "^((no)?ignore|(push|pop|set)-default|none|no(list|range|align|attr)|list=(on|focus|(left|right)-marker)|range=.+|" +
    `align=(left|(absolute-)?centre|right)|(width|pad)=\\d+|(no)?${ATTRIBUTE}(\\|${ATTRIBUTE})*)$`,
);

export interface Style {
  fg?: string;
  bg?: string;
}

/** The colours of a style such as "bg=default,fg=blue,bold". Undefined if it isn't a style. */
export function parseStyle(text: string): Style | undefined {
  let style: Style = {};
  for (const part of text.toLowerCase().split(/[ ,\n]+/).filter(Boolean)) {
    const [, key, value] = part.match(/^(fg|bg|us|fill)=(.+)$/) ?? [];
    if (key) {
      const colour = parseColour(value);
      if (!colour) return undefined;
      if (key === "fg" || key === "bg") style[key] = colour === "default" ? undefined : colour;
    } else if (part === "default") style = {};
    else if (!OTHER_PART.test(part)) return undefined;
  }
  return style;
}
