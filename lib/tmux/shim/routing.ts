// Who answers a call: we do, or the real tmux. lib/mux/pass-on.sh has the same rules, for the shell scripts.
import { instanceFor, isInstancePath, resolveSocketPath, tmuxVariable } from "../../mux/instance.ts";
import type { Client, Environment } from "../../os/client.ts";
import { exec, headOf } from "../../os/exec.ts";
import { attempt, Failure } from "../../os/failure.ts";
import { searchPath, which } from "../../os/paths.ts";
import { isOwnCopy } from "../../os/self.ts";
import { socketWithPanes } from "../../wezterm/discover.ts";
import type { Flags } from "../syntax/flags.ts";

function isNamed(flags: Flags | undefined): boolean {
  return (flags?.get("L") ?? "default") !== "default";
}

/** The path of the instance that a call is for. Undefined if it is for real tmux. The first rule that applies decides. */
export function route(env: Environment, flags?: Flags): string | undefined {
  const socket = flags?.get("S");
  const inherited = isNamed(flags) ? undefined : tmuxVariable(env)?.path ?? env.CLAUDE_WEZ_INSTANCE;
  const path = socket === undefined ? inherited : resolveSocketPath(socket, env);
  return path !== undefined && isInstancePath(path) ? path : undefined;
}

/** `claude-wez tmux` asks for us by name, so in a plain WezTerm pane it is routed as if the launcher had started it. */
export async function routedToOwnPane(client: Client): Promise<Environment> {
  const { env } = client;
  const named = env.WEZTERM_UNIX_SOCKET;
  if (!named || env.TMUX || env.CLAUDE_WEZ_INSTANCE) return env;
  // A program that the GUI itself starts is told the GUI's socket, even where all the panes are a mux server's.
  const socket = await socketWithPanes(client, named);
  const path = attempt(() => instanceFor(socket, env).path);
  if (!path) return env;
  // The GUI's id for a pane would mean another pane to the server.
  const pane = socket === named ? env.WEZTERM_PANE : undefined;
  return { ...env, TMUX: path, TMUX_PANE: undefined, WEZTERM_UNIX_SOCKET: socket, WEZTERM_PANE: pane };
}

/** Whether a file is this program, or a script that runs it as tmux. Two copies would exec each other for ever. */
export function isShim(path: string): boolean {
  return isOwnCopy(path) || /^#!.*claude-wez['"]? tmux\b/s.test(attempt(() => headOf(path)) ?? "");
}

export function findRealTmux(env: Environment): string | undefined {
  const named = env.REAL_TMUX;
  return which(named || "tmux", searchPath(env), (path) => !isShim(path));
}

/** An environment for real tmux, or for a program that is to run without us. */
export function withoutOurVariables(env: Environment): Environment {
  const isOurs = isInstancePath(tmuxVariable(env)?.path ?? "");
  const path = env.PATH?.split(":").filter((folder) => !isInstancePath(folder.replace(/\/bin$/, ""))).join(
    ":",
  );
  return {
    ...env,
    CLAUDE_WEZ_INSTANCE: undefined,
    CLAUDE_WEZ_LEAD: undefined,
    PATH: path,
    ...isOurs ? { TMUX: undefined, TMUX_PANE: undefined } : {},
  };
}

/** What to tell a call that is for real tmux, where there is none. */
function absenceOfRealTmux(env: Environment, flags: Flags | undefined): string {
  if (env.REAL_TMUX) return `REAL_TMUX is ${env.REAL_TMUX}, which is not a real tmux`;
  const start = "this call is for real tmux, which is not on PATH";
  const namer = flags?.has("S") ? "-S" : isNamed(flags) ? "-L" : env.TMUX ? "$TMUX" : undefined;
  return namer
    ? `${start}: ${namer} names a server that only real tmux can run; install tmux, or set REAL_TMUX to its path`
    : `${start}; to drive WezTerm, run the caller with: claude-wez exec -- COMMAND`;
}

export function becomeRealTmux(env: Environment, args: string[], flags?: Flags): never {
  const path = findRealTmux(env);
  if (!path) throw new Failure(absenceOfRealTmux(env, flags));
  exec(path, ["tmux", ...args], withoutOurVariables(env));
}
