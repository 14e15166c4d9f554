// What WezTerm last said that it has.
import type { WezTerm } from "../../wezterm/cli.ts";
import type { WezClient, WezPane, WezPaneId } from "../../wezterm/listing.ts";
import { isGuiSocket } from "../../wezterm/sockets.ts";
import type { Pane, Window } from "../model/state.ts";

export class Listing {
  rows: WezPane[] = [];
  #clients?: Promise<WezClient[]>;

  constructor(readonly wezterm: WezTerm) {}

  async renew(): Promise<void> {
    this.rows = await this.wezterm.list();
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
    return (await this.guis()).some((gui) => this.row(gui.focused_pane_id!)?.tab_id === window.tab);
  }

  /** Whether focusing one of a window's panes would leave the user looking at the same tab. */
  async isInFront(window: Window): Promise<boolean> {
    const [{ window_id }] = this.tabOf(window);
    const isOnlyTab = this.rows.every((row) => row.window_id !== window_id || row.tab_id === window.tab);
    return isOnlyTab || await this.hasKeyboard(window);
  }
}
