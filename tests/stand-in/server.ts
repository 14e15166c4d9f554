// The stand-in's `wezterm-mux-server`, for machines with no WezTerm. It has WezTerm's traps too, and the contract tests
// hold the two to the same answers. With --gui it plays the GUI, and with --attached a server that has a GUI attached.
import { frame, framesFrom, MESSAGE, NOTICE, sendFrames } from "../support/frames.ts";
import { COMMANDS } from "./commands.ts";
import { Gui } from "./gui.ts";
import { MESSAGES, RUN_COMMAND } from "./messages.ts";
import { Mux } from "./mux.ts";
import { Pane } from "./pane.ts";

const own = Deno.env.toObject();
const isGui = Deno.args.includes("--gui");
const isAttached = Deno.args.includes("--attached");
// WezTerm on macOS ignores XDG_RUNTIME_DIR.
const runtime = Deno.build.os !== "darwin" && own.XDG_RUNTIME_DIR || `${own.HOME}/.local/share`;
const GUI_SOCKET = `${runtime}/wezterm/gui-sock-${Deno.pid}`;
const SOCKET = isGui ? GUI_SOCKET : `${runtime}/wezterm/sock`;

/** Given a program, a pane gets the caller's environment. */
function createPane(id, argv, { cwd = own.HOME, env, ...options }) {
  const fixed = { SHELL: own.SHELL, TERM_PROGRAM: "WezTerm", WEZTERM_PANE: `${id}`, WEZTERM_UNIX_SOCKET: SOCKET };
  const variables = { ...own, ...argv.length > 0 && env, ...fixed };
  return new Pane(id, argv.length > 0 ? argv : ["/bin/bash"], { env: variables, cwd, ...options });
}

function configuredSize() {
  const settings = Deno.readTextFileSync(`${own.HOME}/.wezterm.lua`);
  const read = (name) => Number(settings.match(new RegExp(`initial_${name} ?= ?(\\d+)`))[1]);
  return { cols: read("cols"), rows: read("rows") };
}

/** WezTerm does one thing at a time, so a request that blocks stops every other. */
let turn = Promise.resolve();

/** The notices that a request causes, and then its answer. */
async function answer(mux, { serial, message, fields }) {
  const notices = [];
  const notify = (...notice) => notices.push(frame(NOTICE, ...notice));
  try {
    if (!MESSAGES[message]) throw new Error(`invalid PDU ${message}`);
    const [kind, ...values] = await MESSAGES[message](mux, fields, notify) ?? [MESSAGE.done];
    return [...notices, frame(serial, kind, values, { compress: kind === MESSAGE.panes })];
  } catch (error) {
    return [frame(serial, MESSAGE.error, [`Error: ${error.message}`])];
  }
}

async function serve(mux, connection) {
  let sending = Promise.resolve();
  for await (const request of framesFrom(connection)) {
    turn = turn.then(() => answer(mux, request));
    const frames = turn;
    // A request is carried out even if its sender has been killed since.
    sending = sending.then(async () => await sendFrames(connection, await frames)).catch(() => {});
    if (request.message === RUN_COMMAND) break;
  }
  await sending;
  connection.close();
}

async function listen(mux, path) {
  await Deno.remove(path).catch(() => {});
  for await (const connection of Deno.listen({ transport: "unix", path })) serve(mux, connection);
}

Deno.mkdirSync(`${runtime}/wezterm`, { recursive: true });
const mux = new Mux(createPane, configuredSize());
COMMANDS.spawn(mux, { "new-window": true }, []);
if (isGui || isAttached) mux.gui = new Gui(mux, { pid: Deno.pid, isAttached });
if (isAttached) listen(mux.mirror(), GUI_SOCKET);
await listen(mux, SOCKET);
