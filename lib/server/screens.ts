// Reads the screens of many panes, on the socket.
import { parseScreen, type Screen } from "../agents/screen.ts";
import { readRows } from "../mux/screen.ts";
import { clock } from "../os/wait.ts";
import type { WezTerm } from "../wezterm/cli.ts";
import { unlessRefused } from "../wezterm/errors.ts";
import { readRowsAnswer } from "../wezterm/lines.ts";
import type { WezPaneId } from "../wezterm/listing.ts";
import { lines } from "../wezterm/protocol.ts";

/** The rest wait for the next look, so that those which have been read get their marks. */
const LONGEST_ROUND = 1000;

async function readScreen(wezterm: WezTerm, wez: WezPaneId): Promise<Screen> {
  const { top, height, cursorColumn, cursorRow } = await wezterm.measure(wez);
  const [answer] = await wezterm.ask([lines(wez, top, height)]).catch(unlessRefused) ?? [];
  // Another version may refuse that request, or answer it in another form. `wezterm cli` still knows how.
  const rows = (answer && readRowsAnswer(answer, top, height)) ?? await readRows(wezterm, { wez }, 0, height - 1, true);
  return parseScreen(rows, cursorColumn, cursorRow - top);
}

/** `panes` has WezTerm's ids by ours. Those that can't be read now are left out. At `least` so many are read. */
export async function readScreens(
  wezterm: WezTerm,
  panes: Map<string, WezPaneId>,
  least: number,
): Promise<Map<string, Screen>> {
  const screens = new Map<string, Screen>();
  const deadline = clock() + LONGEST_ROUND;
  for (const [id, wez] of panes) {
    const screen = await readScreen(wezterm, wez).catch(unlessRefused);
    if (screen) screens.set(id, screen);
    if (screens.size >= least && clock() > deadline) break;
  }
  return screens;
}
