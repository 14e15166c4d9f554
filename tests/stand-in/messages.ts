// The messages that the stand-in answers on its socket. Each takes the mux, its request's fields and a way to send a
// notice. It gives its answer as `[message, ...fields]`, or nothing for plain success.
import { MESSAGE, signed } from "../support/frames.ts";
import { COMMANDS, runCommand } from "./commands.ts";
import { paneListFields } from "./pane-list.ts";
import { getText } from "./text.ts";

/** The stand-in's own message, which its `wezterm` sends. */
export const RUN_COMMAND = 1000;
const CHARACTER_KEY = 0;
/** The last letter of what each cursor key sends, by WezTerm's number for the key. */
const CURSOR_KEYS = { 26: "F", 27: "H", 28: "D", 29: "C", 30: "A", 31: "B" };
const DEFAULT_SHAPE = 0;
/** xterm's code for each of WezTerm's mouse buttons. Those from 64 are the wheel's. */
const BUTTON_CODES = [0, 1, 2, 64, 65, 66, 67, 3];
const MOVE_CODE = 32;

function listIn(fields) {
  return Array.from({ length: fields.number() }, () => fields.text());
}

/** After input WezTerm pushes the pane's changes, compressed. Callers only skip those, so these hold just blanks. */
function pushChanges(notify, pane) {
  notify(MESSAGE.renderChanges, [pane.id, " ".repeat(200)], { compress: true });
}

export const MESSAGES = {
  async [RUN_COMMAND](mux, fields) {
    const args = listIn(fields);
    const variables = listIn(fields);
    const env = {};
    for (let i = 0; i < variables.length; i += 2) env[variables[i]] = variables[i + 1];
    return [RUN_COMMAND, await runCommand(mux, args, env, fields.bytes())];
  },
  async [MESSAGE.listPanes](mux) {
    await Promise.all(mux.panes.map((pane) => pane.drawn()));
    return [MESSAGE.panes, ...paneListFields(mux, JSON.parse(COMMANDS.list(mux)))];
  },
  // Callers only compare one of these answers with the last, so the CLI's text stands for WezTerm's own fields.
  [MESSAGE.getClientList]: (mux) => [MESSAGE.clients, COMMANDS["list-clients"](mux)],
  [MESSAGE.resize](mux, fields, notify) {
    const ids = fields.named("tab", "pane");
    mux.findPane(ids.pane).pane.resize(fields.named("rows", "cols", "pixel_width", "pixel_height", "dpi"));
    mux.findTab(ids.tab).rebuild();
    notify(MESSAGE.tabResized, [ids.tab]);
  },
  [MESSAGE.setFocusedPane](mux, fields, notify) {
    const id = fields.number();
    mux.focus(id);
    notify(MESSAGE.paneFocused, [id]);
  },
  async [MESSAGE.killPane](mux, fields) {
    await runCommand(mux, ["cli", "kill-pane", "--pane-id", `${fields.number()}`]);
  },
  [MESSAGE.setTabTitle](mux, fields) {
    const tab = mux.findTab(fields.number());
    tab.title = fields.text();
  },
  [MESSAGE.setWindowWorkspace](mux, fields) {
    const window = mux.findWindow(fields.number());
    window.workspace = fields.text();
  },
  async [MESSAGE.writeToPane](mux, fields, notify) {
    const { pane } = mux.findPane(fields.number());
    await pane.write(fields.bytes());
    pushChanges(notify, pane);
  },
  [MESSAGE.sendKeyDown](mux, fields, notify) {
    const { id, kind } = fields.named("id", "kind");
    const character = kind === CHARACTER_KEY && String.fromCodePoint(fields.number());
    const { modifiers } = fields.named("modifiers", "inputSerial");
    const { pane } = mux.findPane(id);
    if (character) pane.press(character, modifiers);
    else if (CURSOR_KEYS[kind]) {
      pane.write(`\x1b${pane.screen.modes.applicationCursorKeysMode ? "O" : "["}${CURSOR_KEYS[kind]}`);
    } else throw new Error("the stand-in has only the cursor keys and those that are characters");
    pushChanges(notify, pane);
  },
  // Only the SGR form of a report is played.
  [MESSAGE.sendMouseEvent](mux, fields) {
    const { id, kind, x, y, button } = fields.named("id", "kind", "x", "y", "xPixels", "yPixels", "button");
    if (BUTTON_CODES[button] >= 64) fields.number();
    const code = BUTTON_CODES[button] + 2 * fields.number() + (kind === 2 ? MOVE_CODE : 0);
    const { pane } = mux.findPane(id);
    if (pane.screen.modes.mouseTrackingMode === "none") return;
    pane.write(`\x1b[<${code};${x + 1};${y + 1}${kind === 1 ? "m" : "M"}`);
  },
  // These answers too are only compared, so the screen's text stands for WezTerm's own fields.
  async [MESSAGE.getLines](mux, fields) {
    const { pane } = mux.findPane(fields.number());
    await pane.drawn();
    return [MESSAGE.lines, pane.id, getText(pane.screen, 0, pane.size.rows - 1, true)];
  },
  async [MESSAGE.getDimensions](mux, fields) {
    const { pane } = mux.findPane(fields.number());
    await pane.drawn();
    const { cursor, size, history, oldestRow } = pane;
    const top = oldestRow + history;
    const isReversed = 0;
    return [
      MESSAGE.dimensions,
      pane.id,
      ...[cursor.x, signed(top + cursor.y), DEFAULT_SHAPE, Number(cursor.isVisible)],
      ...[size.cols, size.rows, history + size.rows, signed(top), signed(oldestRow)],
      ...[size.dpi, size.pixel_width, size.pixel_height, isReversed],
    ];
  },
};
