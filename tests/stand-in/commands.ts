// The stand-in's `wezterm cli` subcommands.
import { parseArgs } from "node:util";
import { addTab, allTabs, detach, findPane, findTab, findWindow, focus, newWindow, openPane, windows } from "./mux.ts";
import { getText } from "./text.ts";

const VALUES =
  "pane-id tab-id window-id workspace domain-name cwd cells move-pane-id amount format start-line end-line";
const SIDES = ["left", "right", "top", "bottom"];
const SWITCHES = [...SIDES, "no-auto-start", "new-window", "zoom", "unzoom", "no-paste", "escapes"];
const OPTIONS = Object.fromEntries([
  ["config", { type: "string", multiple: true }],
  ...VALUES.split(" ").map((name) => [name, { type: "string" }]),
  ...SWITCHES.map((name) => [name, { type: "boolean" }]),
]);

const settings = Deno.readTextFileSync(`${Deno.env.get("HOME")}/.wezterm.lua`);

function initialSize(overrides = []) {
  const read = (name) => Number(`${overrides} ${settings}`.match(new RegExp(`initial_${name} ?= ?(\\d+)`))[1]);
  const [cols, rows] = [read("cols"), read("rows")];
  return { rows, cols, pixel_width: 8 * cols, pixel_height: 16 * rows, dpi: 0 };
}

function windowFor(flags) {
  if (flags["new-window"]) return newWindow(flags.workspace);
  return flags["window-id"] === undefined ? findPane(flags["pane-id"]).tab.window : findWindow(flags["window-id"]);
}

function rowsOf(tab) {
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
    tty_name: pane.tty,
  }));
}

export const COMMANDS = {
  "list": () => JSON.stringify(allTabs().flatMap(rowsOf)),
  "list-clients": () => "[]",
  "spawn"(flags, argv) {
    const { "domain-name": domain = "local" } = flags;
    if (domain !== "local") throw new Error(`domain name "${domain}" is invalid. Possible names are "local".`);
    const window = windowFor(flags);
    const size = window.active?.size ?? initialSize(flags.config);
    const pane = openPane(argv, flags, size);
    window.active = addTab(window, pane, size);
    return pane.id;
  },
  "split-pane"(flags, argv) {
    const { tab, pane: target } = findPane(flags["pane-id"]);
    const side = SIDES.find((each) => flags[each]) ?? "bottom";
    const cells = flags.cells && Number(flags.cells);
    // The target is remembered by its index, which a move may shift. With no target or no room, the pane is lost.
    const index = tab.indexOf(target);
    tab.unzoom();
    const moved = flags["move-pane-id"] && findPane(flags["move-pane-id"]).pane;
    if (moved) detach(moved);
    const pane = moved ?? openPane(argv, flags, tab.plan(index, side, cells).sizes[1]);
    tab.split(index, side, cells, pane);
    return pane.id;
  },
  "move-pane-to-new-tab"(flags) {
    const { tab, pane } = findPane(flags["pane-id"]);
    const window = windowFor(flags);
    const { size } = window.active ?? tab;
    detach(pane);
    addTab(window, pane, size);
  },
  "adjust-pane-size"(flags, [way]) {
    const axis = /Left|Right/.test(way) ? "cols" : "rows";
    findPane(flags["pane-id"]).tab.adjust(axis, (/Left|Up/.test(way) ? -1 : 1) * flags.amount);
  },
  "activate-pane": (flags) => focus(flags["pane-id"]),
  "zoom-pane"(flags) {
    const { tab, pane } = findPane(flags["pane-id"]);
    // Asked to unzoom a pane that isn't the zoomed one, WezTerm does nothing.
    if ((tab.zoomed === pane) === (flags.zoom === true)) return;
    tab.unzoom();
    if (!flags.zoom) return;
    tab.active = tab.indexOf(pane);
    tab.zoom();
  },
  "kill-pane"(flags) {
    const { pane } = findPane(flags["pane-id"]);
    pane.kill();
    detach(pane);
  },
  "set-tab-title"(flags, [title]) {
    const tab = flags["tab-id"] === undefined ? findPane(flags["pane-id"]).tab : findTab(flags["tab-id"]);
    tab.title = title;
  },
  "rename-workspace"(flags, [name]) {
    const old = flags.workspace ?? findPane(flags["pane-id"]).tab.window.workspace;
    for (const window of windows) {
      if (window.workspace === old) window.workspace = name;
    }
  },
  async "send-text"(flags, [word]) {
    const { pane } = findPane(flags["pane-id"]);
    const text = word ?? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(flags.input);
    // Every other call waits behind typed text.
    if (flags["no-paste"]) await pane.write(text);
    else pane.paste(text);
  },
  async "get-text"(flags) {
    const { pane } = findPane(flags["pane-id"]);
    await pane.drawn();
    return getText(pane.screen, Number(flags["start-line"] ?? 0), Number(flags["end-line"] ?? Infinity), flags.escapes);
  },
};

/** Gives what the command prints. */
export async function runCommand(args, env, input) {
  const { values, positionals: [, name, ...words] } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (!COMMANDS[name]) throw new Error(`the stand-in has no subcommand ${name}`);
  const result = await COMMANDS[name]({ "pane-id": env.WEZTERM_PANE, ...values, env, input }, words);
  return typeof result === "number" ? `${result}\n` : result ?? "";
}
