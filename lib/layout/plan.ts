// How a tab gets from one layout to another. WezTerm can give any pane any size, but it can add a pane only by splitting
// one other, so a pane whose place in the tree is wrong has to leave the tab and come back.
import {
  type Axis,
  type Cell,
  isSound,
  isSplit,
  join,
  leaves,
  panesOf,
  pathTo,
  rectangles,
  sameRectangles,
  span,
  type Split,
  withSizes,
} from "./cell.ts";

/** Splits `target`, and gives `size` cells of it to `pane`, which comes from outside the tab. */
export interface Insertion {
  target: number;
  pane: number;
  axis: Axis;
  before: boolean;
  size: number;
}

/** Cells side by side, where those that are split the same way give up their children. */
function joinFlat(axis: Axis, cells: Cell[]): Cell {
  return join(axis, cells.flatMap((cell) => isSplit(cell) && cell.axis === axis ? cell.children : cell));
}

/** A copy in which no split has a child along its own axis. Such nesting can't be seen, and makes no difference. */
function flatten(cell: Cell): Cell {
  return isSplit(cell) ? joinFlat(cell.axis, cell.children.map(flatten)) : cell;
}

/** The tree that is left when all other panes have gone. Its sizes mean nothing. */
function restrict(cell: Cell, kept: readonly number[]): Cell | undefined {
  if (!isSplit(cell)) return kept.includes(cell.pane) ? cell : undefined;
  const children = cell.children.flatMap((child) => restrict(child, kept) ?? []);
  return children.length === 0 ? undefined : joinFlat(cell.axis, children);
}

function shapeOf(cell: Cell | undefined): string {
  return cell === undefined ? "" : isSplit(cell) ? `${cell.axis}(${cell.children.map(shapeOf)})` : `${cell.pane}`;
}

/** Whether new sizes alone turn one layout into the other. */
export function isResizable(present: Cell, wanted: Cell): boolean {
  const sizes = new Map(leaves(wanted).map((leaf) => [leaf.pane, leaf]));
  if (panesOf(present).some((pane) => !sizes.has(pane))) return false;
  const result = withSizes(present, (pane) => sizes.get(pane)!);
  return isSound(result) && sameRectangles(rectangles(result), rectangles(wanted));
}

/**
 * The wanted layout with only some of its panes, each of which has the room of those that will be split off it.
 * Undefined if some pane can't be reached by splitting, as when it is to run along two others.
 */
export function regionsOf(wanted: Cell, kept: readonly number[]): Cell | undefined {
  const keptIn = (cell: Cell): number[] => panesOf(cell).filter((pane) => kept.includes(pane));
  const reduce = (cell: Cell): Cell | undefined => {
    const [pane, another] = keptIn(cell);
    if (another === undefined) return { width: cell.width, height: cell.height, pane };
    const { axis, children } = cell as Split;
    const runs: Cell[][] = [];
    let empty: Cell[] = [];
    const giveEmptyToLast = (): boolean => {
      if (empty.length === 0) return true;
      const last = runs.at(-1);
      if (!last || last.flatMap(keptIn).length > 1) return false;
      last.push(...empty);
      empty = [];
      return true;
    };
    for (const child of children) {
      const count = keptIn(child).length;
      if (count > 1 && !giveEmptyToLast()) return undefined;
      empty.push(child);
      if (count === 0) continue;
      runs.push(empty);
      empty = [];
    }
    if (!giveEmptyToLast()) return undefined;
    const reduced = runs.map((run) => reduce(join(axis, run)));
    return reduced.includes(undefined) ? undefined : join(axis, reduced as Cell[]);
  };
  return reduce(flatten(wanted));
}

/** As many panes as can stay where they are, the active one among them. Empty if the layouts share no pane. */
export function panesToKeep(present: Cell, wanted: Cell, active?: number): number[] {
  const wantedPanes = panesOf(wanted);
  const common = panesOf(present).filter((pane) => wantedPanes.includes(pane));
  if (common.length === 0) return [];
  const agree = (panes: number[]): boolean => shapeOf(restrict(present, panes)) === shapeOf(restrict(wanted, panes));
  if (isResizable(present, wanted) || (agree(common) && regionsOf(wanted, common))) return common;

  const gather = (order: number[]): number[] => {
    const kept = common.filter((pane) => pane === active);
    for (const pane of order) if (pane !== active && agree([...kept, pane])) kept.push(pane);
    while (!regionsOf(wanted, kept)) {
      const obstacle = kept.findLastIndex((_, i) => i > 0 && regionsOf(wanted, kept.toSpliced(i, 1)));
      kept.splice(obstacle, 1);
    }
    return kept;
  };
  const [forwards, backwards] = [gather(common), gather(common.toReversed())];
  return backwards.length > forwards.length ? backwards : forwards;
}

/** Whether a layout can be reached without taking any of its panes out of the tab. */
export function growsInPlace(present: Cell, wanted: Cell): boolean {
  const wantedPanes = panesOf(wanted);
  return panesToKeep(present, wanted).length === panesOf(present).filter((pane) => wantedPanes.includes(pane)).length;
}

/** Each way to add one pane to those that are placed, such that the rest can still follow. */
export function insertions(wanted: Cell, placed: readonly number[]): Insertion[] {
  return panesOf(wanted).filter((pane) => !placed.includes(pane)).flatMap((pane) => {
    const regions = regionsOf(wanted, [...placed, pane]);
    if (!regions) return [];
    const [leaf, { axis, children }] = pathTo(regions, pane).reverse() as [Cell, Split];
    const at = children.indexOf(leaf);
    return [true, false].flatMap((before) => {
      const target = children[before ? at + 1 : at - 1];
      return target && !isSplit(target) ? [{ target: target.pane, pane, axis, before, size: leaf[axis] }] : [];
    });
  });
}

/** Whether an insertion leaves every other pane's size as it will stay, so that no resizing has to follow. */
export function isExact({ target, pane, axis }: Insertion, present: Cell, wanted: Cell): boolean {
  const after = leaves(regionsOf(wanted, [...panesOf(present), pane])!);
  const pair = after.filter((leaf) => leaf.pane === target || leaf.pane === pane);
  return span(pair, axis) === pathTo(present, target).at(-1)![axis];
}
