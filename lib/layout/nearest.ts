// Layouts that keep a tree's shape, for when no pane may move.
import { type Axis, type Cell, isSound, isSplit, join, leaves, type Size, span } from "./cell.ts";

/** The least room that a cell needs. */
function smallest(cell: Cell, axis: Axis): number {
  if (!isSplit(cell)) return 1;
  const each = cell.children.map((child) => smallest(child, axis));
  return cell.axis === axis ? each.reduce((sum, length) => sum + length + 1) : Math.max(...each);
}

/** A tree at a size, where each split shares out its room by its panes' weights. */
function share(cell: Cell, size: Size, weightOf: (pane: number) => number): Cell {
  if (!isSplit(cell)) return { width: size.width, height: size.height, pane: cell.pane };
  const { axis, children } = cell;
  const weights = children.map((child) => leaves(child).reduce((sum, { pane }) => sum + weightOf(pane), 0));
  const shares = children.map((child) => ({ ...size, [axis]: smallest(child, axis) }));
  for (let left = size[axis] - span(shares, axis); left > 0; left--) {
    // The divider after a cell counts as its own, as it does in a pane's weight.
    const ratios = shares.map((each, i) => (each[axis] + 1) / weights[i]);
    shares[ratios.indexOf(Math.min(...ratios))][axis]++;
  }
  return join(axis, children.map((child, i) => share(child, shares[i], weightOf)));
}

function areasIn(layout: Cell): (pane: number) => number {
  const areas = leaves(layout).map((
    { pane, width, height },
  ) => [pane, Math.max(2, width + 1) * Math.max(2, height + 1)]);
  const byPane = new Map(areas as [number, number][]);
  return (pane) => byPane.get(pane)!;
}

/** `shape`, with each pane given about the area that it has in `wanted`. Both have the same panes. */
export function nearest(shape: Cell, wanted: Cell): Cell {
  return share(shape, { width: wanted.width, height: wanted.height }, areasIn(wanted));
}

/** WezTerm lets panes overflow a tab that has shrunk. This gives each some room, and makes the tab larger if it has to. */
export function madeSound(layout: Cell): Cell {
  if (isSound(layout)) return layout;
  const width = Math.max(layout.width, smallest(layout, "width"));
  const height = Math.max(layout.height, smallest(layout, "height"));
  return share(layout, { width, height }, areasIn(layout));
}
