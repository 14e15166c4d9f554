import type { Rectangle } from "../../layout/cell.ts";
import { rectangleOf } from "../../mux/model/panes.ts";
import type { Place } from "../../mux/model/state.ts";
import { openPipeOf } from "../../mux/output/pipes.ts";
import { isOnMainScreen, readRows } from "../../mux/screen.ts";
import { basename } from "../../os/paths.ts";
import { characterWidth } from "../../os/text.ts";
import { ageOf } from "../../os/wait.ts";
import { pathOfUrl, type WezPane } from "../../wezterm/listing.ts";
import { textAt } from "../options/lookup.ts";
import { styleOf } from "../style/paint.ts";
import { escapeWord } from "../syntax/escape.ts";
import type { Scope } from "./scope.ts";
import type { Variables } from "./variables.ts";

/** How long WezTerm may take to list a title that we have set. */
const TITLE_DELAY = 300;

/** What tmux gives for the cursor that the alternate screen saves, while it has saved none. */
const NO_SAVED_CURSOR = 2 ** 32 - 1;

type About = Scope & Place;

function fromRectangle(
  read: (rectangle: Rectangle, about: About) => number | boolean,
): (about: About) => number | boolean {
  return (about) => read(rectangleOf(about.window, about.pane), about);
}

function fromRow<T>(read: (row: WezPane, about: About) => T): (about: About) => Promise<Awaited<T> | undefined> {
  return async (about): Promise<Awaited<T> | undefined> => {
    const row = await about.tx.rowOf(about.pane);
    return row && await read(row, about);
  };
}

/** With no title, tmux gives the host's name, and WezTerm the name of the program in front, or of a recent one. */
async function titleOf({ title }: WezPane, { call, pane }: About): Promise<string> {
  if (pane.title && (pane.title.text === title || pane.title.unsent || ageOf(pane.title.time) < TITLE_DELAY)) {
    return pane.title.text;
  }
  const keeperOwn = pane.ours ? ["bash", "sh", "dash", "sleep", "rm", "stty"] : [];
  const isDefault = ["wezterm", basename(call.client.env.SHELL ?? ""), ...keeperOwn].includes(title) ||
    title === await call.programs.executable(pane);
  return isDefault ? pane.title?.text ?? Deno.hostname() : title;
}

async function characterAtCursor({ cursor_x, cursor_y }: WezPane, { tx, pane }: About): Promise<string> {
  let column = 0;
  for (const character of (await readRows(tx.wezterm, pane, cursor_y, cursor_y))[0] ?? "") {
    if ((column += characterWidth(character)) > cursor_x) return character;
  }
  return " ";
}

/**
 * WezTerm doesn't report a pane's modes. They are as in a new terminal unless a full-screen program has changed them, so
 * they are empty while one may be running.
 */
function usualMode(read: (about: About) => number | boolean): (about: About) => Promise<number | boolean | undefined> {
  return async (about) => {
    const { call, tx, pane } = about;
    return await isOnMainScreen(tx.wezterm, pane, await call.programs.command(pane)) ? read(about) : undefined;
  };
}

const MODES_THAT_ARE_OFF = [
  ...["alternate_on", "insert_flag", "keypad_cursor_flag", "keypad_flag", "origin_flag"],
  ...["all", "any", "button", "sgr", "standard", "utf8"].map((kind) => `mouse_${kind}_flag`),
];

export const PANE_VARIABLES: Variables<About> = {
  ...Object.fromEntries(MODES_THAT_ARE_OFF.map((name) => [name, usualMode(() => false)])),
  alternate_saved_x: usualMode(() => NO_SAVED_CURSOR),
  alternate_saved_y: usualMode(() => NO_SAVED_CURSOR),
  cursor_blinking: fromRow((row) => row.cursor_shape.startsWith("Blinking")),
  cursor_character: fromRow(characterAtCursor),
  cursor_flag: fromRow((row) => row.cursor_visibility === "Visible"),
  cursor_shape: fromRow((row) => row.cursor_shape.replace(/^(Blinking|Steady)/, "").toLowerCase()),
  cursor_x: fromRow((row) => row.cursor_x),
  cursor_y: fromRow((row) => row.cursor_y),
  history_bytes: () => 0,
  history_limit: ({ tx, session }) => textAt(tx, { session }, "history-limit"),
  history_size: async ({ tx, pane }) => (await tx.wezterm.measure(pane.wez!)).history,
  pane_active: ({ window, pane }) => window.active === pane.id,
  pane_at_bottom: fromRectangle(({ top, height }, { window }) => top + height === window.layout.height),
  pane_at_left: fromRectangle(({ left }) => left === 0),
  pane_at_right: fromRectangle(({ left, width }, { window }) => left + width === window.layout.width),
  pane_at_top: fromRectangle(({ top }) => top === 0),
  pane_bg: async (about) => (await styleOf(about.call, about.tx, about)).bg ?? "default",
  pane_bottom: fromRectangle(({ top, height }) => top + height - 1),
  pane_current_command: ({ call, pane }) => call.programs.command(pane),
  pane_current_path: async (about) =>
    about.pane.dead
      ? undefined
      : await about.call.programs.directory(about.pane) ?? fromRow((row) => pathOfUrl(row.cwd))(about),
  pane_dead: ({ pane }) => pane.dead !== undefined,
  pane_dead_signal: ({ pane }) => pane.dead?.signal,
  pane_dead_status: ({ pane }) => pane.dead?.status,
  pane_dead_time: ({ pane }) => pane.dead?.time,
  pane_fg: async (about) => (await styleOf(about.call, about.tx, about)).fg ?? "default",
  pane_height: fromRectangle(({ height }) => height),
  pane_id: ({ pane }) => `%${pane.id}`,
  pane_in_mode: () => false,
  pane_index: ({ tx, window, pane }) => window.panes.indexOf(pane) + Number(textAt(tx, { window }, "pane-base-index")),
  pane_input_off: ({ pane }) => pane.inputOff === true,
  pane_last: ({ window, pane }) => window.lastPanes[0] === pane.id,
  pane_left: fromRectangle(({ left }) => left),
  pane_marked: ({ tx, pane }) => tx.state.marked === pane.id,
  pane_marked_set: ({ tx }) => tx.state.marked !== undefined,
  pane_path: () => "",
  pane_pid: ({ call, pane }) => call.programs.pid(pane),
  pane_pipe: ({ tx, pane }) => openPipeOf(tx.state, pane) !== undefined,
  pane_right: fromRectangle(({ left, width }) => left + width - 1),
  pane_search_string: () => "",
  pane_start_command: ({ pane }) => pane.command?.map(escapeWord).join(" ") ?? "",
  pane_start_path: ({ pane }) => pane.cwd ?? "",
  pane_synchronized: (about) => textAt(about.tx, about, "synchronize-panes") === "on",
  pane_title: fromRow(titleOf),
  pane_top: fromRectangle(({ top }) => top),
  pane_tty: ({ pane }) => pane.tty,
  pane_unseen_changes: () => false,
  pane_width: fromRectangle(({ width }) => width),
  scroll_region_lower: usualMode(({ window, pane }) => rectangleOf(window, pane).height - 1),
  scroll_region_upper: usualMode(() => 0),
  wrap_flag: usualMode(() => true),
};
