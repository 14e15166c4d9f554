// The messages that the stand-in answers on its socket. Each takes its request's fields and a way to send a notice, and
// gives its answer as `[message, ...fields]`, or nothing for plain success.
import { MESSAGE, signed } from "../support/frames.ts";
import { COMMANDS, runCommand } from "./commands.ts";
import { allTabs, findPane, findTab, findWindow, focus } from "./mux.ts";
import { paneListFields } from "./pane-list.ts";

/** The stand-in's own message, which its `wezterm` sends. */
export const RUN_COMMAND = 1000;
const CHARACTER_KEY = 0;
const DEFAULT_SHAPE = 0;

function listIn(fields) {
  return Array.from({ length: fields.number() }, () => fields.text());
}

/** After input WezTerm pushes the pane's changes, compressed. Callers only skip those, so these hold just blanks. */
function pushChanges(notify, pane) {
  notify(MESSAGE.renderChanges, [pane.id, " ".repeat(200)], { compress: true });
}

export const MESSAGES = {
  async [RUN_COMMAND](fields) {
    const args = listIn(fields);
    const variables = listIn(fields);
    const env = {};
    for (let i = 0; i < variables.length; i += 2) env[variables[i]] = variables[i + 1];
    return [RUN_COMMAND, await runCommand(args, env, fields.bytes())];
  },
  async [MESSAGE.listPanes]() {
    await Promise.all(allTabs().flatMap((tab) => tab.leaves().map(({ pane }) => pane.drawn())));
    return [MESSAGE.panes, ...paneListFields(JSON.parse(COMMANDS.list()))];
  },
  // Callers only compare one of these answers with the last, so the CLI's text stands for WezTerm's own fields.
  [MESSAGE.getClientList]: async () => [MESSAGE.clients, await runCommand(["cli", "list-clients"], {})],
  [MESSAGE.resize](fields, notify) {
    const ids = fields.named("tab", "pane");
    findPane(ids.pane).pane.resize(fields.named("rows", "cols", "pixel_width", "pixel_height", "dpi"));
    findTab(ids.tab).rebuild();
    notify(MESSAGE.tabResized, [ids.tab]);
  },
  [MESSAGE.setFocusedPane](fields, notify) {
    const id = fields.number();
    focus(id);
    notify(MESSAGE.paneFocused, [id]);
  },
  [MESSAGE.setWindowWorkspace](fields) {
    const window = findWindow(fields.number());
    window.workspace = fields.text();
  },
  async [MESSAGE.writeToPane](fields, notify) {
    const { pane } = findPane(fields.number());
    await pane.write(fields.bytes());
    pushChanges(notify, pane);
  },
  [MESSAGE.sendKeyDown](fields, notify) {
    const { id, kind, code, modifiers } = fields.named("id", "kind", "code", "modifiers", "inputSerial");
    if (kind !== CHARACTER_KEY) throw new Error("the stand-in has only the keys that are characters");
    const { pane } = findPane(id);
    pane.press(String.fromCodePoint(code), modifiers);
    pushChanges(notify, pane);
  },
  async [MESSAGE.getDimensions](fields) {
    const { pane } = findPane(fields.number());
    await pane.drawn();
    const { cursor, size, oldestRow } = pane;
    const history = pane.screen.buffer.active.baseY;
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
