// Who answers a call: we do, or the real tmux.
import { isInstancePath, tmuxVariable } from "../mux/instance.ts";
import { exec, headOf, setVariables, type Variables } from "../os/exec.ts";
import { attempt, Failure } from "../os/failure.ts";
import { which } from "../os/paths.ts";
import { isOwnCopy } from "../os/self.ts";
import type { Flags } from "./flags.ts";

/** The path of the instance that a call is for. Undefined if it is for real tmux. The first rule that applies decides. */
export function route(flags?: Flags): string | undefined {
  const isNamed = flags?.has("L") && flags.get("L") !== "default";
  const path = flags?.get("S") ?? (isNamed ? undefined : tmuxVariable()?.path ?? Deno.env.get("CLAUDE_WEZ_INSTANCE"));
  return path !== undefined && isInstancePath(path) ? path : undefined;
}

/** Whether a file is this program, or a script that runs it as tmux. Two copies would exec each other for ever. */
export function isShim(path: string): boolean {
  return isOwnCopy(path) || /^#!.*claude-wez['"]? tmux\b/s.test(attempt(() => headOf(path)) ?? "");
}

export function findRealTmux(): string | undefined {
  const named = Deno.env.get("REAL_TMUX");
  return which(named || "tmux", (path) => !isShim(path));
}

/** What takes our own variables out of real tmux's environment. */
export function withoutOurVariables(): Variables {
  const isOurs = isInstancePath(tmuxVariable()?.path ?? "");
  const path = Deno.env.get("PATH")?.split(":").filter((folder) => !isInstancePath(folder.replace(/\/bin$/, ""))).join(
    ":",
  );
  return {
    CLAUDE_WEZ_INSTANCE: undefined,
    CLAUDE_WEZ_LEAD: undefined,
    PATH: path,
    ...isOurs ? { TMUX: undefined, TMUX_PANE: undefined } : {},
  };
}

export function becomeRealTmux(args: string[]): never {
  const path = findRealTmux();
  if (!path) {
    const named = Deno.env.get("REAL_TMUX");
    throw new Failure(
      named
        ? `REAL_TMUX is ${named}, which is not a real tmux`
        : "this call is for real tmux, which is not on PATH; to drive WezTerm, run the caller with: claude-wez exec -- COMMAND",
    );
  }
  setVariables(withoutOurVariables());
  exec(path, ["tmux", ...args]);
}
