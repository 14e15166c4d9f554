// A `wezterm` that misbehaves at a chosen moment.
import { eventually } from "./assert.ts";
import { MESSAGE, Socket } from "./frames.ts";
import { toolsBin } from "./tools.ts";

/** The real one, for a saboteur's own use. */
export const cli = (words) => `${toolsBin()}/wezterm cli --no-auto-start ${words}`;

/**
 * Options for `run`, with a `wezterm` that runs a shell command at its nth call of some subcommand: just before it, or with
 * `after`, once it has acted. That call's output is then in `$answer`.
 */
export function sabotage(wez, subcommand, nth, action, { after = false } = {}) {
  const count = wez.write("count", "");
  const real = `${toolsBin()}/wezterm "$@"`;
  const deed = after ? `answer=$(${real}); ${action}; echo "$answer"; exit` : action;
  const script =
    `case "$* " in *" ${subcommand} "*) echo >>${count}; [ $(wc -l <${count}) = ${nth} ] && { ${deed}; } ;; esac`;
  wez.write("sabotage/wezterm", `#!/bin/sh\n${script}\nexec ${real}\n`, 0o755);
  return { env: { WEZTERM_EXECUTABLE_DIR: `${wez.home}/sabotage` } };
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
