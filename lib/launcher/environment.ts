// The environment that puts a program under our tmux.
import { WezTermConnection } from "../connection/on-wezterm.ts";
import type { TeamSettings } from "../layout/team.ts";
import { callerFromEnvironment } from "../mux/caller.ts";
import { clearDeadInstances, instanceAt, instanceFor, isInstancePath, tmuxVariable } from "../mux/instance.ts";
import { ensureServer } from "../mux/server-process.ts";
import { routingVariables, shimFolder } from "../mux/shim-folder.ts";
import type { Client, Environment } from "../os/client.ts";
import { attempt, Failure } from "../os/failure.ts";
import { REMOTE_PAGE, remoteReason } from "../cli/remote.ts";

export function isInsideRealTmux(env: Environment): boolean {
  const path = tmuxVariable(env)?.path;
  return path !== undefined && !isInstancePath(path);
}

/** Teams, and the true colour that Claude Code gives up when it sees `$TMUX`, unless the user chose otherwise. */
export function claudeVariables(env: Environment): Environment {
  const names = [
    "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS",
    ...isInsideRealTmux(env) ? [] : ["CLAUDE_CODE_TMUX_TRUECOLOR"],
  ];
  return Object.fromEntries(names.filter((name) => env[name] === undefined).map((name) => [name, "1"]));
}

/** `team` is for Claude Code. Fails with the reason if this isn't WezTerm. */
export async function wezTermVariables(client: Client, team?: TeamSettings): Promise<Record<string, string>> {
  const { env } = client;
  const socket = env.WEZTERM_UNIX_SOCKET;
  if (!socket) {
    const reason = remoteReason(env);
    throw new Failure(reason ? `${reason} (${REMOTE_PAGE} has the way that works)` : "this is not WezTerm");
  }
  // Inside itself, the launcher keeps the instance that it is under. Ids from any other mean nothing here.
  const outer = attempt(() => instanceAt(tmuxVariable(env)!.path, env));
  const instance = outer?.socket === socket ? outer : instanceFor(socket, env);
  const hasOwnId = instance === outer && callerFromEnvironment(env).wez === undefined;
  const caller = { ...client, env: { ...env, TMUX_PANE: hasOwnId ? env.TMUX_PANE : undefined } };
  shimFolder(instance, env, true);
  const connection = new WezTermConnection(caller, instance, true);
  const [session, pane] = (await connection.run("--launch", JSON.stringify({ team }))).split(" ").map(Number);
  await clearDeadInstances(instance);
  return routingVariables(instance, env, ensureServer(instance, env) ?? client.pid, session, pane);
}
