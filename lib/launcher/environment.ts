// The environment that puts a program under our tmux.
import { WezTermConnection } from "../connection/on-wezterm.ts";
import type { TeamSettings } from "../layout/team.ts";
import { callerFromEnvironment } from "../mux/caller.ts";
import { clearDeadInstances, instanceAt, instanceFor, isInstancePath, tmuxVariable } from "../mux/instance.ts";
import { ensureServer } from "../mux/server-process.ts";
import { routingVariables, shimFolder } from "../mux/shim-folder.ts";
import type { Client, Environment } from "../os/client.ts";
import { attempt, Failure } from "../os/failure.ts";
import { stat } from "../os/paths.ts";
import { home } from "../os/users.ts";
import { withoutOurVariables } from "../tmux/shim/routing.ts";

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

/** The environment for a program that this process is to become. Warns if there are no panes to offer it. */
export async function prepare(
  client: Client,
  program: string,
  team?: TeamSettings,
): Promise<{ env: Environment; hasPanes: boolean }> {
  const { env, cwd } = client;
  // The program's script has gone home in that case, which is no place to start somebody's agent.
  const hasLostFolder = env.PWD?.startsWith("/") && !stat(env.PWD) && stat(cwd)?.ino === stat(home(env))?.ino;
  if (hasLostFolder) throw new Failure(`the working folder, ${env.PWD}, has been removed; cd to another`);
  try {
    const routing = isInsideRealTmux(env) ? {} : await wezTermVariables(client, team);
    return { env: { ...env, ...routing, ...claudeVariables(env) }, hasPanes: true };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    client.streams.err(`claude-wez: ${error.message}, so running plain ${program}\n`);
    return { env: withoutOurVariables(env), hasPanes: false };
  }
}

export const REMOTE_PAGE = "claude-wez's docs/remote.md";

/** A pane that reaches this machine by plain ssh, or through wsl.exe, has no socket here. This says why WezTerm is out of reach. */
export function remoteReason(env: Environment): string | undefined {
  if (env.WEZTERM_UNIX_SOCKET) return undefined;
  if (env.SSH_CONNECTION || env.SSH_TTY) return "WezTerm can't be reached over plain ssh";
  if (env.WSL_DISTRO_NAME || env.WSL_INTEROP) return "WezTerm can't be reached from a plain WSL tab";
  return env.TERM_PROGRAM === "WezTerm" ? "WezTerm's socket can't be reached from here" : undefined;
}
