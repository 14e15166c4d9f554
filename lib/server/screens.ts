// Reads the screens of many panes, at a cost that WezTerm can bear.
import { parseScreen, type Screen } from "../agents/screen.ts";
import { readRows } from "../mux/screen.ts";
import type { WezTerm } from "../wezterm/cli.ts";
import { unlessRefused } from "../wezterm/errors.ts";
import { readRowsAnswer } from "../wezterm/lines.ts";
import type { WezPaneId } from "../wezterm/listing.ts";
import { lines, measure, readMeasures } from "../wezterm/protocol.ts";

const PANES_AT_ONCE = 10;

/** `panes` has WezTerm's ids by ours. Those that can't be read now are left out. */
export async function readScreens(wezterm: WezTerm, panes: Map<string, WezPaneId>): Promise<Map<string, Screen>> {
  const screens = new Map<string, Screen>();
  for (const waiting = [...panes]; waiting.length > 0;) {
    const batch = waiting.splice(0, PANES_AT_ONCE);
    const measures = (await wezterm.askBriefly(batch.map(([, wez]) => measure(wez))).catch(unlessRefused))?.map(
      readMeasures,
    );
    if (!measures) break;
    const requests = measures.map(({ top, height }, at) => lines(batch[at][1], top, height));
    // If this WezTerm refuses the request, no answer can be read, and `wezterm cli` is asked.
    const answers = await wezterm.askBriefly(requests).catch((error) => unlessRefused(error) ?? []);
    if (!answers) break;
    for (const [at, [id, wez]] of batch.entries()) {
      const { top, height, cursorColumn, cursorRow } = measures[at];
      // Another version's answer may have another form, which `wezterm cli` still knows.
      const rows = (answers[at] && readRowsAnswer(answers[at], top, height)) ??
        await readRows(wezterm, { wez }, 0, height - 1, true).catch(unlessRefused);
      if (rows) screens.set(id, parseScreen(rows, cursorColumn, cursorRow - top));
    }
  }
  return screens;
}
