// The environment that puts a program under our tmux.
import { instanceFor, isInstancePath, routingVariables, shimFolder, tmuxVariable } from "../mux/instance.ts";
import { clearDeadInstances, instanceAt } from "../mux/instance.ts";
import { callerFromEnvironment, Mux } from "../mux/mux.ts";
import { enterWindow } from "../mux/sessions.ts";
import type { Variables } from "../os/exec.ts";
import { attempt, Failure } from "../os/failure.ts";

export function isInsideRealTmux(): boolean {
  const path = tmuxVariable()?.path;
  return path !== undefined && !isInstancePath(path);
}

/** Teams, and the true colour that Claude Code gives up when it sees `$TMUX`, unless the user chose otherwise. */
export function claudeVariables(): Variables {
  const names = ["CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", ...isInsideRealTmux() ? [] : ["CLAUDE_CODE_TMUX_TRUECOLOR"]];
  return Object.fromEntries(names.filter((name) => Deno.env.get(name) === undefined).map((name) => [name, "1"]));
}

/** `pid` is the program that is to run, which `$TMUX` names as the server. Fails with the reason if this isn't WezTerm. */
export async function wezTermVariables(pid: number): Promise<Record<string, string>> {
  const socket = Deno.env.get("WEZTERM_UNIX_SOCKET");
  if (!socket) {
    throw new Failure(
      Deno.env.get("TERM_PROGRAM") === "WezTerm"
        ? "WezTerm's socket can't be reached from here"
        : "this is not WezTerm",
    );
  }
  // Inside itself, the launcher keeps the instance that it is under. Ids from any other mean nothing here.
  const outer = attempt(() => instanceAt(tmuxVariable()!.path));
  const instance = outer?.socket === socket ? outer : instanceFor(socket);
  const { pane, wez } = callerFromEnvironment();
  using mux = await Mux.open(instance, wez === undefined && instance === outer ? { pane } : { wez });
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
  shimFolder(instance, true);
  await clearDeadInstances(instance);
  return routingVariables(instance, pid, place.session.id, place.pane.id);
}
