// The stand-in's `wezterm-mux-server`, for machines with no WezTerm. It has WezTerm's traps too, and the contract tests
// hold the two to the same answers.
import { frame, framesFrom, MESSAGE, NOTICE, sendFrames } from "../support/frames.ts";
import { COMMANDS } from "./commands.ts";
import { MESSAGES, RUN_COMMAND } from "./messages.ts";
import { SOCKET } from "./mux.ts";

/** WezTerm does one thing at a time, so a request that blocks stops every other. */
let turn = Promise.resolve();

/** The notices that a request causes, and then its answer. */
async function answer({ serial, message, fields }) {
  const notices = [];
  const notify = (...notice) => notices.push(frame(NOTICE, ...notice));
  try {
    if (!MESSAGES[message]) throw new Error(`invalid PDU ${message}`);
    const [kind, ...values] = await MESSAGES[message](fields, notify) ?? [MESSAGE.done];
    return [...notices, frame(serial, kind, values, { compress: kind === MESSAGE.panes })];
  } catch (error) {
    return [frame(serial, MESSAGE.error, [`Error: ${error.message}`])];
  }
}

async function serve(connection) {
  let sending = Promise.resolve();
  for await (const request of framesFrom(connection)) {
    turn = turn.then(() => answer(request));
    const frames = turn;
    // A request is carried out even if its sender has been killed since.
    sending = sending.then(async () => await sendFrames(connection, await frames)).catch(() => {});
    if (request.message === RUN_COMMAND) break;
  }
  await sending;
  connection.close();
}

Deno.mkdirSync(SOCKET.replace(/\/sock$/, ""), { recursive: true });
await Deno.remove(SOCKET).catch(() => {});
COMMANDS.spawn({ "new-window": true }, []);
for await (const connection of Deno.listen({ transport: "unix", path: SOCKET })) serve(connection);
