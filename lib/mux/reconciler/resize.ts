// Gives a tab's panes their sizes, by the one request that needs no focus.
import { type Cell, type Rectangle, rectangles, type Size, withSizes } from "../../layout/cell.ts";
import { fit } from "../../layout/resize.ts";
import { Refused } from "../../wezterm/errors.ts";
import type { WezPane } from "../../wezterm/listing.ts";
import { measure, readMeasures, resize } from "../../wezterm/protocol.ts";
import { placeOfPane, type Window } from "../model/state.ts";
import type { ReconcilerContext } from "./context.ts";
import { sizeOf } from "./tabs.ts";

function isSameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

/**
 * `present` is the tab as it was listed, and `wanted` has the same panes in the same tree. Says whether the listing
 * is up to date afterwards.
 */
export async function resizeTab(
  context: ReconcilerContext,
  window: Window,
  present: Cell,
  wanted: Cell,
): Promise<boolean> {
  const { listing, wezterm, state } = context;
  const cells = rectangles(wanted);
  const rows: WezPane[] = cells.map(({ pane }) => listing.rowOf(placeOfPane(state, pane)!.pane)!);
  const isAttached = await listing.hasAttachedGui();
  // An attached GUI hears of a new split only with the next resize, so there even an unchanged pane gets one.
  const changes = rows.flatMap((row, i) =>
    isAttached || !isSameSize(sizeOf(row), cells[i]) ? [resize(row, cells[i].width, cells[i].height)] : []
  );
  const probes = rows.map((row) => measure(row.pane_id));

  // Half of these requests would leave the tab the wrong size. If this call is killed, the next one sends them again.
  const wasImposed = window.resizing;
  window.resizing = true;
  context.save();
  const answers = await wezterm.ask([...probes, ...changes, ...probes]).catch(async (error) => {
    if (!(error instanceof Refused)) throw error;
    await listing.renew();
    // Unless one of the panes has just closed, this WezTerm doesn't know the request.
    if (rows.every((row) => listing.row(row.pane_id))) context.unresizable.add(window.id);
  });
  if (!answers) return false;
  const before = answers.slice(0, rows.length).map(readMeasures);
  const after = answers.slice(-rows.length).map(readMeasures);
  const wantsChange = cells.some((cell, i) => !isSameSize(cell, before[i]));
  if (wantsChange && after.every((size, i) => isSameSize(size, before[i])) && !isAttached) {
    context.unresizable.add(window.id);
  }

  // If the user resized the window after it was listed, the tab has just been given its old size back.
  const sizedAs = (sizes: Size[]): Cell =>
    withSizes(present, (pane) => sizes[cells.findIndex((cell) => cell.pane === pane)]);
  const wasResized = !wasImposed && !isSameSize(sizedAs(before), sizedAs(rows.map(sizeOf)));
  if (wasResized && fit(window.layout, sizedAs(before))) return false;
  // An attached GUI can answer with sizes that are out of date, so there the size is held until it has settled.
  if (!isAttached && !wasImposed) delete window.resizing;
  if (!cells.every((cell, i) => isSameSize(cell, after[i]))) return false;
  rows.forEach((row, i) => place(row, cells[i]));
  return true;
}

/** Puts a row where its pane has been seen to be, which saves a listing. */
function place(row: WezPane, { left, top, width, height }: Rectangle): void {
  const { size } = row;
  const pixels = {
    pixel_width: size.pixel_width / size.cols * width,
    pixel_height: size.pixel_height / size.rows * height,
  };
  Object.assign(row, { left_col: left, top_row: top, size: { ...size, ...pixels, cols: width, rows: height } });
}
