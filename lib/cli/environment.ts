// The environment that puts a program under our tmux.
import type { TeamSettings } from "../layout/team.ts";
import { callerFromEnvironment } from "../mux/caller.ts";
import { clearDeadInstances, instanceAt, instanceFor, isInstancePath, tmuxVariable } from "../mux/instance.ts";
import { enterWindow } from "../mux/model/sessions.ts";
import { ensureServer } from "../mux/server-process.ts";
import { routingVariables, shimFolder } from "../mux/shim-folder.ts";
import { Transaction } from "../mux/transaction.ts";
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

/**
 * `pid` is the program that is to run, which keeps the server from ending. `team` is for Claude Code. Fails with the
 * reason if this isn't WezTerm.
 */
export async function wezTermVariables(
  client: Client,
  pid: number,
  team?: TeamSettings,
): Promise<Record<string, string>> {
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
  const caller = wez === undefined && instance === outer ? { pane } : { wez };
  shimFolder(instance, env, true);
  const ids = await Transaction.run({ instance, client, caller }, async (tx) => {
    await tx.list();
    const place = tx.callerPlace;
    if (!place) {
      throw new Failure(
        wez === undefined ? "WEZTERM_PANE is not set" : `WezTerm has no pane ${wez}, which WEZTERM_PANE names`,
      );
    }
    enterWindow(place.session, place.window);
    if (team) place.pane.team = team;
    tx.state.pid = pid;
    tx.state.client = {};
    return { session: place.session.id, pane: place.pane.id };
  });
  await clearDeadInstances(instance);
  return routingVariables(instance, env, ensureServer(instance, env) ?? pid, ids.session, ids.pane);
}
