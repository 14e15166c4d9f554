// Changes of size, with tmux's choice of who gives and who gains. Everything here edits the tree in place.
import { type Axis, type Cell, isSplit, pathTo, type Size, type Split } from "./cell.ts";

/** How much a cell can shrink before some pane in it would vanish. */
export function slack(cell: Cell, axis: Axis): number {
  if (!isSplit(cell)) return Math.max(0, cell[axis] - 1);
  const each = cell.children.map((child) => slack(child, axis));
  return cell.axis === axis ? each.reduce((a, b) => a + b) : Math.min(...each);
}

/** Grows or shrinks a cell. Children that share the axis take one cell each in turn, from the first. */
export function stretch(cell: Cell, axis: Axis, change: number): void {
  cell[axis] += change;
  if (!isSplit(cell)) return;
  if (cell.axis !== axis) return cell.children.forEach((child) => stretch(child, axis, change));
  const step = Math.sign(change);
  for (let left = Math.abs(change); left > 0;) {
    const able = cell.children.filter((child) => step > 0 || slack(child, axis) > 0).slice(0, left);
    if (able.length === 0) return;
    for (const child of able) stretch(child, axis, step);
    left -= able.length;
  }
}

/** Gives a whole layout another size. False, with nothing changed, if its panes don't fit. */
export function fit(root: Cell, size: Size): boolean {
  const axes = ["width", "height"] as const;
  if (axes.some((axis) => root[axis] - slack(root, axis) > size[axis])) return false;
  for (const axis of axes) stretch(root, axis, size[axis] - root[axis]);
  return true;
}

/** The nearest split along an axis that holds a pane, and which of its children holds it. */
function enclosing(root: Cell, pane: number, axis: Axis): { split: Split; index: number } | undefined {
  const path = pathTo(root, pane);
  const at = path.findLastIndex((cell) => isSplit(cell) && cell.axis === axis);
  if (at < 0) return undefined;
  const split = path[at] as Split;
  return { split, index: split.children.indexOf(path[at + 1]) };
}

/** Moves the divider after a pane, or before it if it is the last, right or down by `change`. */
export function moveDivider(root: Cell, pane: number, axis: Axis, change: number): void {
  const found = enclosing(root, pane, axis);
  if (!found) return;
  const cells = found.split.children;
  const index = Math.min(found.index, cells.length - 2);
  const gainer = cells[change > 0 ? index : index + 1];
  const givers = change > 0
    ? [...cells.slice(index + 1), ...cells.slice(0, index).reverse()]
    : cells.slice(0, index + 1).reverse();
  let wanted = Math.abs(change);
  for (const giver of givers) {
    const amount = Math.min(wanted, slack(giver, axis));
    stretch(gainer, axis, amount);
    stretch(giver, axis, -amount);
    wanted -= amount;
  }
}

export function resizeTo(root: Cell, pane: number, axis: Axis, size: number): void {
  const found = enclosing(root, pane, axis);
  if (!found) return;
  const growth = size - found.split.children[found.index][axis];
  moveDivider(root, pane, axis, found.index === found.split.children.length - 1 ? -growth : growth);
}

/** `count` lengths that fill `total` with their dividers. The first ones take what is left over. */
export function evenShares(total: number, count: number): number[] {
  const room = total - (count - 1);
  return Array.from({ length: count }, (_, i) => Math.floor(room / count) + (i < room % count ? 1 : 0));
}

/** Evens out the nearest split around a pane that isn't even yet. */
export function spreadAround(root: Cell, pane: number): void {
  for (const { axis, children, ...size } of pathTo(root, pane).filter(isSplit).reverse()) {
    const changes = evenShares(size[axis], children.length).map((share, i) => share - children[i][axis]);
    if (changes.every((change) => change === 0)) continue;
    return children.forEach((child, i) => stretch(child, axis, changes[i]));
  }
}

/** Scales a cell in proportion, as tmux does to make room for a full-size pane. The result may be unsound. */
export function scale(cell: Cell, size: Size): void {
  if (isSplit(cell)) {
    const { axis, children } = cell;
    let room = size[axis];
    children.forEach((child, i) => {
      const after = children.length - 1 - i;
      const reserved = Math.max(2 * after, child[axis] - slack(child, axis));
      const share = Math.floor(child[axis] * size[axis] / cell[axis]);
      const length = after === 0 ? room : Math.max(1, room < reserved ? share : Math.min(share, room - reserved));
      scale(child, { ...size, [axis]: length });
      room -= length + 1;
    });
  }
  cell.width = size.width;
  cell.height = size.height;
}
