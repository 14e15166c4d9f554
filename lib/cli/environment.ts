// The environment that puts a program under our tmux.
import {
  clearDeadInstances,
  instanceAt,
  instanceFor,
  isInstancePath,
  routingVariables,
  shimFolder,
  tmuxVariable,
} from "../mux/instance.ts";
import { callerFromEnvironment, Mux } from "../mux/mux.ts";
import { enterWindow } from "../mux/sessions.ts";
import type { Client, Environment } from "../os/client.ts";
import { attempt, Failure } from "../os/failure.ts";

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

/** `pid` is the program that is to run, which `$TMUX` names as the server. Fails with the reason if this isn't WezTerm. */
export async function wezTermVariables(client: Client, pid: number): Promise<Record<string, string>> {
  const { env } = client;
  const socket = env.WEZTERM_UNIX_SOCKET;
  if (!socket) {
    throw new Failure(
      env.TERM_PROGRAM === "WezTerm" ? "WezTerm's socket can't be reached from here" : "this is not WezTerm",
    );
  }
  // Inside itself, the launcher keeps the instance that it is under. Ids from any other mean nothing here.
  const outer = attempt(() => instanceAt(tmuxVariable(env)!.path, env));
  const instance = outer?.socket === socket ? outer : instanceFor(socket, env);
  const { pane, wez } = callerFromEnvironment(env);
  using mux = await Mux.open(instance, client, wez === undefined && instance === outer ? { pane } : { wez });
  await mux.refresh();
  const place = mux.callerPlace;
  if (!place) {
    throw new Failure(
      wez === undefined ? "WEZTERM_PANE is not set" : `WezTerm has no pane ${wez}, which WEZTERM_PANE names`,
    );
  }
  enterWindow(place.session, place.window);
  mux.state.pid = pid;
  mux.state.client = {};
  mux.save();
  shimFolder(instance, env, true);
  await clearDeadInstances(instance);
  return routingVariables(instance, env, pid, place.session.id, place.pane.id);
}
