// The stand-in's `wezterm-mux-server`, for machines with no WezTerm. It has WezTerm's traps too, and
// contract.test.ts holds the two to the same answers.
import { parseArgs } from "node:util";
import { Pane } from "./pane.ts";
import { Tab } from "./tab.ts";
import { getText } from "./text.ts";
import { receive, send } from "./wire.ts";

const VALUES = "pane-id tab-id window-id workspace cwd cells move-pane-id amount format start-line end-line".split(" ");
const SIDES = ["left", "right", "top", "bottom"];
const SWITCHES = [...SIDES, "no-auto-start", "new-window", "zoom", "unzoom", "no-paste", "escapes"];
const OPTIONS = Object.fromEntries([
  ["config", { type: "string", multiple: true }],
  ...VALUES.map((name) => [name, { type: "string" }]),
  ...SWITCHES.map((name) => [name, { type: "boolean" }]),
]);

const socket = `${Deno.env.get("XDG_RUNTIME_DIR")}/wezterm/sock`;
const settings = Deno.readTextFileSync(`${Deno.env.get("HOME")}/.wezterm.lua`);
const next = { pane: 0, tab: 0, window: 0 };
let tabs = [];

function sizeFrom(overrides = []) {
  const read = (name) => Number(`${overrides} ${settings}`.match(new RegExp(`initial_${name} ?= ?(\\d+)`))[1]);
  return { cols: read("cols"), rows: read("rows") };
}

function find(id) {
  for (const tab of tabs) {
    const leaf = tab.leaves().find(({ pane }) => pane.id === Number(id));
    if (leaf) return { tab, pane: leaf.pane };
  }
  throw new Error(`pane_id ${id} invalid`);
}

function detach(pane) {
  tabs = tabs.filter((tab) => tab.indexOf(pane) < 0 || tab.remove(pane));
}

function settle() {
  for (const tab of tabs) tab.resizePanes();
}

/** Given a program, a pane gets the caller's environment. */
function open(argv, { cwd, env }, size) {
  const id = next.pane++;
  const own = Deno.env.toObject();
  const variables = { ...own, ...argv.length > 0 && env, SHELL: own.SHELL, TERM_PROGRAM: "WezTerm" };
  const exited = (pane) => {
    detach(pane);
    settle();
  };
  const all = { ...variables, WEZTERM_PANE: `${id}`, WEZTERM_UNIX_SOCKET: socket };
  return new Pane(id, argv.length > 0 ? argv : ["/bin/bash"], { env: all, cwd: cwd ?? own.HOME, ...size, exited });
}

function windowFor(flags, size) {
  if (flags["new-window"]) return { id: next.window++, workspace: flags.workspace ?? "default", size };
  if (flags["window-id"] === undefined) return find(flags["pane-id"]).tab.window;
  const found = tabs.find((tab) => tab.window.id === Number(flags["window-id"]));
  if (!found) throw new Error(`window_id ${flags["window-id"]} not found on this server`);
  return found.window;
}

function rowsOf(tab) {
  return tab.leaves().map(({ pane, box }, i) => ({
    window_id: tab.window.id,
    tab_id: tab.id,
    pane_id: pane.id,
    workspace: tab.window.workspace,
    size: { ...pane.size, pixel_width: 8 * pane.size.cols, pixel_height: 16 * pane.size.rows },
    title: pane.title,
    cwd: pane.cwd,
    cursor_x: Math.min(pane.screen.buffer.active.cursorX, pane.size.cols - 1),
    cursor_y: pane.screen.buffer.active.cursorY,
    cursor_shape: "Default",
    cursor_visibility: pane.screen._core.coreService.isCursorHidden ? "Hidden" : "Visible",
    left_col: box.left,
    top_row: box.top,
    tab_title: tab.title,
    is_active: i === tab.active,
    is_zoomed: i === tab.active && tab.zoomed,
    tty_name: pane.tty,
  }));
}

const COMMANDS = {
  "list": () => JSON.stringify(tabs.toSorted((a, b) => a.window.id - b.window.id).flatMap(rowsOf)),
  "list-clients": () => "[]",
  "spawn"(flags, argv) {
    const window = windowFor(flags, sizeFrom(flags.config));
    const pane = open(argv, flags, window.size);
    tabs.push(new Tab(next.tab++, window, pane, window.size));
    return pane.id;
  },
  "split-pane"(flags, argv) {
    const { tab, pane: target } = find(flags["pane-id"]);
    const moved = flags["move-pane-id"] && find(flags["move-pane-id"]).pane;
    const at = tab.indexOf(target);
    tab.zoomed = false;
    if (moved) detach(moved);
    const pane = moved ?? open(argv, flags, target.size);
    // The target is remembered by its index, which the move may have shifted. With no target or no room, the pane is lost.
    const beside = tab.leaves()[at]?.pane;
    const side = SIDES.find((each) => flags[each]) ?? "bottom";
    if (!beside || !tab.split(beside, side, flags.cells && Number(flags.cells), pane)) {
      throw new Error("No space for split!");
    }
    return pane.id;
  },
  "move-pane-to-new-tab"(flags) {
    const { tab, pane } = find(flags["pane-id"]);
    const window = windowFor(flags, tab.size);
    detach(pane);
    tabs.push(new Tab(next.tab++, window, pane, window.size));
  },
  "adjust-pane-size"(flags, [way]) {
    find(flags["pane-id"]).tab.adjust(
      /Left|Right/.test(way) ? "cols" : "rows",
      (/Left|Up/.test(way) ? -1 : 1) * flags.amount,
    );
  },
  "activate-pane"(flags) {
    const { tab, pane } = find(flags["pane-id"]);
    if (tab.active !== tab.indexOf(pane)) Object.assign(tab, { active: tab.indexOf(pane), zoomed: false });
  },
  "zoom-pane"(flags) {
    if (flags.zoom) COMMANDS["activate-pane"](flags);
    find(flags["pane-id"]).tab.zoomed = flags.zoom === true;
  },
  "kill-pane"(flags) {
    const { pane } = find(flags["pane-id"]);
    pane.kill();
    detach(pane);
  },
  "set-tab-title"(flags, [title]) {
    (tabs.find((tab) => tab.id === Number(flags["tab-id"])) ?? find(flags["pane-id"]).tab).title = title;
  },
  async "send-text"(flags, [word]) {
    const { pane } = find(flags["pane-id"]);
    const text = word ??
      new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Uint8Array.fromBase64(flags.input));
    // Every other call waits behind typed text.
    if (flags["no-paste"]) await pane.write(text);
    else pane.paste(text);
  },
  async "get-text"(flags) {
    const { screen } = find(flags["pane-id"]).pane;
    await new Promise((drawn) => screen.write("", drawn));
    return getText(screen, Number(flags["start-line"] ?? 0), Number(flags["end-line"] ?? Infinity), flags.escapes);
  },
};

async function answer({ args, env, input }) {
  try {
    const { values, positionals: [, name, ...words] } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const result = await COMMANDS[name]({ "pane-id": env.WEZTERM_PANE, ...values, env, input }, words);
    return { output: typeof result === "number" ? `${result}\n` : result ?? "" };
  } catch (error) {
    return { error: error.message };
  } finally {
    settle();
  }
}

Deno.mkdirSync(socket.replace(/\/sock$/, ""), { recursive: true });
await Deno.remove(socket).catch(() => {});
COMMANDS.spawn({ "new-window": true }, []);
settle();
let turn = Promise.resolve();
for await (const connection of Deno.listen({ transport: "unix", path: socket })) {
  receive(connection).then(async (request) => {
    if (request) await send(connection, await (turn = turn.then(() => answer(request))));
    connection.close();
  });
}
