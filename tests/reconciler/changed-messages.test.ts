// A later WezTerm may change a message that we send on its socket. It then drops the connection, and is otherwise unharmed.
import { assert } from "../support/assert.ts";
import { frame, framesFrom, MESSAGE, sendFrames } from "../support/frames.ts";
import { geometry, openPanes } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

/** Puts a socket in front of WezTerm's that hangs up on the program at some messages. `wezterm cli` goes round it. */
async function dropping(wez, messages) {
  const real = wez.plain.WEZTERM_UNIX_SOCKET;
  const program = await wez.ok(["sh", "-c", "command -v wezterm"]);
  wez.write("own/wezterm", `#!/bin/sh\nWEZTERM_UNIX_SOCKET=${real} exec ${program} "$@"\n`, 0o755);
  Object.assign(wez.plain, { WEZTERM_UNIX_SOCKET: `${real}-proxy`, WEZTERM_EXECUTABLE_DIR: `${wez.home}/own` });
  const listener = Deno.listen({ transport: "unix", path: `${real}-proxy` });
  const pass = async (from) => {
    using to = await Deno.connect({ transport: "unix", path: real });
    to.readable.pipeTo(from.writable).catch(() => {});
    for await (const { serial, message, fields } of framesFrom(from)) {
      if (messages.includes(message)) return from.close();
      await sendFrames(to, [frame(serial, message, [{ encoded: fields.rest }])]);
    }
  };
  (async () => {
    for await (const connection of listener) pass(connection).catch(() => {});
  })().catch(() => {});
  await wez.launch();
  wez.plain.WEZTERM_UNIX_SOCKET = real;
  return listener;
}

testOnWezTerm("sizes, the focus, closing and the listings each have another way", async (wez) => {
  const { resize, setFocusedPane, killPane, listPanes, getClientList } = MESSAGE;
  using _proxy = await dropping(wez, [resize, setFocusedPane, killPane, listPanes, getClientList]);
  await openPanes(wez, 2);
  await wez.tmux("select-layout", "main-vertical", ";", "resize-pane", "-x", "30%", ";", "select-pane", "-t", "%1");
  assert.deepEqual(await geometry(wez), ["60x50+0+0", "139x25+61+0", "139x24+61+26 *"]);
  await wez.tmux("kill-pane", "-t", "%1");
  assert.equal((await wez.rows()).length, 2);
}, { launch: false });

testOnWezTerm("a message with no other way fails by its name, and later calls work", async (wez) => {
  using _proxy = await dropping(wez, [MESSAGE.setWindowWorkspace, MESSAGE.getDimensions]);
  await wez.tmux("new-session", "-d", "-s", "hidden", "cat");
  for (
    const [words, name] of [[["attach", "-t", "hidden"], "workspace"], [
      ["display", "-p", "#{history_size}"],
      "measure",
    ]]
  ) {
    const { code, stderr } = await wez.tryTmux(...words);
    assert.deepEqual([code, stderr], [1, `this WezTerm can't read a ${name} request; upgrade claude-wez\n`]);
  }
  assert.deepEqual((await wez.paneIds()).sort(), ["%0", "%1"]);
}, { launch: false });
