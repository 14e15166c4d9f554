// What the README's pictures share.
import { resolve } from "node:path";

/** Lua that sets the colours and the font. */
export function looksOf(isLight) {
  return `config.color_scheme = '${isLight ? "Catppuccin Latte" : "Catppuccin Mocha"}'
  config.font = wezterm.font_with_fallback { 'JetBrains Mono', 'DejaVu Sans Mono', 'DejaVu Sans', 'Noto Sans Symbols2' }`;
}

/** Writes a PNG of the window that has the keyboard. */
export async function photograph(wez, path) {
  const window = await wez.ok(["xdotool", "getactivewindow"]);
  await wez.ok(["xdotool", "windowmove", "--sync", window, "0", "0"]);
  await wez.ok(["import", "-window", window, "-strip", `PNG8:${resolve(path)}`]);
}
