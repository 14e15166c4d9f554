// The tree behind a list of rectangles that are in the tree's own order.
import { across, type Axis, type Cell, join, type Rectangle, type Size } from "./cell.ts";
import { evenShares } from "./resize.ts";

const START = { width: "left", height: "top" } as const;

function extent(rectangles: readonly Rectangle[]): Size {
  return {
    width: Math.max(...rectangles.map((each) => each.left + each.width)),
    height: Math.max(...rectangles.map((each) => each.top + each.height)),
  };
}

/** The indexes at which a divider runs right across the rectangles. */
function cuts(rectangles: readonly Rectangle[], axis: Axis, trustSizes: boolean): number[] {
  const starts = rectangles.map((each) => each[START[axis]]);
  const ends = rectangles.map((each, i) => starts[i] + (trustSizes ? each[axis] : 0));
  return [...starts.keys()].filter((at) =>
    at > 0 && starts.every((start, i) => i < at ? ends[i] < starts[at] : start >= starts[at])
  );
}

/** The room that a zoomed pane, which is listed at the tab's size, has between the others. */
export function unzoomed(zoomed: Rectangle, others: readonly Rectangle[]): Rectangle {
  const length = (axis: Axis): number => {
    const [along, over] = [START[axis], START[across(axis)]];
    // A pane's divider counts as its own, since the zoomed pane's corner may be level with one.
    const beyond = others.filter((each) =>
      each[along] > zoomed[along] && each[over] <= zoomed[over] && zoomed[over] <= each[over] + each[across(axis)]
    );
    return Math.min(zoomed[axis], ...beyond.map((each) => each[along] - 1)) - zoomed[along];
  };
  return { ...zoomed, width: length("width"), height: length("height") };
}

/** A tab can overflow while it is being resized. Where the sizes make no tree, the corners alone decide. */
export function recover(rectangles: readonly Rectangle[], size: Size = extent(rectangles)): Cell {
  if (rectangles.length === 1) return { width: size.width, height: size.height, pane: rectangles[0].pane };
  for (const [axis, trustSizes] of [["width", true], ["height", true], ["width", false], ["height", false]] as const) {
    const bounds = [0, ...cuts(rectangles, axis, trustSizes)];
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
