// Who answers a call: we do, or the real tmux.
import { isInstancePath, tmuxVariable } from "../../mux/instance.ts";
import type { Environment } from "../../os/client.ts";
import { exec, headOf } from "../../os/exec.ts";
import { attempt, Failure } from "../../os/failure.ts";
import { searchPath, which } from "../../os/paths.ts";
import { isOwnCopy } from "../../os/self.ts";
import type { Flags } from "../syntax/flags.ts";

/** The path of the instance that a call is for. Undefined if it is for real tmux. The first rule that applies decides. */
export function route(env: Environment, flags?: Flags): string | undefined {
  const isNamed = flags?.has("L") && flags.get("L") !== "default";
  const path = flags?.get("S") ?? (isNamed ? undefined : tmuxVariable(env)?.path ?? env.CLAUDE_WEZ_INSTANCE);
  return path !== undefined && isInstancePath(path) ? path : undefined;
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

export function becomeRealTmux(env: Environment, args: string[]): never {
  const path = findRealTmux(env);
  if (!path) {
    const named = env.REAL_TMUX;
    throw new Failure(
      named
        ? `REAL_TMUX is ${named}, which is not a real tmux`
        : "this call is for real tmux, which is not on PATH; to drive WezTerm, run the caller with: claude-wez exec -- COMMAND",
    );
  }
  exec(path, ["tmux", ...args], withoutOurVariables(env));
}
