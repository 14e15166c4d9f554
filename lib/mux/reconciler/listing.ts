// What WezTerm last said that it has.
import { poll } from "../../os/wait.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import type { WezClient, WezPane, WezPaneId, WezTabId } from "../../wezterm/listing.ts";
import { isGuiSocket } from "../../wezterm/sockets.ts";
import type { Pane, Window } from "../model/state.ts";

/** A GUI that is behind another application names no new pane, however long we wait. */
const DRAWING_TIMEOUT = 300;

export class Listing {
  rows: WezPane[] = [];
  /** Set by a step that leaves the rows as WezTerm now has them, which saves listing again. */
  isCurrent = false;
  #clients?: Promise<WezClient[]>;
  #hasWaited = false;
  /** The tab that each pane was in when this first listed it. */
  readonly #firstTabs = new Map<WezPaneId, WezTabId>();

  constructor(readonly wezterm: WezTerm) {}

  async renew(): Promise<void> {
    this.rows = await this.wezterm.list();
    for (const { pane_id, tab_id } of this.rows) {
      if (!this.#firstTabs.has(pane_id)) this.#firstTabs.set(pane_id, tab_id);
    }
  }

  row(id: WezPaneId | undefined): WezPane | undefined {
    return this.rows.find((row) => row.pane_id === id);
  }

  rowOf(pane: Pane): WezPane | undefined {
    return this.row(pane.wez);
  }

  tabOf(window: Window): WezPane[] {
    return this.rows.filter((row) => row.tab_id === window.tab);
  }

  /** The GUIs that show this WezTerm. They are asked for once, unless that fails. */
  async guis(): Promise<WezClient[]> {
    try {
      const clients = await (this.#clients ??= this.wezterm.clients());
      return clients.filter((client) => typeof client.focused_pane_id === "number");
    } catch (error) {
      // Closing the caller's own pane hangs up on a `wezterm` that is still running.
      this.#clients = undefined;
      throw error;
    }
  }

  /** Whether this is a mux server with a GUI attached. Moving any pane corrupts such a GUI's view. */
  async hasAttachedGui(): Promise<boolean> {
    return !isGuiSocket(this.wezterm.socket) && (await this.guis()).length > 0;
  }

  /** Whether the user's keys go to this window's tab. */
  async hasKeyboard(window: Window): Promise<boolean> {
    if (!this.#hasWaited) await this.#awaitOpenPanes();
    return (await this.guis()).some((gui) => this.#tabShownBy(gui) === window.tab);
  }

  /** A GUI names its pane as it draws. Until then it may name one that has closed, such as the last call's scratch pane. */
  async #awaitOpenPanes(): Promise<void> {
    this.#hasWaited = true;
    await poll(async () => {
      if ((await this.guis()).every((gui) => this.#tabShownBy(gui) !== undefined)) return true;
      this.#clients = undefined;
    }, { timeout: DRAWING_TIMEOUT, interval: 20 });
  }

  /** A GUI names only a pane. It stays on that pane's tab when we move the pane out or close it, unless the tab ends. */
  #tabShownBy(gui: WezClient): WezTabId | undefined {
    const first = this.#firstTabs.get(gui.focused_pane_id!);
    return this.rows.some((row) => row.tab_id === first) ? first : this.row(gui.focused_pane_id!)?.tab_id;
  }

  /** Whether focusing one of a window's panes would leave the user looking at the same tab. */
  async isInFront(window: Window): Promise<boolean> {
    const [{ window_id }] = this.tabOf(window);
    const isOnlyTab = this.rows.every((row) => row.window_id !== window_id || row.tab_id === window.tab);
    return isOnlyTab || await this.hasKeyboard(window);
  }
}
