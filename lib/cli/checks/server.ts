// The server of the WezTerm that the user is in. Checking starts none.
import { instancePathFor, isInstancePath, tmuxVariable } from "../../mux/instance.ts";
import { findServer } from "../../mux/server-process.ts";
import type { Client } from "../../os/client.ts";
import { findProcess } from "../../os/processes.ts";
import { type Finding, note, ok } from "./finding.ts";

export function checkServer({ env }: Client): Finding[] {
  const socket = env.WEZTERM_UNIX_SOCKET;
  const launched = tmuxVariable(env)?.path;
  const path = launched && isInstancePath(launched) ? launched : socket && instancePathFor(socket, env);
  if (!path || !socket) return [];
  const pid = findServer({ path, socket });
  if (pid === undefined) return [ok("none is running; the next tmux call starts one")];
  if (findProcess(pid)?.active) return [ok(`running, as process ${pid}`)];
  return [note(`process ${pid} is stopped`, "none needed: the next tmux call continues it")];
}
