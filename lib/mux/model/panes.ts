// Changes to the model's panes. WezTerm hears of them when the change is applied.
import { mapPanes, type Rectangle, rectangles } from "../../layout/cell.ts";
import { type Direction, neighbours } from "../../layout/neighbours.ts";
import { removePane } from "../../layout/split.ts";
import { detachWindow, renumberIfAsked } from "./sessions.ts";
import type { Pane, Place, State, Window } from "./state.ts";

export function createPane(state: State, ours: boolean, id: number = state.next.pane++): Pane {
  return { id, ours, options: {}, selected: 0 };
}

export function selectPane(state: State, window: Window, pane: Pane): void {
  if (window.active === pane.id) return;
  window.lastPanes = [window.active, ...window.lastPanes.filter((id) => id !== pane.id)];
  window.active = pane.id;
  pane.selected = state.next.serial++;
  delete window.selectedBy;
}

export function setZoom(window: Window, zoomed: boolean): void {
  window.zoomed = zoomed && window.panes.length > 1;
}

/** Takes a pane out of its window's list, and passes the focus on. The layout is the caller's to mend. */
function unlistPane(state: State, window: Window, pane: Pane): void {
  const at = window.panes.indexOf(pane);
  window.panes.splice(at, 1);
  window.lastPanes = window.lastPanes.filter((id) => id !== pane.id);
  if (window.active === pane.id) {
    window.active = window.lastPanes.shift() ?? window.panes[Math.max(0, at - 1)]?.id;
    delete window.selectedBy;
  }
  if (state.marked === pane.id) delete state.marked;
  window.zoomed = false;
}

/** Takes a pane out of its window, which ends if that was its last. */
export function detachPane(state: State, { session, window, pane }: Place): void {
  unlistPane(state, window, pane);
  window.layout = removePane(window.layout, pane.id);
  if (window.panes.length > 0) return;
  detachWindow(state, session, window);
  renumberIfAsked(state, session);
}

export function killPane(state: State, place: Place): void {
  if (place.pane.wez !== undefined) state.closing.push(place.pane.wez);
  detachPane(state, place);
}

/** The two panes trade cells, and places in their windows' lists. */
export function swapPanes(first: Place, second: Place): void {
  const [a, b] = [first.pane, second.pane];
  for (const window of new Set([first.window, second.window])) {
    window.panes = window.panes.map((pane) => pane === a ? b : pane === b ? a : pane);
    window.layout = mapPanes(window.layout, (id) => id === a.id ? b.id : id === b.id ? a.id : id);
  }
}

/** Where a pane is now. A zoomed pane fills its window. */
export function rectangleOf(window: Window, pane: Pane): Rectangle {
  const { width, height } = window.layout;
  if (window.zoomed && window.active === pane.id) return { pane: pane.id, left: 0, top: 0, width, height };
  return rectangles(window.layout).find((each) => each.pane === pane.id)!;
}

/** Of the panes on one side, the one selected last. */
export function paneBeside(window: Window, pane: Pane, direction: Direction): Pane | undefined {
  const all = rectangles(window.layout);
  const found = neighbours(all, window.layout, all.find((each) => each.pane === pane.id)!, direction);
  return window.panes.filter(({ id }) => found.some((each) => each.pane === id))
    .sort((a, b) => b.selected - a.selected)[0];
}
