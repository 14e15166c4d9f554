import { across, type Axis, type Cell, join, type Size, sized } from "./cell.ts";
import { evenShares } from "./resize.ts";

export const PRESETS = [
  "even-horizontal",
  "even-vertical",
  "main-horizontal",
  "main-horizontal-mirrored",
  "main-vertical",
  "main-vertical-mirrored",
  "tiled",
] as const;

export type Preset = typeof PRESETS[number];

export interface PresetOptions {
  /** The sizes asked for the main pane and for the others, out of `room`. 0 for the others means the rest. */
  sizes(axis: Axis, room: number): { main: number; other: number };
  /** The most columns in a tiled layout, or 0 for no limit. */
  maxColumns: number;
}

/** The layout is unsound if the panes don't fit. */
export function arrange(preset: Preset, panes: readonly number[], size: Size, options: PresetOptions): Cell {
  if (panes.length === 1) return { width: size.width, height: size.height, pane: panes[0] };
  if (preset === "tiled") return tiled(panes, size, options.maxColumns);
  if (preset.startsWith("even")) return even(preset === "even-horizontal" ? "width" : "height", panes, size);

  const axis = preset.startsWith("main-vertical") ? "width" : "height";
  const room = size[axis] - 1;
  const { main, other } = options.sizes(axis, room);
  const length = main + 1 >= room ? Math.max(1, room - 1) : other > 0 && room - other >= main ? room - other : main;
  const breadth = size[across(axis)];
  const cells = [
    { ...sized(axis, length, breadth), pane: panes[0] },
    even(across(axis), panes.slice(1), sized(axis, room - length, breadth)),
  ];
  return join(axis, preset.endsWith("mirrored") ? cells.reverse() : cells);
}

function even(axis: Axis, panes: readonly number[], size: Size): Cell {
  const shares = evenShares(size[axis], panes.length);
  return join(axis, panes.map((pane, i) => ({ ...sized(axis, shares[i], size[across(axis)]), pane })));
}

function tiled(panes: readonly number[], size: Size, maxColumns: number): Cell {
  let rows = 1;
  let columns = 1;
  while (rows * columns < panes.length) {
    rows++;
    if (rows * columns < panes.length && (maxColumns === 0 || columns < maxColumns)) columns++;
  }
  // Tiles are all of one size, but for the last in each direction, which takes the rest.
  const length = (total: number, slots: number, index: number, last: boolean): number => {
    const each = Math.floor((total - slots + 1) / slots);
    return last ? total - index * (each + 1) : each;
  };
  return join(
    "height",
    Array.from({ length: rows }, (_, row) => {
      const height = length(size.height, rows, row, row === rows - 1);
      const tiles = panes.slice(row * columns, (row + 1) * columns);
      return join(
        "width",
        tiles.map((pane, i) => ({ width: length(size.width, columns, i, i === tiles.length - 1), height, pane })),
      );
    }),
  );
}
