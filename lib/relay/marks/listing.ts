// What the marker reads of the panes. It does so every second, so it starts `wezterm` as seldom as it can.
import { allPlaces, type Place } from "../../mux/model/state.ts";
import { readRows } from "../../mux/screen.ts";
import { type Access, Transaction } from "../../mux/transaction.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import { Refused } from "../../wezterm/errors.ts";
import type { WezPane } from "../../wezterm/listing.ts";
import { type NotedPane, notesIn } from "../notes.ts";
import type { View } from "../roster.ts";
import { parseScreen } from "../screen.ts";

/** The panes, both as the relay knows them and as WezTerm does. */
export interface Listing {
  time: number;
  panes: NotedPane[];
  /** By the ids of `panes`. */
  rows: Map<string, WezPane>;
}

function paneOf({ session, window, pane }: Place, row: WezPane): NotedPane {
  return {
    id: `%${pane.id}`,
    window: `@${window.id}`,
    session: `$${session.id}`,
    tty: row.tty_name ?? "",
    title: row.title,
    width: row.size.cols,
    height: row.size.rows,
    cursorX: row.cursor_x,
    cursorY: row.cursor_y,
    dead: pane.dead !== undefined,
    inputOff: pane.inputOff === true,
    inMode: false,
    ...notesIn(pane.options),
  };
}

export function takeListing(access: Access): Promise<Listing> {
  return Transaction.run(access, async (tx) => {
    await tx.list();
    const listing: Listing = { time: Date.now(), panes: [], rows: new Map() };
    for (const place of allPlaces(tx.state)) {
      const row = await tx.rowOf(place.pane);
      if (!row) continue;
      const pane = paneOf(place, row);
      listing.panes.push(pane);
      listing.rows.set(pane.id, row);
    }
    return listing;
  });
}

/** Undefined if the pane has closed. No mark shows a directory, and on macOS it would take another program to find. */
export async function viewOf(wezterm: WezTerm, { pane_id, size }: WezPane): Promise<View | undefined> {
  try {
    const rows = await readRows(wezterm, { wez: pane_id }, 0, size.rows - 1, true);
    const { cursorColumn, cursorRow, top } = await wezterm.measure(pane_id);
    return { screen: parseScreen(rows, cursorColumn, cursorRow - top), directory: "" };
  } catch (error) {
    if (error instanceof Refused) return undefined;
    throw error;
  }
}
