// A GUI that is attached to a mux server keeps its own copy of each tab. It hears of a split only with the next resize, and
// it answers each change by sending back the sizes that it then has, which may be out of date.
import { growsInPlace } from "../../layout/plan.ts";
import { Failure } from "../../os/failure.ts";
import { sleep } from "../../os/wait.ts";
import { WezTerm } from "../../wezterm/cli.ts";
import { unlessRefused } from "../../wezterm/errors.ts";
import { resize } from "../../wezterm/protocol.ts";
import { socketOfGui } from "../../wezterm/sockets.ts";
import type { Place } from "../model/state.ts";
import type { ReconcilerContext } from "./context.ts";
import type { Listing } from "./listing.ts";
import { layoutOf, shows } from "./tabs.ts";

/** How long the GUI's answers get to arrive. */
const ECHO_DELAY = 60;
const REMOTE_ECHO_DELAY = 250;

/** A GUI on this machine has a socket of its own. Once it has answered there twice, it has caught up with the server. */
export async function waitForGuis({ listing, wezterm }: ReconcilerContext): Promise<void> {
  const sockets = (await listing.guis()).flatMap((gui) =>
    socketOfGui(wezterm.client.env, wezterm.socket, gui.pid) ?? []
  );
  for (let round = 0; round < 2; round++) {
    await sleep(sockets.length > 0 ? ECHO_DELAY : REMOTE_ECHO_DELAY);
    await Promise.allSettled(sockets.map((socket) => new WezTerm(socket, wezterm.client).clients()));
  }
}

/** Tells an attached GUI of finished work, and waits for its answer. Says whether that answer has changed anything. */
export async function catchGuiUp(context: ReconcilerContext, places: Place[]): Promise<boolean> {
  const { listing, wezterm } = context;
  const windows = places.map(({ window }) => window).filter((window) => !window.zoomed);
  if (windows.length === 0 || !await listing.hasAttachedGui()) return false;
  for (const window of windows) window.resizing = true;
  context.save();
  const [row] = listing.tabOf(windows[0]);
  await wezterm.ask([resize(row, row.size.cols, row.size.rows)]).catch(unlessRefused);
  await waitForGuis(context);
  await listing.renew();
  return !windows.every((window) => shows(listing.tabOf(window), window));
}

/** Moving a pane corrupts an attached GUI's view, until it connects again. So there, none is moved. */
export class Immovable extends Failure {
  constructor() {
    super("can't move panes while a GUI is attached to WezTerm's mux server: the GUI would lose track of them");
  }
}

export async function requireMoves(listing: Listing): Promise<void> {
  // A GUI's focused pane tells which tab it shows only if it is asked before any pane has moved.
  await listing.guis();
  if (await listing.hasAttachedGui()) throw new Immovable();
}

/** Whether some pane has to leave its place for a window to become as the model has it. */
export function needsMove(listing: Listing, { session, window }: Place): boolean {
  const rows = window.panes.flatMap((pane) => listing.rowOf(pane) ?? []);
  if (rows.some((row) => row.tab_id !== window.tab || row.window_id !== session.wez)) return true;
  if (rows.length === 0) return false;
  // Panes that are leaving the tab get ids that the wanted layout doesn't have.
  const idOf = (wez: number): number => window.panes.find((pane) => pane.wez === wez)?.id ?? -1 - wez;
  return !growsInPlace(layoutOf(listing.tabOf(window), (row) => idOf(row.pane_id)), window.layout);
}
