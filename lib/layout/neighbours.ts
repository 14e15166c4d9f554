import { across, type Axis, type Rectangle, type Size } from "./cell.ts";

export type Direction = "left" | "right" | "up" | "down";

function start(rectangle: Rectangle, axis: Axis): number {
  return axis === "width" ? rectangle.left : rectangle.top;
}

/** Where the divider after a rectangle is. */
function end(rectangle: Rectangle, axis: Axis): number {
  return start(rectangle, axis) + rectangle[axis];
}

/** The rectangles that touch one side of `from`. At the window's edge, they are those at the opposite edge. */
export function neighbours(all: readonly Rectangle[], size: Size, from: Rectangle, direction: Direction): Rectangle[] {
  const axis = direction === "left" || direction === "right" ? "width" : "height";
  const other = across(axis);
  const follows = (a: Rectangle, b: Rectangle): boolean => (end(a, axis) + 1) % (size[axis] + 1) === start(b, axis);
  return all.filter((each) =>
    each.pane !== from.pane &&
    (direction === "left" || direction === "up" ? follows(each, from) : follows(from, each)) &&
    start(each, other) <= end(from, other) && end(each, other) > start(from, other)
  );
}

/** The rectangle at a place such as "top" or "bottom-left". A divider counts as the pane before it. */
export function atPlace(all: readonly Rectangle[], size: Size, place: string): Rectangle | undefined {
  if (!/^(top|bottom|(top-|bottom-)?(left|right))$/.test(place)) return undefined;
  const x = place.endsWith("left") ? 0 : place.endsWith("right") ? size.width - 1 : size.width >> 1;
  const y = place.startsWith("top") ? 0 : place.startsWith("bottom") ? size.height - 1 : size.height >> 1;
  return all.find((each) => x >= each.left && x <= end(each, "width") && y >= each.top && y <= end(each, "height"));
}
