// WezTerm has no floating panes, so a popup is a pane that is split off for as long as its command runs. To tmux it is no
// pane at all. So it is kept beside its window's panes, and is put among them only while the reconciler is at work.
import { copyOf, panesOf, rectangles, sameRectangles } from "../../layout/cell.ts";
import { removePane, splitPane, squeezeIn } from "../../layout/split.ts";
import { rectangleOf, setZoom } from "./panes.ts";
import {
  type Arrangement,
  type Pane,
  type Place,
  placeOfWindow,
  type Popup,
  type State,
  type Window,
} from "./state.ts";

/** tmux's border takes this many of a popup's columns. */
const BORDER = 2;
/** The pane above a popup keeps at least this many rows. */
const ROWS_KEPT = 5;

function arrangementOf({ layout, active, lastPanes, zoomed }: Window): Arrangement {
  return { layout: copyOf(layout), active, lastPanes: [...lastPanes], zoomed };
}

function isSameLayout(a: Arrangement, b: Arrangement): boolean {
  return a.zoomed === b.zoomed && sameRectangles(rectangles(a.layout), rectangles(b.layout));
}

function windowsWithPopups(state: State): Window[] {
  return state.sessions.flatMap((session) => session.windows.filter((window) => window.popups));
}

/** The pane that a popup was opened on, or the active one if that has gone. */
function paneUnder(window: Window, popup: Popup): Pane {
  return window.panes.find(({ id }) => id === popup.target) ?? window.panes.find(({ id }) => id === window.active)!;
}

/** A window's layout with a popup in it. The popup is zoomed if its pane is too small. Undefined if nothing has room. */
export function layoutWithPopup(window: Window, popup: Popup): Pick<Arrangement, "layout" | "zoomed"> | undefined {
  const { pane, size } = popup;
  const under = paneUnder(window, popup);
  const room = rectangleOf(window, under);
  const fits = !window.zoomed && room.width >= size.width - BORDER && room.height - size.height > ROWS_KEPT;
  const layout = splitPane(window.layout, under.id, pane.id, { axis: "height", size: fits ? size.height : 1 }) ??
    squeezeIn(window.layout, pane.id);
  return layout && { layout, zoomed: !fits };
}

function insert(window: Window, popup: Popup): void {
  const without = arrangementOf(window);
  const { last } = popup;
  // While no command changes the window, the popup stays as the user has left it.
  const shown = last && isSameLayout(last.without, without) ? last.shown : layoutWithPopup(window, popup);
  if (!shown) return;
  window.panes.push(popup.pane);
  window.layout = copyOf(shown.layout);
  window.zoomed = shown.zoomed;
  if (!popup.isLeft || shown.zoomed) window.active = popup.pane.id;
  popup.last = { without, shown: arrangementOf(window) };
}

/** Takes a popup out of its window's panes, and says whether it is still open. What the user has changed meanwhile stays. */
function lift(window: Window, popup: Popup): boolean {
  const { without, shown } = popup.last!;
  const present = arrangementOf(window);
  const pane = window.panes.find(({ id }) => id === popup.pane.id);
  const others = window.panes.filter((each) => each !== pane);
  // With no other pane left, the popup is the window.
  if (others.length === 0) return false;
  const isListed = (id: number): boolean => others.some((other) => other.id === id);
  const expected = pane ? shown.layout : removePane(shown.layout, popup.pane.id);
  const isAsItWas = sameRectangles(rectangles(expected), rectangles(present.layout));
  window.panes = others;
  if (isAsItWas) window.layout = copyOf(without.layout);
  else if (pane) window.layout = removePane(present.layout, pane.id);

  const hasFocus = pane ? present.active === pane.id : shown.active === popup.pane.id;
  if (hasFocus) {
    window.active = isListed(without.active) ? without.active : others[0].id;
    window.lastPanes = without.lastPanes;
    setZoom(window, without.zoomed);
  }
  window.lastPanes = window.lastPanes.filter((id) => id !== window.active && isListed(id));
  if (!pane) return false;
  Object.assign(popup, { pane, isLeft: !hasFocus, last: { without: arrangementOf(window), shown: present } });
  return true;
}

/** Puts each popup among its window's panes, as WezTerm has it or is to have it. */
export function insertPopups(state: State): void {
  for (const window of windowsWithPopups(state).filter(({ hasPopupsIn }) => !hasPopupsIn)) {
    for (const popup of window.popups!) insert(window, popup);
    // A popup that no pane has room for any longer has to close.
    const placed = panesOf(window.layout);
    for (const { pane } of window.popups!) if (!placed.includes(pane.id)) closePopup(state, pane.id);
    window.hasPopupsIn = window.popups && true;
  }
}

/** A copy of a window as WezTerm shows it. */
export function withPopups(window: Window): Window {
  const copy = structuredClone(window);
  for (const popup of copy.popups ?? []) insert(copy, popup);
  return copy;
}

/** Undoes `insertPopups`. Gives the windows whose popups have closed, which WezTerm may have left in another state. */
export function liftPopups(state: State): number[] {
  const changed: number[] = [];
  for (const window of windowsWithPopups(state).filter(({ hasPopupsIn }) => hasPopupsIn)) {
    const open = window.popups!.toReversed().filter((popup) => lift(window, popup)).reverse();
    if (open.length < window.popups!.length) changed.push(window.id);
    window.popups = open.length > 0 ? open : undefined;
    delete window.hasPopupsIn;
  }
  return changed;
}

/** A popup, with the place of the pane that it was opened on. */
export function findPopup(state: State, test: (pane: Pane) => boolean): (Place & { popup: Popup }) | undefined {
  const window = windowsWithPopups(state).find(({ popups }) => popups!.some(({ pane }) => test(pane)));
  const popup = window?.popups?.findLast(({ pane }) => test(pane));
  return window && popup && { ...placeOfWindow(state, window.id)!, pane: paneUnder(window, popup), popup };
}

/** Says whether there was a popup with that pane's id. */
export function closePopup(state: State, id: number): boolean {
  const found = findPopup(state, (pane) => pane.id === id);
  if (!found) return false;
  const { window, popup } = found;
  const others = window.popups!.filter((each) => each !== popup);
  window.popups = others.length > 0 ? others : undefined;
  if (popup.pane.wez !== undefined) state.closing.push(popup.pane.wez);
  return true;
}
