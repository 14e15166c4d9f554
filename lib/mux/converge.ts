// Makes WezTerm match the model. Each round does the first kind of work that is left and then lists again, so the same
// loop carries out a command, copes with a pane that closes meanwhile, and finishes for a call that was killed.
import { ignoringHangup } from "../os/exec.ts";
import { Failure } from "../os/failure.ts";
import { type Home, Refused } from "../wezterm/cli.ts";
import type { WezPane } from "../wezterm/listing.ts";
import { arrange, roomySide } from "./arrange.ts";
import { focus } from "./focus.ts";
import { keeperCommand } from "./keeper.ts";
import type { Mux } from "./mux.ts";
import { detachPane } from "./panes.ts";
import { allPlaces, type Pane, type Place, placeOfWindow } from "./state.ts";
import { isParked, parkingOf, shows, tabTitleOf } from "./tabs.ts";

/** A window needs about five rounds. More mean that something keeps undoing the work. */
const ROUNDS_PER_WINDOW = 12;
/** WezTerm refuses a step when its pane has just closed. The next round knows that. */
const MAX_REFUSALS = 4;

/** Does some work on a window, and says whether there was any. */
type Step = (mux: Mux, place: Place) => Promise<boolean>;

export async function converge(mux: Mux): Promise<void> {
  const { state } = mux;
  const pending = (): Place[] => state.pending!.flatMap((id) => placeOfWindow(state, id) ?? []);
  const first = async (step: Step, places: Place[] = pending()): Promise<boolean> => {
    for (const place of places) if (await step(mux, place)) return true;
    return false;
  };
  // A window that lacks a pane takes it straight from the tab that has it, which saves parking it.
  const lacks = ({ window }: Place): number =>
    Number(window.panes.some((pane) => mux.rowOf(pane)?.tab_id !== window.tab));

  let refusals = 0;
  for (let round = 0; round < ROUNDS_PER_WINDOW * (state.pending!.length + 1); round++) {
    dropClosed(mux);
    try {
      const worked = await first(unzoom) || await first(replace) || await first(house) || await close(mux) ||
        await first(arrange, pending().sort((a, b) => lacks(b) - lacks(a)));
      if (!worked) {
        // Sizes are final unless a zoom is to come, so programs can start while the titles and the focus are set.
        const starting = pending().some(({ window }) => window.zoomed) ? undefined : mux.startPrograms();
        starting?.catch(() => {});
        try {
          for (const place of pending()) await finish(mux, place);
        } finally {
          await starting;
        }
        return;
      }
    } catch (error) {
      if (!(error instanceof Refused) || ++refusals > MAX_REFUSALS) throw error;
    }
    mux.save();
    // Closing its last pane ends WezTerm.
    if (state.sessions.length === 0) return;
    await mux.list();
  }
  throw new Failure("WezTerm's panes did not settle into the layout");
}

function dropClosed(mux: Mux): void {
  const { state } = mux;
  state.closing = state.closing.filter((id) => mux.rows.some((row) => row.pane_id === id));
  for (const place of allPlaces(state)) {
    const row = mux.rowOf(place.pane);
    if (row) place.pane.tty = row.tty_name ?? undefined;
    else if (place.pane.wez !== undefined && state.pending!.includes(place.window.id)) detachPane(state, place);
  }
}

/** WezTerm can't move or resize the panes of a zoomed tab. */
async function unzoom(mux: Mux, { window, pane }: Place): Promise<boolean> {
  const tabs = [window.tab, ...window.panes.map((each) => mux.rowOf(each)?.tab_id)];
  const zoomed = mux.rows.find((row) => row.is_zoomed && tabs.includes(row.tab_id));
  if (!zoomed || (window.zoomed && zoomed.pane_id === pane.wez && shows(mux.tabOf(window), window))) return false;
  await mux.wezterm.zoom(zoomed.pane_id, false);
  return true;
}

/** A respawned pane of the user's opens beside the old one, and gets all its room when that closes. */
async function replace(mux: Mux, { window }: Place): Promise<boolean> {
  for (const pane of window.panes) {
    const old = mux.rows.find((row) => row.pane_id === pane.replaces);
    const side = old && roomySide(old);
    delete pane.replaces;
    if (!side || pane.wez !== undefined) continue;
    pane.wez = await mux.wezterm.split(old.pane_id, side, 1, keeperCommand(mux.instance, pane));
    return true;
  }
  return false;
}

/** Sees that a window has a tab, in its session's WezTerm window, that holds at least one of its panes. */
async function house(mux: Mux, { session, window, pane }: Place): Promise<boolean> {
  const { wezterm, instance, state } = mux;
  const rows = window.panes.flatMap((each) => mux.rowOf(each) ?? []);
  const isTaken = (row: WezPane): boolean =>
    allPlaces(state).some((other) =>
      other.window !== window && other.window.tab === row.tab_id && mux.rowOf(other.pane)?.tab_id === row.tab_id
    );
  const sibling = mux.rows.find((row) => row.window_id === session.wez && !isParked(row));
  const isFree = (row: WezPane): boolean =>
    !isParked(row) && !state.sessions.some((each) => each.wez === row.window_id);
  const usable = rows.filter((row) => sibling ? row.window_id === session.wez : isFree(row));
  const home = usable.find((row) => row.tab_id === window.tab) ?? usable.find((row) => !isTaken(row));
  if (home) {
    window.tab = home.tab_id;
    session.wez = home.window_id;
    return false;
  }

  const near = sibling ?? mux.rows.find((row) => row.pane_id === mux.caller.wez) ??
    mux.rows.find((row) => !isParked(row));
  const destination: Home = sibling
    ? { window: sibling.window_id }
    : { workspace: near?.workspace ?? "default", size: session.size };
  const moved: Pane = mux.rowOf(pane) ? pane : window.panes.find((each) => mux.rowOf(each)) ?? pane;
  if (moved.wez === undefined) {
    // A spawned tab becomes the visible one. A moved one doesn't, so a background window starts out parked.
    const hidden = sibling && mux.showing !== window.id;
    const first = hidden ? { workspace: parkingOf(instance) } : destination;
    moved.wez = await wezterm.spawn(first, near?.pane_id, keeperCommand(instance, moved));
    if (!hidden) return true;
  }
  await wezterm.moveToNewTab(moved.wez, destination);
  return true;
}

async function close(mux: Mux): Promise<boolean> {
  const { closing } = mux.state;
  const isCaller = (id: number): number => Number(id === mux.caller.wez);
  // The caller's own pane goes last, and this call lives on to put the rest in order.
  for (const id of closing.toSorted((a, b) => isCaller(a) - isCaller(b))) {
    await ignoringHangup(async () => {
      mux.hangUpOn(id);
      await mux.wezterm.kill(id).catch((error) => {
        if (mux.state.sessions.length > 0 && !(error instanceof Refused)) throw error;
      });
    });
  }
  return closing.length > 0;
}

async function finish(mux: Mux, place: Place): Promise<void> {
  const { window, pane } = place;
  const title = tabTitleOf(window);
  const [row] = mux.tabOf(window);
  if (row.tab_title !== title) await mux.wezterm.setTabTitle(row.tab_id, title);
  window.tabTitle = title;
  await focus(mux, place);
  if (window.zoomed && !mux.rowOf(pane)!.is_zoomed) await mux.wezterm.zoom(pane.wez!, true);
}
