// Adding a pane to a layout and taking one out. Each returns a new tree.
import {
  across,
  type Axis,
  type Cell,
  copyOf,
  isSound,
  isSplit,
  join,
  leaves,
  pathTo,
  sized,
  type Split,
} from "./cell.ts";
import { scale, stretch } from "./resize.ts";

export interface Placement {
  axis: Axis;
  /** The new pane's size. Half, if not given. */
  size?: number;
  /** Left of or above the old pane. */
  before?: boolean;
  /** Along the whole window's edge. */
  full?: boolean;
}

/** Undefined if there is no room. */
export function splitPane(layout: Cell, target: number, pane: number, placement: Placement): Cell | undefined {
  const { axis, size, before, full } = placement;
  const root = copyOf(layout);
  const path = full ? [root] : pathTo(root, target);
  const old = path.at(-1)!;
  const total = old[axis];
  if (total < 3) return undefined;

  const asked = size === undefined ? Math.floor((total - 1) / 2) : before ? total - size - 1 : size;
  // tmux counts in unsigned numbers, so a pane placed before that is too large comes out as small as can be.
  const second = asked < 0 ? total - 2 : Math.min(Math.max(asked, 1), total - 2);
  const kept = before ? second : total - 1 - second;
  const breadth = old[across(axis)];
  scale(old, sized(axis, kept, breadth));
  if (!isSound(old)) return undefined;

  const added = { ...sized(axis, total - 1 - kept, breadth), pane };
  const olds = isSplit(old) && old.axis === axis ? old.children : [old];
  const cells = before ? [added, ...olds] : [...olds, added];
  const parent = path.at(-2) as Split | undefined;
  if (!parent) return join(axis, cells);
  parent.children.splice(parent.children.indexOf(old), 1, ...parent.axis === axis ? cells : [join(axis, cells)]);
  return root;
}

/** Finds a pane a place wherever there is most room. */
export function squeezeIn(layout: Cell, pane: number): Cell | undefined {
  const roomiest = leaves(layout).reduce((a, b) => b.width * b.height > a.width * a.height ? b : a);
  return splitPane(layout, roomiest.pane, pane, { axis: roomiest.width > 2 * roomiest.height ? "width" : "height" });
}

/** The pane before it gets its room, or the one after if it was first. A layout's only pane stays. */
export function removePane(layout: Cell, pane: number): Cell {
  const root = copyOf(layout);
  const [leaf, parent, grandparent] = pathTo(root, pane).reverse() as [Cell, Split?, Split?];
  if (!parent) return root;
  const index = parent.children.indexOf(leaf);
  parent.children.splice(index, 1);
  const heir = parent.children[Math.max(0, index - 1)];
  stretch(heir, parent.axis, leaf[parent.axis] + 1);
  if (parent.children.length > 1) return root;
  if (!grandparent) return heir;
  grandparent.children[grandparent.children.indexOf(parent)] = heir;
  return root;
}
