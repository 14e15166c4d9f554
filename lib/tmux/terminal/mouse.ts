// A terminal never asks for mouse reports, but claude-squad passes on those that it asked for itself. Typed into a pane
// they would be stray text. So WezTerm is given each as an event, which it reports only to a program that wants it.
import type { MouseEvent } from "../../wezterm/protocol.ts";
import { type Frame, type Geometry, holds } from "./frame.ts";

/** xterm's SGR form: a code, the column and row from 1, and `m` for a release. */
export const MOUSE_REPORT: RegExp = /^\x1b\[<(\d{1,3});(\d{1,5});(\d{1,5})([Mm])$/;

/** The code's bits. The lowest two number the button. */
const BITS = { button: 3, shift: 4, alt: 8, control: 16, move: 32, wheel: 64, otherButton: 128 };
const BUTTONS = ["left", "middle", "right", "none"] as const;
const WHEELS = ["wheelUp", "wheelDown", "wheelLeft", "wheelRight"] as const;

/** What a report means to the pane under the pointer. Undefined on a divider, and for a button that WezTerm lacks. */
export function mouseEventOf(
  report: string,
  window: Geometry,
  corner: Frame["corner"],
): { pane: number; event: MouseEvent } | undefined {
  const [, code, column, row, ending] = report.match(MOUSE_REPORT)!;
  const has = (bit: number): boolean => (Number(code) & bit) !== 0;
  const x = corner.x + Number(column) - 1;
  const y = corner.y + Number(row) - 1;
  const under = window.panes.find((each) => holds(each, x, y));
  if (!under || has(BITS.otherButton)) return undefined;
  const event: MouseEvent = {
    kind: ending === "m" ? "release" : has(BITS.move) ? "move" : "press",
    button: (has(BITS.wheel) ? WHEELS : BUTTONS)[Number(code) & BITS.button],
    x: x - under.left,
    y: y - under.top,
    modifiers: (["shift", "alt", "control"] as const).filter((name) => has(BITS[name])),
  };
  return { pane: under.pane, event };
}
