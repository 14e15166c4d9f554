// A tab is a binary tree of splits. As in WezTerm, a split keeps its first side's size, and the second takes the rest.

export class Tab {
  /** An index into the panes, not a pane, which is why closing one can move the focus. */
  active = 0;
  zoomed = false;
  title = "";

  constructor(id, window, pane, size) {
    Object.assign(this, { id, window, root: { pane }, size: { ...size } });
  }

  /** Each pane's node, its rectangle and the splits above it, in the tree's order. */
  leaves(node = this.root, box = { left: 0, top: 0, ...this.size }, above = []) {
    if (node.pane) return [{ node, pane: node.pane, box, above }];
    const { axis, length } = node;
    const corner = axis === "cols" ? "left" : "top";
    const rest = { ...box, [corner]: box[corner] + length + 1, [axis]: Math.max(0, box[axis] - length - 1) };
    const path = [{ node, box }, ...above];
    return [...this.leaves(node.first, { ...box, [axis]: length }, path), ...this.leaves(node.second, rest, path)];
  }

  indexOf(pane) {
    return this.leaves().findIndex((leaf) => leaf.pane === pane);
  }

  /** False if there is no room. */
  split(target, side, cells, pane) {
    const at = this.indexOf(target);
    const { node, box } = this.leaves()[at];
    const axis = side === "left" || side === "right" ? "cols" : "rows";
    const size = cells ?? Math.floor(box[axis] / 2);
    if (box[axis] - size - 1 < 1) return false;
    const isFirst = side === "left" || side === "top";
    const [first, second] = isFirst ? [{ pane }, { pane: target }] : [{ pane: target }, { pane }];
    Object.assign(node, { pane: undefined, axis, length: isFirst ? size : box[axis] - size - 1, first, second });
    if (!isFirst) this.active = at + 1;
    return true;
  }

  /** False if that was the last pane. */
  remove(pane) {
    const at = this.indexOf(pane);
    const { node, above: [parent] } = this.leaves()[at];
    if (!parent) return false;
    if (at === this.active) this.zoomed = false;
    Object.assign(
      parent.node,
      { pane: undefined },
      parent.node.first === node ? parent.node.second : parent.node.first,
    );
    if (at <= this.active) this.active = Math.max(0, this.active - 1);
    return true;
  }

  /** Moves the divider nearest to the active pane, whichever pane was named. */
  adjust(axis, change) {
    const found = this.leaves()[this.active].above.find(({ node }) => node.axis === axis);
    if (found && !this.zoomed) {
      found.node.length = Math.max(1, Math.min(found.box[axis] - 2, found.node.length + change));
    }
  }

  resizePanes() {
    for (const [i, { pane, box }] of this.leaves().entries()) {
      pane.resize(this.zoomed && i === this.active ? this.size : box);
    }
  }
}
