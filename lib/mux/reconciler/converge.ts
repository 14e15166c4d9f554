// Makes WezTerm match the model. Each round does the first kind of work that is left and then lists again, so the same
// loop carries out a command, copes with a pane that closes meanwhile, and finishes for a call that was killed.
import { ignoringHangup } from "../../os/exec.ts";
import { Failure } from "../../os/failure.ts";
import { sleep } from "../../os/wait.ts";
import { Refused, Silent } from "../../wezterm/errors.ts";
import { splitMark } from "../../wezterm/tab-mark.ts";
import { hangUp } from "../keeper/hangup.ts";
import { detachPane } from "../model/panes.ts";
import { allPlaces, type Place, placeOfWindow } from "../model/state.ts";
import { arrange, type Progress } from "./arrange.ts";
import { catchGuiUp } from "./attached.ts";
import { activate, activateInPlace } from "./focus.ts";
import { house } from "./house.ts";
import { insert, roomyAxis, withScratch } from "./insert.ts";
import { reveal } from "./reveal.ts";
import type { Site } from "./site.ts";
import { shows, tabTitleOf } from "./tabs.ts";

/** A window needs a few rounds, and up to three for each pane. More mean that something keeps undoing the work. */
const ROUNDS_PER_WINDOW = 12;
const ROUNDS_PER_PANE = 4;
/** WezTerm refuses a step when its pane has just closed. The next round knows that. */
const MAX_REFUSALS = 4;
/** Time for a change that WezTerm was slow to answer to take effect, before looking whether it has. */
const SILENCE_GRACE = 300;

/** Does some work on a window, if there is any. */
type Step = (site: Site, place: Place) => Promise<Progress>;

function pending({ state }: Site): Place[] {
  return state.pending!.flatMap((id) => placeOfWindow(state, id) ?? []);
}

async function firstOf(site: Site, step: Step, places: Place[]): Promise<Progress> {
  for (const place of places) {
    const progress = await step(site, place);
    if (progress) return progress;
  }
  return false;
}

async function nextStep(site: Site): Promise<Progress> {
  for (const step of [unzoom, replace, house]) {
    const progress = await firstOf(site, step, pending(site));
    if (progress) return progress;
  }
  if (await close(site)) return true;
  // A window that lacks a pane takes it straight from the tab that has it, which saves parking it.
  const lacks = ({ window }: Place): number =>
    Number(window.panes.some((pane) => site.listing.rowOf(pane)?.tab_id !== window.tab));
  return await firstOf(site, arrange, pending(site).sort((a, b) => lacks(b) - lacks(a)));
}

export async function converge(site: Site): Promise<void> {
  const { state, listing } = site;
  const rounds = pending(site).reduce(
    (sum, { window }) => sum + ROUNDS_PER_WINDOW + ROUNDS_PER_PANE * window.panes.length,
    ROUNDS_PER_WINDOW,
  );
  let refusals = 0;
  let hasWorked = false;
  for (let round = 0; round < rounds; round++) {
    dropClosed(site);
    let progress: Progress = true;
    try {
      progress = await nextStep(site) || await reveal(site, pending(site)) ||
        (hasWorked && await catchGuiUp(site, pending(site)));
      if (!progress) {
        for (const place of pending(site)) await finish(site, place);
        return;
      }
    } catch (error) {
      if (!(error instanceof Refused || error instanceof Silent) || ++refusals > MAX_REFUSALS) throw error;
      if (error instanceof Silent) await lookAfterSilence(site, error);
    }
    hasWorked = true;
    site.save();
    // Closing its last pane ends WezTerm.
    if (state.sessions.length === 0) return;
    if (progress !== "listed") await listing.renew();
  }
  throw new Failure("WezTerm's panes did not settle into the layout");
}

/** A change that got no answer may have been made all the same, and must not be made twice. */
async function lookAfterSilence(site: Site, silence: Silent): Promise<void> {
  if (silence.isFinal) throw silence;
  await site.listing.renew().catch(() => {
    throw silence;
  });
  await sleep(SILENCE_GRACE);
}

function dropClosed({ state, listing, openings }: Site): void {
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
async function unzoom({ listing, wezterm }: Site, { window, pane }: Place): Promise<boolean> {
  const tabs = [window.tab, ...window.panes.map((each) => listing.rowOf(each)?.tab_id)];
  const zoomed = listing.rows.find((row) => row.is_zoomed && tabs.includes(row.tab_id));
  if (!zoomed || (window.zoomed && zoomed.pane_id === pane.wez && shows(listing.tabOf(window), window))) return false;
  await wezterm.zoom(zoomed.pane_id, false);
  return true;
}

/** A respawned pane that has no keeper opens beside the old one, and gets all its room when that closes. */
async function replace(site: Site, { window }: Place): Promise<Progress> {
  for (const pane of window.panes.filter(({ replaces }) => replaces !== undefined)) {
    const old = site.listing.row(pane.replaces);
    const axis = old && roomyAxis(old);
    if (axis && pane.wez === undefined) {
      await insert(site, window, pane, { target: old.pane_id, axis, before: !old.is_active, size: 1 });
      return true;
    }
    delete pane.replaces;
  }
  return false;
}

async function close(site: Site): Promise<boolean> {
  const { state, listing, wezterm } = site;
  // The focus leaves a pane before it closes, or WezTerm would hand it to a neighbour for a moment.
  for (const { window, pane } of pending(site)) {
    const isLosingFocus = listing.tabOf(window).some((row) => row.is_active && state.closing.includes(row.pane_id));
    const hasChoice = window.panes.length > 1 && listing.rowOf(pane)?.tab_id === window.tab;
    if (isLosingFocus && hasChoice) await activateInPlace(site, window, pane.wez!);
  }
  // The caller's own pane goes last, and this call lives on to put the rest in order.
  const isCaller = (id: number): number => Number(id === site.caller);
  for (const id of state.closing.toSorted((a, b) => isCaller(a) - isCaller(b))) {
    await ignoringHangup(async () => {
      if (site.closed.has(id)) await hangUp(site.instance, { id: site.closed.get(id)! });
      await wezterm.kill(id).catch((error) => {
        if (state.sessions.length > 0 && !(error instanceof Refused)) throw error;
      });
    });
  }
  return state.closing.length > 0;
}

async function finish(site: Site, place: Place): Promise<void> {
  const { listing, wezterm } = site;
  const { window, pane } = place;
  delete window.resizing;
  const row = listing.rowOf(pane)!;
  const title = tabTitleOf(window);
  const shown = splitMark(row.tab_title);
  if (shown.title !== title) await wezterm.setTabTitle(row.tab_id, shown.mark + title);
  window.tabTitle = title;
  if (site.showing === window.id) await activate(site, row.pane_id);
  else if (!row.is_active && !await activateInPlace(site, window, row.pane_id)) {
    // A split takes the focus without switching tabs, and closing it hands the focus to the pane that was split.
    const axis = roomyAxis(row);
    if (axis) await withScratch(site, window, { target: row.pane_id, axis, before: false, size: 1 }, async () => {});
    else await activate(site, row.pane_id);
  }
  if (window.zoomed && !row.is_zoomed) await wezterm.zoom(row.pane_id, true);
}
