import { parseColour } from "./colours.ts";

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
