// Reads the screens of the panes that a terminal shows. Their text costs a process to read, so the socket is asked first
// whether it has changed.
import type { PaneAddress } from "../../mux/model/state.ts";
import { readRows } from "../../mux/screen.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import { unlessRefused } from "../../wezterm/errors.ts";
import { lines, measure, type Measures, readMeasures } from "../../wezterm/protocol.ts";
import { type Cell, needsPlainText, parseCells } from "./cells.ts";
import type { Screen } from "./frame.ts";

interface Reading {
  /** WezTerm's own form of the rows. It differs between versions, so it is only ever compared. */
  fingerprint?: string;
  screen: Screen;
}

export class Screens {
  #readings = new Map<number, Reading>();

  constructor(readonly wezterm: WezTerm) {}

  /** Each pane's screen, by its id. */
  get all(): Map<number, Screen> {
    return new Map([...this.#readings].map(([id, { screen }]) => [id, screen]));
  }

  /** Reads some panes, forgets all others, and says whether any looks different. */
  async renew(panes: readonly PaneAddress[]): Promise<boolean> {
    const old = this.#readings;
    const readings = await Promise.all(panes.map((pane) => this.#read(pane, old.get(pane.id)).catch(unlessRefused)));
    this.#readings = new Map(readings.flatMap((reading, at) => reading ? [[panes[at].id, reading]] : []));
    return readings.some((reading, at) => reading !== old.get(panes[at].id));
  }

  /** Gives `old` itself if nothing has changed. */
  async #read(pane: PaneAddress, old: Reading | undefined): Promise<Reading> {
    const { measures, fingerprint } = await this.#glance(pane);
    const isKept = old !== undefined && fingerprint !== undefined && fingerprint === old.fingerprint;
    const cursor = {
      x: measures.cursorColumn,
      y: Math.max(0, measures.cursorRow - measures.top),
      isVisible: measures.isCursorVisible,
      shape: measures.cursorShape,
    };
    if (isKept && JSON.stringify(cursor) === JSON.stringify(old.screen.cursor)) return old;
    return { fingerprint, screen: { rows: isKept ? old.screen.rows : await this.#rows(pane, measures), cursor } };
  }

  /** WezTerm sends every pane's changes to an open connection, which is work for it. So none is kept open. */
  async #glance({ wez }: PaneAddress): Promise<{ measures: Measures; fingerprint?: string }> {
    using protocol = await this.wezterm.connect();
    const measures = readMeasures((await protocol.ask([measure(wez)]))[0]);
    // If this WezTerm won't give the rows, their text is read each time.
    const answers = await protocol.ask([lines(wez, measures.top, measures.height)]).catch(unlessRefused);
    return { measures, fingerprint: answers?.[0].packed.toBase64() };
  }

  async #rows(pane: PaneAddress, { height }: Measures): Promise<Cell[][]> {
    const escaped = await readRows(this.wezterm, pane, 0, height - 1, true);
    return parseCells(escaped, needsPlainText(escaped) ? await readRows(this.wezterm, pane, 0, height - 1) : []);
  }
}
