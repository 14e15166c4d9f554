// The tree behind a list of rectangles that are in the tree's own order.
import { type Axis, type Cell, join, type Rectangle, type Size } from "./cell.ts";
import { evenShares } from "./resize.ts";

const START = { width: "left", height: "top" } as const;

export function extent(rectangles: readonly Rectangle[]): Size {
  return {
    width: Math.max(...rectangles.map((each) => each.left + each.width)),
    height: Math.max(...rectangles.map((each) => each.top + each.height)),
  };
}

/** The indexes at which a divider runs right across the rectangles. */
function cuts(rectangles: readonly Rectangle[], axis: Axis): number[] {
  const starts = rectangles.map((each) => each[START[axis]]);
  return [...starts.keys()].filter((at) =>
    at > 0 && starts.every((start, i) => i < at ? start < starts[at] : start >= starts[at])
  );
}

/** Only corners are trusted: a zoomed pane's size is the tab's, and a tab can overflow while it is being resized. */
export function recover(rectangles: readonly Rectangle[], size: Size = extent(rectangles)): Cell {
  if (rectangles.length === 1) return { width: size.width, height: size.height, pane: rectangles[0].pane };
  for (const axis of ["width", "height"] as const) {
    const bounds = [0, ...cuts(rectangles, axis)];
    if (bounds.length === 1) continue;
    const offsets = bounds.map((at) => rectangles[at][START[axis]] - rectangles[0][START[axis]]);
    const children = bounds.map((at, i) => {
      const length = (offsets[i + 1] ?? size[axis] + 1) - offsets[i] - 1;
      return recover(rectangles.slice(at, bounds[i + 1]), { ...size, [axis]: length });
    });
    return join(axis, children);
  }
  // Panes that overlap form no tree. They still need a place each.
  const shares = evenShares(size.width, rectangles.length);
  return join("width", rectangles.map(({ pane }, i) => ({ width: shares[i], height: size.height, pane })));
}
