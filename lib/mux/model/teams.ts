// A launched Claude Code's teammates, placed by the user's choice of layout. Other panes in their tabs are left alone.
import { type Cell, copyOf, isSound, isSplit, join, panesOf, rectangles, sameRectangles } from "../../layout/cell.ts";
import { growsInPlace } from "../../layout/plan.ts";
import {
  type Formation,
  lanesOf,
  STANDARD_TEAM,
  teamLayout,
  type TeamSettings,
  withTeammate,
} from "../../layout/team.ts";
import { ageOf } from "../../os/wait.ts";
import { attachWindow, createWindow, freeIndex, nameWindow } from "./sessions.ts";
import { allPlaces, type Pane, type Place, type State, type TeamWindow, type Window } from "./state.ts";

/** A window whose size has held for this long is no longer being dragged. New sizes would cross with the drag's. */
const RESIZE_PAUSE = 500;

export function settingsOf(lead: Pane): TeamSettings {
  return lead.team ?? STANDARD_TEAM;
}

/** The lead of the team that a pane is in. Undefined if it is in none, or if the lead's pane has closed. */
export function leadOfTeam(state: State, id: number): number | undefined {
  const panes = allPlaces(state).map(({ pane }) => pane);
  if (panes.some((pane) => pane.lead === id)) return id;
  const lead = panes.find((pane) => pane.id === id)?.lead;
  return panes.find((pane) => pane.id === lead)?.id;
}

function membersOf(window: Window, { lead }: TeamWindow): number[] {
  return window.panes.filter((pane) => pane.id === lead || pane.lead === lead).map(({ id }) => id);
}

/** A layout with the part that is just some panes redrawn. Undefined if no part is just those, or if `redraw` gives up. */
function withPart(cell: Cell, panes: number[], redraw: (part: Cell) => Cell | undefined): Cell | undefined {
  if (panesOf(cell).every((pane) => panes.includes(pane))) return redraw(cell);
  if (!isSplit(cell)) return undefined;
  const holdsSome = (child: Cell): boolean => panesOf(child).some((pane) => panes.includes(pane));
  const [first, last] = [cell.children.findIndex(holdsSome), cell.children.findLastIndex(holdsSome)];
  const count = last - first + 1;
  if (first < 0 || count === cell.children.length) return undefined;
  const part = withPart(join(cell.axis, cell.children.slice(first, last + 1)), panes, redraw);
  return part && { ...cell, children: cell.children.toSpliced(first, count, part) };
}

/** A window's layout with its team evened out, after a change to the formation. Undefined if that can't be had in place. */
function redrawn(
  window: Window,
  team: TeamWindow,
  change: (part: Cell, formation: Formation) => Formation | undefined,
): Cell | undefined {
  const members = membersOf(window, team);
  const layout = withPart(window.layout, members, (part) => {
    const lanes = lanesOf(rectangles(part).filter(({ pane }) => pane !== team.lead), team.settings);
    const formation = change(part, { lead: members.find((id) => id === team.lead), lanes });
    return formation && teamLayout(part, team.settings, formation);
  });
  return layout && isSound(layout) && growsInPlace(window.layout, layout) ? layout : undefined;
}

function noteEven(window: Window, team: TeamWindow): void {
  window.team = { lead: team.lead, settings: team.settings, seen: copyOf(window.layout) };
}

/** Gives a new pane its place: in the first of the team's tabs that has room, or else in a new one in the background. */
export function addTeammate(state: State, lead: Place, pane: Pane): Window {
  const team = { lead: lead.pane.id, settings: settingsOf(lead.pane) };
  pane.lead = team.lead;
  const others = lead.session.windows.filter((each) => each !== lead.window && each.team?.lead === team.lead);
  for (const window of [lead.window, ...others]) {
    const layout = redrawn(window, team, (part, formation) => withTeammate(part, team.settings, formation, pane.id));
    if (!layout) continue;
    window.layout = layout;
    window.zoomed = false;
    window.panes.push(pane);
    noteEven(window, team);
    return window;
  }
  const window = createWindow(state, pane, lead.window.layout);
  attachWindow(lead.session, window, freeIndex(state, lead.session));
  noteEven(window, team);
  return window;
}

/** A tab that was opened for teammates is named for them. */
export function nameTeamWindow(window: Window): void {
  if (!window.team || window.panes.some((pane) => pane.id === window.team!.lead)) return;
  const names = window.panes.flatMap((pane) => pane.lead !== undefined && pane.title ? pane.title.text : []);
  if (names.length > 0) nameWindow(window, names.join(" "));
}

/** Evens a team out again after a teammate has left, or after its tab was resized unless the user has dragged a divider. */
function keepEven(window: Window, team: TeamWindow): void {
  const { layout } = window;
  const seen = team.seen ?? layout;
  if (!window.panes.some((pane) => pane.lead === team.lead)) {
    delete window.team;
    return;
  }
  if (window.zoomed) return;
  const even = (): void => {
    window.layout = redrawn(window, team, (_part, formation) => formation) ?? layout;
    noteEven(window, team);
  };
  if (panesOf(seen).some((pane) => !panesOf(layout).includes(pane))) {
    nameTeamWindow(window);
    even();
  } else if (seen.width !== layout.width || seen.height !== layout.height) {
    window.team = { ...team, seen: copyOf(layout), resized: team.dragged ? undefined : Date.now() };
  } else if (!sameRectangles(rectangles(seen), rectangles(layout))) {
    window.team = { ...team, seen: copyOf(layout), dragged: true, resized: undefined };
  } else if (team.resized !== undefined && ageOf(team.resized) >= RESIZE_PAUSE) even();
}

export function keepTeamsEven(state: State): void {
  for (const window of state.sessions.flatMap((session) => session.windows)) {
    if (window.team) keepEven(window, window.team);
  }
}
