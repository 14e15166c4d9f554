// The steps from one layout to another, in the three moves that WezTerm makes safely.
import {
  type Axis,
  type Cell,
  copyOf,
  isSplit,
  join,
  panesOf,
  pathTo,
  rectangles,
  sameRectangles,
  span,
  type Split,
} from "./cell.ts";
import { stretch } from "./resize.ts";

/** Moves the divider along `axis` that is nearest to the active pane. */
export interface Adjustment {
  axis: Axis;
  change: number;
}

/** Splits `target`, and gives `size` cells of it to `pane`, which comes from outside the tab. */
export interface Insertion {
  target: number;
  pane: number;
  axis: Axis;
  before: boolean;
  size: number;
}

/** Carried out in the order of its fields. */
export interface Plan {
  adjust: Adjustment[];
  /** Panes to take out of the tab. */
  park: number[];
  insert: Insertion[];
}

export interface Hints {
  /** The pane with the focus. It stays in the tab if it can. */
  active?: number;
  /** Panes that are yet to be opened. They are placed last, so that they open at their final size. */
  unopened?: readonly number[];
}

/** Both layouts have one size. Undefined if they have no pane in common, since a tab can't be empty. */
export function plan(present: Cell, wanted: Cell, hints: Hints = {}): Plan | undefined {
  return planRegion(flatten(present), flatten(wanted), hints);
}

/** A copy in which no split has a child along its own axis. */
function flatten(cell: Cell): Cell {
  if (!isSplit(cell)) return copyOf(cell);
  const children = cell.children.map(flatten);
  return join(
    cell.axis,
    children.flatMap((child) => isSplit(child) && child.axis === cell.axis ? child.children : child),
  );
}

// WezTerm's tree is binary, and its nesting along one axis can't be seen. So only a whole cell of the flat tree is
// known to keep its room when panes leave it, and only whole cells are rebuilt.
function planRegion(present: Cell, wanted: Cell, hints: Hints): Plan | undefined {
  if (sameRectangles(rectangles(present), rectangles(wanted))) return { adjust: [], park: [], insert: [] };
  const inParts = isSplit(present) && isSplit(wanted) && present.axis === wanted.axis &&
    (planChildren(present, wanted, hints) ?? planAdjusted(present, wanted, hints));
  return inParts || planRebuild(present, wanted, hints);
}

/** Keeps every present divider, if the wanted layout has them all. */
function planChildren(present: Split, wanted: Split, hints: Hints): Plan | undefined {
  const { axis } = present;
  const whole: Plan = { adjust: [], park: [], insert: [] };
  const rest = [...wanted.children];
  for (const child of present.children) {
    const run: Cell[] = [];
    while (rest.length > 0 && span(run, axis) < child[axis]) run.push(rest.shift()!);
    const part = span(run, axis) === child[axis] && planRegion(child, join(axis, run), hints);
    if (!part) return undefined;
    whole.adjust.push(...part.adjust);
    whole.park.push(...part.park);
    whole.insert.push(...part.insert);
  }
  return whole;
}

function splitsAlong(cell: Cell, axis: Axis): boolean {
  return isSplit(cell) && (cell.axis === axis || cell.children.some((child) => splitsAlong(child, axis)));
}

/** adjust-pane-size is exact only for a region's sole divider along its axis, with the focus in that region. */
function planAdjusted(present: Split, wanted: Split, hints: Hints): Plan | undefined {
  const { axis, children } = present;
  if (children.length !== 2 || wanted.children.length !== 2) return undefined;
  if (hints.active === undefined || pathTo(present, hints.active).length === 0) return undefined;
  const change = wanted.children[0][axis] - children[0][axis];
  if (change === 0 || children.some((child) => splitsAlong(child, axis))) return undefined;
  const adjusted = copyOf(present) as Split;
  stretch(adjusted.children[0], axis, change);
  stretch(adjusted.children[1], axis, -change);
  const rest = planChildren(adjusted, wanted, hints);
  return rest && { ...rest, adjust: [{ axis, change }, ...rest.adjust] };
}

function planRebuild(present: Cell, wanted: Cell, hints: Hints): Plan | undefined {
  const here = panesOf(present);
  const common = panesOf(wanted).filter((pane) => here.includes(pane));
  if (common.length === 0) return undefined;
  const resident = common.find((pane) => pane === hints.active) ?? common.at(-1)!;
  return { adjust: [], park: here.filter((pane) => pane !== resident), insert: build(wanted, resident, hints) };
}

/**
 * Grows a cell from the one pane that fills it. The last child is always split off the others: WezTerm then gives a
 * closed pane's room to the neighbour that tmux would.
 */
function build(cell: Cell, resident: number, hints: Hints): Insertion[] {
  if (!isSplit(cell)) return [];
  const { axis, children } = cell;
  const halves = [join(axis, children.slice(0, -1)), children.at(-1)!];
  // A pane that is put before another leaves the focus where it is, so a half's last pane is the one to start from.
  const before = panesOf(halves[1]).includes(resident);
  const [own, other] = before ? halves.reverse() : halves;
  const candidates = panesOf(other);
  const pane = candidates.findLast((each) => !hints.unopened?.includes(each)) ?? candidates.at(-1)!;
  return [
    { target: resident, pane, axis, before, size: other[axis] },
    ...build(own, resident, hints),
    ...build(other, pane, hints),
  ];
}
