import { type Cell, copyOf, isSound } from "../../layout/cell.ts";
import { nearest } from "../../layout/nearest.ts";
import { formatLayout, parseLayout } from "../../layout/notation.ts";
import { growsInPlace } from "../../layout/plan.ts";
import { arrange, PRESETS } from "../../layout/presets.ts";
import { fit, spreadAround } from "../../layout/resize.ts";
import { Failure } from "../../os/failure.ts";
import { textAt } from "../options/lookup.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { optional, readSize } from "../syntax/numbers.ts";
import { arrangingLead } from "../targets/team.ts";

function presetLayout({ tx, target: { window } }: Context, preset: number): Cell {
  const option = (name: string): string => textAt(tx, { window }, name);
  const layout = arrange(PRESETS[preset], window.panes.map((pane) => pane.id), window.layout, {
    maxColumns: Number(option("tiled-layout-max-columns")),
    sizes: (axis, room) => ({
      main: optional(readSize(option(`main-pane-${axis}`), 0, room, room)) ?? (axis === "width" ? 80 : 24),
      other: optional(readSize(option(`other-pane-${axis}`), 0, room, room)) ?? 0,
    }),
  });
  // tmux would make the window larger than its terminal.
  if (!isSound(layout)) throw new Failure(`no space for layout: ${PRESETS[preset]}`);
  window.preset = preset;
  return layout;
}

function writtenLayout({ target: { window } }: Context, text: string): Cell {
  const layout = parseLayout(text, window.panes.map((pane) => pane.id));
  if (typeof layout === "string") throw new Failure(`${layout}: ${text}`);
  if (!fit(layout, window.layout)) throw new Failure(`no space for layout: ${text}`);
  return layout;
}

function presetNamed(name: string): number | undefined {
  const matches = PRESETS.filter((preset) => preset.startsWith(name));
  const found = matches.find((preset) => preset === name) ?? (matches.length === 1 ? matches[0] : undefined);
  return found && PRESETS.indexOf(found);
}

/** `step` is 1 for the next preset and -1 for the previous. */
async function select(context: Context, step: number): Promise<void> {
  const { tx, flags, args: [name], target: { window, pane } } = context;
  if (window.team && arrangingLead(context)) return;
  const present = copyOf(window.layout);
  window.zoomed = false;
  if (step !== 0) {
    const from = window.preset ?? (step > 0 ? -1 : 0);
    window.layout = presetLayout(context, (from + step + PRESETS.length) % PRESETS.length);
  } else if (flags.has("E")) spreadAround(window.layout, pane.id);
  else {
    const preset = flags.has("o") ? undefined : name === undefined ? window.preset : presetNamed(name);
    const text = name ?? (flags.has("o") ? window.oldLayout : undefined);
    if (preset !== undefined) window.layout = presetLayout(context, preset);
    else if (text !== undefined) window.layout = writtenLayout(context, text);
  }
  window.oldLayout = formatLayout(present);
  if (!growsInPlace(present, window.layout) && !await tx.canMovePanes()) {
    window.layout = nearest(present, window.layout);
  }
}

export const selectLayout: Command = command({
  name: "select-layout",
  alias: "selectl",
  usage: "[-Enop] [-t target-pane] [layout-name]",
  flags: "Enopt:",
  args: [0, 1],
  target: "pane",
  note: "A layout string is fitted to the tab's size. A layout that needs more room than the tab has is refused.",
  run: (context) => select(context, context.flags.has("n") ? 1 : context.flags.has("p") ? -1 : 0),
});

const STEP = { usage: "[-t target-window]", flags: "t:", target: "window" } as const;

export const nextLayout: Command = command({
  ...STEP,
  name: "next-layout",
  alias: "nextl",
  run: (context) => select(context, 1),
});

export const previousLayout: Command = command({
  ...STEP,
  name: "previous-layout",
  alias: "prevl",
  run: (context) => select(context, -1),
});
