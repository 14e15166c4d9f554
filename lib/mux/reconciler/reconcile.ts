// The reconciler's three jobs: to learn what WezTerm has, to carry out what the model wants, and to finish for a call that
// was killed. The goal is saved before any step is taken, as `state.pending`.
import { attempt } from "../../os/failure.ts";
import { readText } from "../../os/paths.ts";
import { isAlive } from "../../os/processes.ts";
import { poll, sleep } from "../../os/wait.ts";
import { unlessRefused, Unreachable } from "../../wezterm/errors.ts";
import { programOf } from "../keeper/records.ts";
import { detachPane } from "../model/panes.ts";
import { insertPopups, liftPopups } from "../model/popups.ts";
import { allPlaces, findPlace, type Place } from "../model/state.ts";
import { converge } from "./converge.ts";
import type { ReconcilerContext } from "./context.ts";
import { sync } from "./sync.ts";
import { isConsistent, isParked, parkingOf } from "./tabs.ts";

/** How long a killed call's `wezterm` process may run on. */
const ORPHAN_TIMEOUT = 5000;
/** Time for what that process asked for to take effect, or for one that was never journalled to end. */
const ORPHAN_GRACE = 100;

/** Brings the model into line with what the user has opened, closed and moved. */
export async function observe(context: ReconcilerContext): Promise<void> {
  if (context.state.pending) await recover(context);
  await context.listing.renew();
  insertPopups(context.state);
  let withClosedPopups: number[];
  try {
    await unpark(context);
    await refreshZoomedTabs(context);
    sync(context);
  } finally {
    withClosedPopups = liftPopups(context.state);
  }
  if (withClosedPopups.length === 0) return;
  // The user has closed a popup, and its window gets back the focus and the zoom that it had.
  context.state.pending = withClosedPopups;
  await carryOut(context);
}

/** Makes WezTerm match the windows in `state.pending`, and starts the programs of their new panes. */
export async function carryOut(context: ReconcilerContext): Promise<void> {
  const { instance, state, listing, wezterm } = context;
  insertPopups(state);
  // What follows an opening or a closing depends on the GUIs, so they are asked for meanwhile. A failure is retried there.
  const opensPanes = allPlaces(state).some(({ pane }) => pane.wez === undefined);
  if (opensPanes || state.closing.length > 0) listing.guis().catch(() => {});
  // SIGKILL frees the lock while the `wezterm` process runs on, so the next call has to know its pid.
  wezterm.onStart = (pid) => attempt(() => Deno.writeTextFileSync(`${instance.path}/child`, `${pid}`, { mode: 0o600 }));
  try {
    await converge(context);
  } catch (error) {
    // The goal stays for when WezTerm answers again. After any other failure, what exists is taken as it is.
    if (error instanceof Unreachable) throw error;
    await context.listing.renew();
    await unpark(context);
    await settle(context);
    throw error;
  } finally {
    wezterm.onStart = undefined;
  }
  await settle(context);
}

async function settle(context: ReconcilerContext): Promise<void> {
  const { state, openings } = context;
  for (const place of allPlaces(state)) {
    const { pane, window } = place;
    delete window.resizing;
    delete place.session.becoming;
    if (pane.wez === undefined) abandon(context, place);
    else if (pane.waiting && !await openings.start(pane)) abandon(context, place);
    delete pane.waiting;
  }
  liftPopups(state);
  delete state.pending;
  context.save();
}

/** Drops a pane that never got its program. If it was to replace one that is still there, that one stays. */
function abandon({ state, listing, openings }: ReconcilerContext, place: Place): void {
  const { pane } = place;
  openings.abandon(pane);
  if (listing.rowOf(pane)) state.closing.push(pane.wez!);
  if (!listing.row(pane.replaces)) return detachPane(state, place);
  state.closing = state.closing.filter((id) => id !== pane.replaces);
  Object.assign(pane, { wez: pane.replaces, ours: false, replaces: undefined, waiting: undefined });
}

async function recover(context: ReconcilerContext): Promise<void> {
  const { instance, state, listing, openings } = context;
  const child = Number(readText(`${instance.path}/child`));
  await poll(() => !child || !isAlive(child), { timeout: ORPHAN_TIMEOUT });
  await sleep(ORPHAN_GRACE);
  await listing.renew();
  insertPopups(state);
  for (const place of allPlaces(state).filter(({ pane }) => pane.waiting)) {
    const { pane } = place;
    pane.wez ??= openings.openedAs(pane);
    // A program that hadn't started can't be started now, since it and its environment were only in the killed call.
    if (programOf(instance, pane) === undefined) abandon(context, place);
    else delete pane.waiting;
  }
  await carryOut(context).catch((error) => {
    if (error instanceof Unreachable) throw error;
  });
}

/** A pane that is still parked has lost its way back. It gets a tab where the user can see it. */
async function unpark({ instance, state, listing, wezterm }: ReconcilerContext): Promise<void> {
  const parking = parkingOf(instance);
  for (const { pane_id } of listing.rows.filter((row) => row.workspace === parking)) {
    const own = findPlace(state, (pane) => pane.wez === pane_id)?.session.wez;
    const visible = listing.rows.filter((row) => !isParked(row));
    const home = visible.find((row) => row.window_id === own) ?? visible.at(0);
    await wezterm.moveToNewTab(pane_id, home ? { window: home.window_id } : { workspace: "default" })
      .catch(unlessRefused);
    await listing.renew();
  }
}

/** When a pane leaves a zoomed tab, WezTerm leaves the others with wrong sizes. Zooming again puts them right. */
async function refreshZoomedTabs({ state, listing, wezterm }: ReconcilerContext): Promise<void> {
  for (const zoomed of listing.rows.filter((row) => row.is_zoomed)) {
    const tab = listing.rows.filter((row) => row.tab_id === zoomed.tab_id);
    const window = allPlaces(state).find((place) => place.window.tab === zoomed.tab_id)?.window;
    const hasLostPane = window?.panes.some((pane) => listing.rowOf(pane)?.tab_id !== zoomed.tab_id);
    if (!hasLostPane && isConsistent(tab)) continue;
    await wezterm.zoom(zoomed.pane_id, false).catch(unlessRefused);
    if (tab.length > 1) await wezterm.zoom(zoomed.pane_id, true).catch(unlessRefused);
    await listing.renew();
  }
}
