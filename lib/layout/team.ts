// Where a team's panes go in a tab. Teammates stand in lanes: rows one under another, or for a grid, columns side by
// side. A new teammate starts a lane or ends one, which is always a split of one pane, so nobody ever has to move.
import { across, type Axis, type Cell, join, type Rectangle, type Size, sized } from "./cell.ts";
import { evenShares } from "./resize.ts";

export const TEAM_LAYOUTS = ["auto", "column", "grid", "tabs", "tmux"] as const;

export interface TeamSettings {
  layout: typeof TEAM_LAYOUTS[number];
  /** A number of columns, or a share of the tab such as "30%". */
  leadWidth: number | `${number}%`;
  /** Whether a teammate's text is all in its colour. */
  colourText: boolean;
}

export const STANDARD_TEAM: TeamSettings = { layout: "auto", leadWidth: "30%", colourText: false };

/** The least in which Claude Code shows its name, its input box and some output. */
export const SMALLEST: Size = { width: 38, height: 9 };
/** A grid has more than two columns only if each gets this many. */
const COMFORTABLE_WIDTH = 80;

/** The part of a team that is in one tab. */
export interface Formation {
  lead?: number;
  lanes: number[][];
}

/** The direction in which one lane follows another. */
function laneAxis({ layout }: TeamSettings): Axis {
  return layout === "grid" ? "width" : "height";
}

/** Reads the lanes off the teammates' present places. */
export function lanesOf(mates: readonly Rectangle[], settings: TeamSettings): number[][] {
  const inReadingOrder = mates.toSorted((a, b) => a.top - b.top || a.left - b.left);
  const lanes = Map.groupBy(inReadingOrder, ({ left, top }) => laneAxis(settings) === "width" ? left : top);
  return [...lanes].sort(([a], [b]) => a - b).map(([, lane]) => lane.map(({ pane }) => pane));
}

function leadWidth({ width }: Size, settings: TeamSettings): number {
  const { leadWidth, layout } = settings;
  const asked = typeof leadWidth === "number" ? leadWidth : Math.floor(width * parseFloat(leadWidth) / 100);
  const isGuarded = layout !== "column" && width > 2 * SMALLEST.width;
  const least = isGuarded ? SMALLEST.width : 1;
  return Math.max(least, Math.min(asked, width - 1 - least));
}

function roomForMates(size: Size, settings: TeamSettings, { lead }: Formation): Size {
  return { width: lead === undefined ? size.width : size.width - 1 - leadWidth(size, settings), height: size.height };
}

/** How many lanes a tab takes, and how many teammates each. */
function capacity(size: Size, settings: TeamSettings, formation: Formation): { lanes: number; length: number } {
  const room = roomForMates(size, settings, formation);
  const count = (axis: Axis, each: number): number => Math.floor((room[axis] + 1) / (each + 1));
  const hasLead = formation.lead !== undefined;
  if (settings.layout === "column") return { lanes: count("height", 1), length: count("width", 1) > 0 ? 1 : 0 };
  if (settings.layout === "tabs" || (hasLead && size.width <= 2 * SMALLEST.width)) return { lanes: 0, length: 0 };
  const [columns, rows] = [count("width", SMALLEST.width), count("height", SMALLEST.height)];
  if (settings.layout === "auto") return { lanes: rows, length: columns };
  return { lanes: Math.min(columns, Math.max(2, count("width", COMFORTABLE_WIDTH))), length: rows };
}

/** The formation with one more teammate. Undefined if the tab is full. */
export function withTeammate(
  size: Size,
  settings: TeamSettings,
  formation: Formation,
  pane: number,
): Formation | undefined {
  const { lanes } = formation;
  const most = capacity(size, settings, formation);
  if (most.lanes === 0 || most.length === 0) return undefined;
  // A lane runs the whole way across, so it can be split only off a lane of one pane.
  const canStartLane = lanes.length < most.lanes && (lanes.at(-1)?.length ?? 1) === 1;
  if (canStartLane) return { ...formation, lanes: [...lanes, [pane]] };
  const shortest = lanes.reduce((best, lane) => lane.length < best.length ? lane : best);
  if (shortest.length >= most.length) return undefined;
  return { ...formation, lanes: lanes.map((lane) => lane === shortest ? [...lane, pane] : lane) };
}

/** The lead on the left, and even lanes beside it. The layout is unsound if the tab is too small. */
export function teamLayout(size: Size, settings: TeamSettings, formation: Formation): Cell {
  const { lead, lanes } = formation;
  if (lanes.length === 0) return { width: size.width, height: size.height, pane: lead! };
  const room = roomForMates(size, settings, formation);
  const axis = laneAxis(settings);
  const breadths = evenShares(room[axis], lanes.length);
  const cells = lanes.map((lane, i) => {
    const lengths = evenShares(room[across(axis)], lane.length);
    return join(across(axis), lane.map((pane, j) => ({ ...sized(axis, breadths[i], lengths[j]), pane })));
  });
  const mates = join(axis, cells);
  return lead === undefined
    ? mates
    : join("width", [{ width: leadWidth(size, settings), height: size.height, pane: lead }, mates]);
}
