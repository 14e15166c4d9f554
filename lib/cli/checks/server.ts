// The server of the WezTerm that the user is in. Checking starts none.
import { instancePathFor, isInstancePath, tmuxVariable } from "../../mux/instance.ts";
import { findServer, logPath, readLog } from "../../mux/server-process.ts";
import type { Client } from "../../os/client.ts";
import { findProcess } from "../../os/processes.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

const START = "run claude-wez or claude-wez inbox; with the Lua module (claude-wez lua --install), WezTerm starts it";

export function checkServer({ env }: Client): Finding[] {
  const socket = env.WEZTERM_UNIX_SOCKET;
  const launched = tmuxVariable(env)?.path;
  const path = launched && isInstancePath(launched) ? launched : socket && instancePathFor(socket, env);
  if (!path || !socket) return [];
  const instance = { path, socket };
  const pid = findServer(instance);
  const { stage, faults } = readLog(instance);
  const seeLog = `see ${logPath(instance)}`;
  if (pid === undefined && stage === "starting") {
    const reason = faults[0] ?? "it printed nothing";
    return [
      problem(`it ended as it started, so no hooks, pipes or marks run: ${reason}`, `${seeLog}, or install again`),
    ];
  }
  const noted = faults.length > 0 ? [note(`its last fault: ${faults.at(-1)}`, seeLog)] : [];
  if (pid === undefined) {
    return [note("none is running, so nothing is being watched, marked or saved", START), ...noted];
  }
  if (findProcess(pid)?.active) return [ok(`running, as process ${pid}`), ...noted];
  return [note(`process ${pid} is stopped`, "none needed: the next tmux call continues it"), ...noted];
}
