// The stand-in's `wezterm cli` subcommands.
import { parseArgs } from "node:util";
import { getText } from "./text.ts";

const VALUES =
  "pane-id tab-id window-id workspace domain-name cwd cells move-pane-id amount format start-line end-line";
const SIDES = ["left", "right", "top", "bottom"];
const SWITCHES = [...SIDES, "skip-config", "no-auto-start", "new-window", "zoom", "unzoom", "no-paste", "escapes"];
const OPTIONS = Object.fromEntries([
  ["config", { type: "string", multiple: true }],
  ...VALUES.split(" ").map((name) => [name, { type: "string" }]),
  ...SWITCHES.map((name) => [name, { type: "boolean" }]),
]);

/** The subcommands that open, move or close a pane. */
const CHANGES = ["spawn", "split-pane", "move-pane-to-new-tab", "kill-pane"];

function initialSize(mux, overrides = []) {
  const read = (name) => Number(`${overrides}`.match(new RegExp(`initial_${name}=(\\d+)`))?.[1] ?? mux.initial[name]);
  const [cols, rows] = [read("cols"), read("rows")];
  return { rows, cols, pixel_width: 8 * cols, pixel_height: 16 * rows, dpi: 0 };
}

function windowFor(mux, flags) {
  if (flags["new-window"]) return mux.newWindow(flags.workspace);
  return flags["window-id"] === undefined
    ? mux.findPane(flags["pane-id"]).tab.window
    : mux.findWindow(flags["window-id"]);
}

function rowsOf(tab, hasTtys) {
  return tab.leaves().map(({ pane, left, top }) => ({
    window_id: tab.window.id,
    tab_id: tab.id,
    pane_id: pane.id,
    workspace: tab.window.workspace,
    size: pane.size,
    title: pane.title,
    cwd: pane.cwd,
    cursor_x: pane.cursor.x,
    cursor_y: pane.cursor.y,
    cursor_shape: "Default",
    cursor_visibility: pane.cursor.isVisible ? "Visible" : "Hidden",
    left_col: left,
    top_row: top,
    tab_title: tab.title,
    is_active: pane === tab.activePane,
    is_zoomed: pane === tab.zoomed,
    tty_name: hasTtys ? pane.tty : null,
  }));
}

export const COMMANDS = {
  "list": (mux) => JSON.stringify(mux.tabs.flatMap((tab) => rowsOf(tab, !mux.isMirror))),
  "list-clients": (mux) => JSON.stringify(mux.gui ? [mux.gui.rowIn(mux)] : []),
  "spawn"(mux, flags, argv) {
    const { "domain-name": domain = "local" } = flags;
    if (domain !== "local") throw new Error(`domain name "${domain}" is invalid. Possible names are "local".`);
    const window = windowFor(mux, flags);
    const size = window.active?.size ?? initialSize(mux, flags.config);
    const pane = mux.openPane(argv, flags, size);
    window.active = mux.addTab(window, pane, size);
    return pane.id;
  },
  "split-pane"(mux, flags, argv) {
    const { tab, pane: target } = mux.findPane(flags["pane-id"]);
    const side = SIDES.find((each) => flags[each]) ?? "bottom";
    const cells = flags.cells && Number(flags.cells);
    // The target is remembered by its index, which a move may shift. With no target or no room, the pane is lost.
    const index = tab.indexOf(target);
    tab.unzoom();
    const moved = flags["move-pane-id"] && mux.findPane(flags["move-pane-id"]).pane;
    if (moved) mux.detach(moved);
    const pane = moved ?? mux.openPane(argv, flags, tab.plan(index, side, cells).sizes[1]);
    tab.split(index, side, cells, pane);
    return pane.id;
  },
  "move-pane-to-new-tab"(mux, flags) {
    const { tab, pane } = mux.findPane(flags["pane-id"]);
    const window = windowFor(mux, flags);
    const { size } = window.active ?? tab;
    mux.detach(pane);
    mux.addTab(window, pane, size);
  },
  "adjust-pane-size"(mux, flags, [way]) {
    const axis = /Left|Right/.test(way) ? "cols" : "rows";
    mux.findPane(flags["pane-id"]).tab.adjust(axis, (/Left|Up/.test(way) ? -1 : 1) * flags.amount);
  },
  "activate-pane": (mux, flags) => mux.focus(flags["pane-id"]),
  "zoom-pane"(mux, flags) {
    const { tab, pane } = mux.findPane(flags["pane-id"]);
    // Asked to unzoom a pane that isn't the zoomed one, WezTerm does nothing.
    if ((tab.zoomed === pane) === (flags.zoom === true)) return;
    tab.unzoom();
    if (!flags.zoom) return;
    tab.active = tab.indexOf(pane);
    tab.zoom();
  },
  "kill-pane"(mux, flags) {
    const { pane } = mux.findPane(flags["pane-id"]);
    pane.kill();
    mux.detach(pane);
  },
  "set-tab-title"(mux, flags, [title]) {
    const tab = flags["tab-id"] === undefined ? mux.findPane(flags["pane-id"]).tab : mux.findTab(flags["tab-id"]);
    tab.title = title;
  },
  "rename-workspace"(mux, flags, [name]) {
    const old = flags.workspace ?? mux.findPane(flags["pane-id"]).tab.window.workspace;
    for (const each of [...mux.windows, mux.gui]) {
      if (each?.workspace === old) each.workspace = name;
    }
  },
  async "send-text"(mux, flags, [word]) {
    const { pane } = mux.findPane(flags["pane-id"]);
    const text = word ?? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(flags.input);
    // Every other call waits behind typed text.
    if (flags["no-paste"]) await pane.write(text);
    else pane.paste(text);
  },
  async "get-text"(mux, flags) {
    const { pane } = mux.findPane(flags["pane-id"]);
    await pane.drawn();
    return getText(pane.screen, Number(flags["start-line"] ?? 0), Number(flags["end-line"] ?? Infinity), flags.escapes);
  },
  // WezTerm has neither of these. They are the user of the stand-in's GUI.
  "type": (mux, _flags, [text]) => mux.gui.type(text),
  /** Gives the keys that were left of the text before. */
  "type-at-each-change": (mux, _flags, [text]) => mux.gui.untyped.splice(0, Infinity, ...text).join(""),
};

/** Gives what the command prints. */
export async function runCommand(mux, args, env = {}, input) {
  const { values, positionals: [, name, ...words] } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (!COMMANDS[name]) throw new Error(`the stand-in has no subcommand ${name}`);
  const result = await COMMANDS[name](mux, { "pane-id": env.WEZTERM_PANE, ...values, env, input }, words);
  if (CHANGES.includes(name)) mux.gui?.noticeChange();
  return typeof result === "number" ? `${result}\n` : result ?? "";
}
