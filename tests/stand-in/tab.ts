// A tab is a binary tree. A leaf is `{ pane }`, and a split is `{ axis, sides, sizes }`, with two of each of the last.
// As in WezTerm, a split remembers its sides' sizes and each pane has a size of its own, and the two can disagree.

const ACROSS = { cols: "rows", rows: "cols" };

/** A size with other numbers of cells, whose cells are as many pixels as before. */
function withCells(size, cells) {
  const { cols, rows } = { ...size, ...cells };
  const pixel_width = cols * Math.floor(size.pixel_width / (size.cols || 1));
  const pixel_height = rows * Math.floor(size.pixel_height / (size.rows || 1));
  return { rows, cols, pixel_width, pixel_height, dpi: size.dpi };
}

/** Across its divider, a split is as large as its first side, whatever the second's size. */
function sizeOf({ axis, sizes: [first, second] }) {
  return withCells(first, { [axis]: first[axis] + 1 + second[axis] });
}

/** A split's first side keeps its length, and the second takes the rest. */
function fit(node, size) {
  if (node.pane) return node.pane.resize(size);
  const { axis, sizes: [first] } = node;
  const lengths = [first[axis], Math.max(0, size[axis] - first[axis] - 1)];
  node.sizes = lengths.map((length) => withCells(size, { [axis]: length }));
}

export class Tab {
  /** An index into the panes, not a pane, which is why closing one can move the focus. */
  active = 0;
  /** The pane that is zoomed, if one is. */
  zoomed;
  title = "";

  constructor(id, window, pane, size) {
    Object.assign(this, { id, window, root: { pane }, size });
    pane.resize(size);
  }

  /** Each node in the tree's order, with its corner, the splits above it and the size that its split gives it. */
  #nodes(node = this.root, place = { left: 0, top: 0, above: [], size: () => this.size }) {
    const own = { node, pane: node.pane, ...place };
    if (node.pane) return [own];
    const corner = node.axis === "cols" ? "left" : "top";
    const starts = [place[corner], place[corner] + node.sizes[0][node.axis] + 1];
    const above = [node, ...place.above];
    const below = node.sides.flatMap((side, i) =>
      this.#nodes(side, { ...place, [corner]: starts[i], above, size: () => node.sizes[i] })
    );
    return [own, ...below];
  }

  leaves() {
    return this.#nodes().filter(({ pane }) => pane);
  }

  indexOf(pane) {
    return this.leaves().findIndex((leaf) => leaf.pane === pane);
  }

  get activePane() {
    return this.zoomed ?? this.leaves()[this.active]?.pane;
  }

  /** Fits everything that follows a node in the tree's order. That includes a zoomed pane, which so shrinks. */
  #fitAfter(start) {
    const nodes = this.#nodes();
    for (const { node, size } of nodes.slice(nodes.findIndex(({ node }) => node === start) + 1)) fit(node, size());
  }

  zoom() {
    this.zoomed = this.activePane;
    this.zoomed.resize(this.size);
  }

  unzoom() {
    if (!this.zoomed) return;
    this.zoomed = undefined;
    for (const { pane, size } of this.leaves()) pane.resize(size());
  }

  /** The split that would divide the pane at an index, without its sides. */
  plan(index, side, cells) {
    const whole = this.leaves()[index].size();
    const axis = side === "left" || side === "right" ? "cols" : "rows";
    const isFirst = side === "left" || side === "top";
    const length = Math.max(1, cells ?? Math.floor(whole[axis] / 2));
    const rest = Math.max(0, whole[axis] - length - 1);
    const lengths = isFirst ? [length, rest] : [rest, length];
    const sizes = lengths.map((each) => withCells(this.size, { [axis]: each, [ACROSS[axis]]: whole[ACROSS[axis]] }));
    return { axis, sizes, isFirst };
  }

  split(index, side, cells, pane) {
    const leaf = this.leaves()[index];
    if (!leaf) throw new Error(`invalid pane_index ${index}; cannot split!`);
    const { axis, sizes, isFirst } = this.plan(index, side, cells);
    const whole = sizeOf({ axis, sizes });
    const isEmpty = sizes.some(({ cols, rows }) => cols === 0 || rows === 0);
    if (isEmpty || whole.cols > this.size.cols || whole.rows > this.size.rows) throw new Error("No space for split!");
    const sides = isFirst ? [{ pane }, { pane: leaf.pane }] : [{ pane: leaf.pane }, { pane }];
    Object.assign(leaf.node, { pane: undefined, axis, sides, sizes });
    sides.forEach((each, i) => each.pane.resize(sizes[i]));
    if (!isFirst) this.active = index + 1;
  }

  /** False if that was the last pane. */
  remove(pane) {
    const index = this.indexOf(pane);
    const { node, above: [parent] } = this.leaves()[index];
    if (!parent) return false;
    if (pane === this.zoomed) this.zoomed = undefined;
    const { cols, rows } = sizeOf(parent);
    Object.assign(parent, { pane: undefined }, parent.sides.find((side) => side !== node));
    fit(parent, withCells(this.size, { cols, rows }));
    this.#fitAfter(parent);
    if (index <= this.active) this.active = Math.max(0, this.active - 1);
    return true;
  }

  /** Moves the divider nearest to the active pane, whichever pane was named. */
  adjust(axis, change) {
    const split = this.leaves()[this.active].above.find((node) => node.axis === axis);
    if (!split || this.zoomed) return;
    const whole = sizeOf(split);
    const length = Math.min(whole[axis] - 2, Math.max(1, split.sizes[0][axis] + change));
    split.sizes[0] = withCells(whole, { [axis]: length });
    fit(split, whole);
    this.#fitAfter(split);
  }

  /** Makes the splits' sizes, and the tab's own, those that its panes add up to. */
  rebuild() {
    const measure = (node) => {
      if (node.pane) return node.pane.size;
      node.sizes = node.sides.map(measure);
      return sizeOf(node);
    };
    if (!this.zoomed) this.size = measure(this.root);
  }
}
