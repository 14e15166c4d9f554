// tmux's layout strings, such as "b25d,80x24,0,0{40x24,0,0,1,39x24,41,0,2}".
import { across, type Cell, isSound, isSplit, leaves, mapPanes, span } from "./cell.ts";
import { removePane } from "./split.ts";

const MAX_DEPTH = 500;
const MAX_CELLS = 2000;

function checksum(body: string): string {
  let sum = 0;
  for (let i = 0; i < body.length; i++) sum = ((sum >> 1) + ((sum & 1) << 15) + body.charCodeAt(i)) & 0xffff;
  return sum.toString(16).padStart(4, "0");
}

function describe(cell: Cell, left: number, top: number): string {
  const head = `${cell.width}x${cell.height},${left},${top}`;
  if (!isSplit(cell)) return `${head},${cell.pane}`;
  const parts = cell.children.map((child, i) => {
    const offset = span(cell.children.slice(0, i), cell.axis) + 1;
    return cell.axis === "width" ? describe(child, left + offset, top) : describe(child, left, top + offset);
  });
  return cell.axis === "width" ? `${head}{${parts}}` : `${head}[${parts}]`;
}

export function formatLayout(root: Cell): string {
  const body = describe(root, 0, 0);
  return `${checksum(body)},${body}`;
}

/** A tree whose leaves are numbered in order, or undefined for bad syntax. */
function read(body: string): Cell | undefined {
  const head = /(\d{1,5})x(\d{1,5}),\d+,\d+(?:,\d*(?![\dx]))?/y;
  let at = 0;
  let count = 0;
  const cell = (depth: number): Cell | undefined => {
    head.lastIndex = at;
    const match = head.exec(body);
    if (!match || depth > MAX_DEPTH || count > MAX_CELLS) return undefined;
    at = head.lastIndex;
    const size = { width: Number(match[1]), height: Number(match[2]) };
    const opening = body[at];
    if (opening !== "{" && opening !== "[") return { ...size, pane: count++ };
    const children: Cell[] = [];
    do {
      at++;
      const child = cell(depth + 1);
      if (!child) return undefined;
      children.push(child);
    } while (body[at] === ",");
    if (body[at++] !== (opening === "{" ? "}" : "]")) return undefined;
    return children.length === 1 ? children[0] : { ...size, axis: opening === "{" ? "width" : "height", children };
  };
  const root = cell(0);
  return at === body.length ? root : undefined;
}

/** The layout with `panes` in its cells, in order; or tmux's words for what is wrong with it. */
export function parseLayout(text: string, panes: readonly number[]): Cell | string {
  const body = text.slice(5);
  let root = text.slice(0, 5).toLowerCase() === `${checksum(body)},` ? read(body) : undefined;
  if (!root) return "invalid layout";
  const cells = leaves(root).length;
  if (cells < panes.length) return `have ${panes.length} panes but need ${cells}`;
  for (let spare = cells - 1; spare >= panes.length; spare--) root = removePane(root, spare);
  if (isSplit(root)) {
    // Old versions of tmux wrote a wrong size for the root, so the children decide.
    root[root.axis] = span(root.children, root.axis);
    root[across(root.axis)] = root.children.at(-1)![across(root.axis)];
  }
  return isSound(root) ? mapPanes(root, (index) => panes[index]) : "size mismatch after applying layout";
}
