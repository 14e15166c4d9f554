// Reads the screens of many panes, at a cost that WezTerm can bear.
//
// An open connection makes WezTerm render every pane that prints, and it does that before it reads the connection's next
// request. With enough output it never gets to the request, or to anyone else's. So each connection has one write, and is
// closed if the answer is late.
import { parseScreen, type Screen } from "../agents/screen.ts";
import { readRows } from "../mux/screen.ts";
import { within } from "../os/wait.ts";
import type { WezTerm } from "../wezterm/cli.ts";
import { unlessRefused } from "../wezterm/errors.ts";
import type { Frame } from "../wezterm/frames.ts";
import { readRowsAnswer } from "../wezterm/lines.ts";
import type { WezPaneId } from "../wezterm/listing.ts";
import { lines, measure, type Message, readMeasures } from "../wezterm/protocol.ts";

const PANES_AT_ONCE = 10;
const ANSWER_TIMEOUT = 1000;

/** Undefined if the answer is late, or if a pane has just closed. */
async function askBriefly(wezterm: WezTerm, requests: Message[]): Promise<Frame[] | undefined> {
  using protocol = await wezterm.connect();
  return await within(ANSWER_TIMEOUT, protocol.ask(requests).catch(() => undefined));
}

/** `panes` has WezTerm's ids by ours. Those that can't be read now are left out. */
export async function readScreens(wezterm: WezTerm, panes: Map<string, WezPaneId>): Promise<Map<string, Screen>> {
  const screens = new Map<string, Screen>();
  for (const waiting = [...panes]; waiting.length > 0;) {
    const batch = waiting.splice(0, PANES_AT_ONCE);
    const measures = (await askBriefly(wezterm, batch.map(([, wez]) => measure(wez))))?.map(readMeasures);
    if (!measures) break;
    const answers = await askBriefly(wezterm, measures.map(({ top, height }, at) => lines(batch[at][1], top, height)));
    if (!answers) break;
    for (const [at, [id, wez]] of batch.entries()) {
      const { top, height, cursorColumn, cursorRow } = measures[at];
      // Another version's answer may have another form, which `wezterm cli` still knows.
      const rows = readRowsAnswer(answers[at], top, height) ??
        await readRows(wezterm, { wez }, 0, height - 1, true).catch(unlessRefused);
      if (rows) screens.set(id, parseScreen(rows, cursorColumn, cursorRow - top));
    }
  }
  return screens;
}
