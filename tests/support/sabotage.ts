// A `wezterm` that misbehaves at a chosen moment, and a socket that does.
import { sleep } from "../../lib/os/wait.ts";
import { lock } from "../../lib/store/lock.ts";
import { assert, eventually } from "./assert.ts";
import { frame, framesFrom, MESSAGE, sendFrames, Socket } from "./frames.ts";
import { toolsBin } from "./tools.ts";

/** The real one, for a saboteur's own use. */
export const cli = (words) => `${toolsBin()}/wezterm cli --no-auto-start ${words}`;

/**
 * Options for `run`, with a `wezterm` that runs a shell command at its nth call of some subcommand: just before it, or with
 * `after`, once it has acted. That call's output is then in `$answer`. The run fails if that call never came.
 */
export function sabotage(wez, subcommand, nth, action, { after = false } = {}) {
  const count = wez.write("count", "");
  const real = `${toolsBin()}/wezterm "$@"`;
  const deed = after ? `answer=$(${real}); ${action}; echo "$answer"; exit` : action;
  // The server reuses a listing only for the same `wezterm`, so each saboteur has a folder of its own.
  const folder = `sabotage-${crypto.randomUUID()}`;
  const strike = `echo 1 >${wez.home}/${folder}/struck; ${deed}`;
  const script =
    `case "$* " in *" ${subcommand} "*) echo >>${count}; [ $(wc -l <${count}) = ${nth} ] && { ${strike}; } ;; esac`;
  wez.write(`${folder}/wezterm`, `#!/bin/sh\n${script}\nexec ${real}\n`, 0o755);
  return {
    env: { WEZTERM_EXECUTABLE_DIR: `${wez.home}/${folder}` },
    verify: () => assert.ok(wez.read(`${folder}/struck`), `there was no call ${nth} of wezterm ${subcommand}`),
  };
}

/** The same options for `run`, with the call's time-outs at a fifth of their length. A busy machine needs that much. */
export function impatient(options) {
  return { ...options, env: { ...options.env, CLAUDE_WEZ_TIME_SCALE: "0.2" } };
}

/** The same, with time-outs so long that a call is sure to be still waiting when the test releases it. */
export function patient(options = {}) {
  return { ...options, env: { ...options.env, CLAUDE_WEZ_TIME_SCALE: "20" } };
}

/** The lock keeps the server from reading half of the file, or from saving over it what it had read before. */
export async function overwriteState(wez, text) {
  using _turn = await lock(`${wez.instance}/lock`);
  Deno.writeTextFileSync(`${wez.instance}/private/state.json`, text);
}

/** Gives the first tab's panes these sizes, in order, as resizing its window or dragging a divider does. */
export async function resizeTab(wez, sizes) {
  const rows = await wez.rows();
  using socket = await Socket.open(wez.plain.WEZTERM_UNIX_SOCKET);
  await socket.ask(
    ...sizes.map((
      [width, height],
      i,
    ) => [MESSAGE.resize, rows[i].tab_id, rows[i].pane_id, height, width, 8 * width, 16 * height, 0]),
  );
}

/** A saboteur's command that holds its call until the test has done something. */
export function meanwhile(wez, action) {
  const done = eventually(() => wez.read("held")).then(action).finally(() => wez.write("free", ""));
  return { hold: `echo 1 >${wez.home}/held; until [ -e ${wez.home}/free ]; do sleep 0.05; done`, done };
}

/** Puts a socket in front of WezTerm's. A request for which `intercept` gives a pane only asks for that pane's size. */
function proxy(wez, intercept) {
  const real = wez.plain.WEZTERM_UNIX_SOCKET;
  const listener = Deno.listen({ transport: "unix", path: wez.plain.WEZTERM_UNIX_SOCKET = `${real}-proxy` });
  const pass = async (from) => {
    using to = await Deno.connect({ transport: "unix", path: real });
    to.readable.pipeTo(from.writable).catch(() => {});
    for await (const { serial, message, fields } of framesFrom(from)) {
      const unchanged = frame(serial, message, [{ encoded: fields.rest }]);
      const pane = intercept(message, fields);
      await sendFrames(to, [pane === undefined ? unchanged : frame(serial, MESSAGE.getDimensions, [pane])]);
    }
  };
  (async () => {
    for await (const connection of listener) pass(connection).catch(() => {});
  })().catch(() => {});
  return listener;
}

export function ignoreResizes(wez) {
  return proxy(wez, (message, fields) => message === MESSAGE.resize ? fields.named("tab", "pane").pane : undefined);
}

/** Each key is accepted at once, and reaches its pane late and in order, as in a WezTerm that is short of CPU. */
export function delayKeys(wez, ms) {
  const real = wez.plain.WEZTERM_UNIX_SOCKET;
  let queue = Promise.resolve();
  return proxy(wez, (message, fields) => {
    if (message !== MESSAGE.sendKeyDown) return undefined;
    const key = [message, { encoded: fields.rest }];
    queue = Promise.all([queue, sleep(ms)]).then(async () => {
      using socket = await Socket.open(real);
      await socket.ask(key);
    });
    return fields.number();
  });
}
