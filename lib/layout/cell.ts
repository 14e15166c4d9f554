// A layout is a tree of cells. Dividers are one cell thick, and positions follow from sizes.

/** The dimension that a split shares out: "width" puts its children side by side. */
export type Axis = "width" | "height";

export interface Size {
  width: number;
  height: number;
}

export interface Leaf extends Size {
  pane: number;
}

export interface Split extends Size {
  axis: Axis;
  children: Cell[];
}

export type Cell = Leaf | Split;

export interface Rectangle extends Leaf {
  left: number;
  top: number;
}

export function across(axis: Axis): Axis {
  return axis === "width" ? "height" : "width";
}

export function isSplit(cell: Cell): cell is Split {
  return "children" in cell;
}

/** The room that cells take side by side, dividers included. */
export function span(cells: readonly Size[], axis: Axis): number {
  return cells.reduce((sum, cell) => sum + cell[axis] + 1, -1);
}

export function sized(axis: Axis, length: number, breadth: number): Size {
  return axis === "width" ? { width: length, height: breadth } : { width: breadth, height: length };
}

/** Cells side by side as one cell. */
export function join(axis: Axis, children: Cell[]): Cell {
  if (children.length === 1) return children[0];
  return { ...sized(axis, span(children, axis), children[0][across(axis)]), axis, children };
}

export function leaves(cell: Cell): Leaf[] {
  return isSplit(cell) ? cell.children.flatMap(leaves) : [cell];
}

export function panesOf(cell: Cell): number[] {
  return leaves(cell).map((leaf) => leaf.pane);
}

export function rectangles(cell: Cell, left: number = 0, top: number = 0): Rectangle[] {
  if (!isSplit(cell)) return [{ pane: cell.pane, width: cell.width, height: cell.height, left, top }];
  return cell.children.flatMap((child) => {
    const found = rectangles(child, left, top);
    if (cell.axis === "width") left += child.width + 1;
    else top += child.height + 1;
    return found;
  });
}

export function sameRectangles(a: readonly Rectangle[], b: readonly Rectangle[]): boolean {
  return a.length === b.length &&
    a.every(({ pane, left, top, width, height }) =>
      b.some((other) =>
        other.pane === pane && other.left === left && other.top === top && other.width === width &&
        other.height === height
      )
    );
}

/** The cells from the root down to a pane's leaf. Empty if the pane isn't there. */
export function pathTo(cell: Cell, pane: number): Cell[] {
  if (!isSplit(cell)) return cell.pane === pane ? [cell] : [];
  for (const child of cell.children) {
    const path = pathTo(child, pane);
    if (path.length > 0) return [cell, ...path];
  }
  return [];
}

/** A copy with other panes in its leaves. */
export function mapPanes(cell: Cell, rename: (pane: number) => number): Cell {
  if (!isSplit(cell)) return { ...cell, pane: rename(cell.pane) };
  return { ...cell, children: cell.children.map((child) => mapPanes(child, rename)) };
}

/** A copy whose panes have other sizes, which its splits follow. */
export function withSizes(cell: Cell, sizeOfPane: (pane: number) => Size): Cell {
  if (isSplit(cell)) return join(cell.axis, cell.children.map((child) => withSizes(child, sizeOfPane)));
  const { width, height } = sizeOfPane(cell.pane);
  return { width, height, pane: cell.pane };
}

export function copyOf(cell: Cell): Cell {
  return mapPanes(cell, (pane) => pane);
}

/** Whether every split is filled exactly by its children, and every pane has room. */
export function isSound(cell: Cell): boolean {
  if (!isSplit(cell)) return cell.width >= 1 && cell.height >= 1;
  const other = across(cell.axis);
  return span(cell.children, cell.axis) === cell[cell.axis] &&
    cell.children.every((child) => child[other] === cell[other] && isSound(child));
}
