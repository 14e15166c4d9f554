// Makes WezTerm match the model. Each round does the first kind of work that is left and then lists again, so the same
// loop carries out a command, copes with a pane that closes meanwhile, and finishes for a call that was killed.
import { Failure } from "../../os/failure.ts";
import { ignoringHangup } from "../../os/signals.ts";
import { sleep } from "../../os/wait.ts";
import { Refused, Silent } from "../../wezterm/errors.ts";
import { setWorkspace } from "../../wezterm/protocol.ts";
import { splitMark } from "../../wezterm/tab-mark.ts";
import { hangUp } from "../keeper/ending.ts";
import { detachPane } from "../model/panes.ts";
import { allPlaces, type Place, placeOfWindow } from "../model/state.ts";
import { arrange } from "./arrange.ts";
import { catchGuiUp, waitForGuis } from "./attached.ts";
import { giveTab } from "./find-tab.ts";
import { activate, activateInPlace, insert, roomyAxis, withScratch } from "./insert.ts";
import type { ReconcilerContext } from "./context.ts";
import { shows, tabTitleOf } from "./tabs.ts";

/** A window needs a few rounds, and up to three for each pane. More mean that something keeps undoing the work. */
const ROUNDS_PER_WINDOW = 12;
const ROUNDS_PER_PANE = 4;
/** WezTerm refuses a step when its pane has just closed. The next round knows that. */
const MAX_REFUSALS = 4;
/** Time for a change that WezTerm was slow to answer to take effect, before looking whether it has. */
const SILENCE_GRACE = 300;

/** Does some work on a window. False if there was none. */
type WindowStep = (context: ReconcilerContext, place: Place) => Promise<boolean>;

function pending({ state }: ReconcilerContext): Place[] {
  return state.pending!.flatMap((id) => placeOfWindow(state, id) ?? []);
}

async function firstOf(context: ReconcilerContext, step: WindowStep, places: Place[]): Promise<boolean> {
  for (const place of places) if (await step(context, place)) return true;
  return false;
}

async function nextStep(context: ReconcilerContext): Promise<boolean> {
  for (const step of [unzoom, replace, giveTab]) {
    if (await firstOf(context, step, pending(context))) return true;
  }
  if (await close(context)) return true;
  // A window that lacks a pane takes it straight from the tab that has it, which saves parking it.
  const lacks = ({ window }: Place): number =>
    Number(window.panes.some((pane) => context.listing.rowOf(pane)?.tab_id !== window.tab));
  return await firstOf(context, arrange, pending(context).sort((a, b) => lacks(b) - lacks(a)));
}

export async function converge(context: ReconcilerContext): Promise<void> {
  const { state, listing } = context;
  const rounds = pending(context).reduce(
    (sum, { window }) => sum + ROUNDS_PER_WINDOW + ROUNDS_PER_PANE * window.panes.length,
    ROUNDS_PER_WINDOW,
  );
  let refusals = 0;
  let hasWorked = false;
  for (let round = 0; round < rounds; round++) {
    dropClosed(context);
    listing.isCurrent = false;
    try {
      const hadWork = await nextStep(context) || await reveal(context, pending(context)) ||
        (hasWorked && await catchGuiUp(context, pending(context)));
      if (!hadWork) {
        for (const place of pending(context)) await finish(context, place);
        return;
      }
    } catch (error) {
      if (!(error instanceof Refused || error instanceof Silent) || ++refusals > MAX_REFUSALS) throw error;
      if (error instanceof Silent) await lookAfterSilence(context, error);
    }
    hasWorked = true;
    context.save();
    // Closing its last pane ends WezTerm.
    if (state.sessions.length === 0) return;
    if (!listing.isCurrent) await listing.renew();
  }
  throw new Failure("WezTerm's panes did not settle into the layout");
}

/** A change that got no answer may have been made all the same, and must not be made twice. */
async function lookAfterSilence(context: ReconcilerContext, silence: Silent): Promise<void> {
  if (silence.isFinal) throw silence;
  await context.listing.renew().catch(() => {
    throw silence;
  });
  await sleep(SILENCE_GRACE);
}

function dropClosed({ state, listing, openings }: ReconcilerContext): void {
  state.closing = state.closing.filter((id) => listing.row(id));
  for (const place of allPlaces(state)) {
    const { pane, window } = place;
    // A keeper knows its own pane, even if the call that opened it got no answer.
    if (pane.wez === undefined && listing.row(openings.openedAs(pane))) pane.wez = openings.openedAs(pane);
    const row = listing.rowOf(pane);
    if (row) pane.tty = row.tty_name ?? undefined;
    else if (pane.wez !== undefined && state.pending!.includes(window.id)) {
      detachPane(state, place);
      openings.abandon(pane);
    }
  }
}

/** WezTerm can't move or resize the panes of a zoomed tab. */
async function unzoom({ listing, wezterm }: ReconcilerContext, { window, pane }: Place): Promise<boolean> {
  const tabs = [window.tab, ...window.panes.map((each) => listing.rowOf(each)?.tab_id)];
  const zoomed = listing.rows.find((row) => row.is_zoomed && tabs.includes(row.tab_id));
  if (!zoomed || (window.zoomed && zoomed.pane_id === pane.wez && shows(listing.tabOf(window), window))) return false;
  await wezterm.zoom(zoomed.pane_id, false);
  return true;
}

/** A respawned pane that has no keeper opens beside the old one, and gets all its room when that closes. */
async function replace(context: ReconcilerContext, { window }: Place): Promise<boolean> {
  for (const pane of window.panes.filter(({ replaces }) => replaces !== undefined)) {
    const old = context.listing.row(pane.replaces);
    const axis = old && roomyAxis(old);
    if (axis && pane.wez === undefined) {
      await insert(context, window, pane, { target: old.pane_id, axis, before: !old.is_active, size: 1 });
      return true;
    }
    delete pane.replaces;
  }
  return false;
}

async function close(context: ReconcilerContext): Promise<boolean> {
  const { state, listing, wezterm } = context;
  // The focus leaves a pane before it closes, or WezTerm would hand it to a neighbour for a moment.
  for (const { window, pane } of pending(context)) {
    const isLosingFocus = listing.tabOf(window).some((row) => row.is_active && state.closing.includes(row.pane_id));
    const hasChoice = window.panes.length > 1 && listing.rowOf(pane)?.tab_id === window.tab;
    if (isLosingFocus && hasChoice) await activateInPlace(context, window, pane.wez!);
  }
  // The caller's own pane goes last, and this call lives on to put the rest in order.
  const isCaller = (id: number): number => Number(id === context.caller);
  for (const id of state.closing.toSorted((a, b) => isCaller(a) - isCaller(b))) {
    await ignoringHangup(async () => {
      if (context.closed.has(id)) await hangUp(context.instance, { id: context.closed.get(id)! });
      await wezterm.kill(id).catch((error) => {
        if (state.sessions.length > 0 && !(error instanceof Refused)) throw error;
      });
    });
  }
  return state.closing.length > 0;
}

/** Shows a session's window on the desktop, or hides it, by moving it to another workspace. */
async function reveal(context: ReconcilerContext, places: Place[]): Promise<boolean> {
  const { listing, wezterm, workspaces } = context;
  const sessions = places.map(({ session }) => session);
  // Windows are shown before any is hidden, since a GUI whose workspace empties jumps to another.
  for (const becoming of ["attached", "detached"]) {
    for (const session of sessions.filter((each) => each.becoming === becoming)) {
      const row = workspaces.rowOf(session);
      const home = await workspaces.homeOf(session);
      if (!row || row.workspace === home) continue;
      await wezterm.ask([setWorkspace(row.window_id, home)]);
      session.workspace = home;
      // An attached GUI sends the change back. If a second change crosses that, the two chase each other for ever.
      if (await listing.hasAttachedGui()) await waitForGuis(context);
      return true;
    }
  }
  return false;
}

async function finish(context: ReconcilerContext, place: Place): Promise<void> {
  const { listing, wezterm } = context;
  const { window, pane } = place;
  delete window.resizing;
  const row = listing.rowOf(pane)!;
  const title = tabTitleOf(window);
  const shown = splitMark(row.tab_title);
  if (shown.title !== title) await wezterm.setTabTitle(row.tab_id, shown.mark + title);
  window.tabTitle = title;
  if (context.showing === window.id) await activate(context, row.pane_id);
  else if (!row.is_active && !await activateInPlace(context, window, row.pane_id)) {
    // A split takes the focus without switching tabs, and closing it hands the focus to the pane that was split.
    const axis = roomyAxis(row);
    if (axis) await withScratch(context, window, { target: row.pane_id, axis, before: false, size: 1 }, async () => {});
    else await activate(context, row.pane_id);
  }
  if (window.zoomed && !row.is_zoomed) await wezterm.zoom(row.pane_id, true);
}
