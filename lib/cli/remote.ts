// A pane that reaches this machine by plain ssh, or through wsl.exe, has no socket of WezTerm's here.
import type { Environment } from "../os/client.ts";

export const REMOTE_PAGE = "claude-wez's docs/remote.md";

/** Why WezTerm can't be reached, if its GUI seems to be on another machine. */
export function remoteReason(env: Environment): string | undefined {
  if (env.WEZTERM_UNIX_SOCKET) return undefined;
  if (env.SSH_CONNECTION || env.SSH_TTY) return "WezTerm can't be reached over plain ssh";
  if (env.WSL_DISTRO_NAME || env.WSL_INTEROP) return "WezTerm can't be reached from a plain WSL tab";
  return env.TERM_PROGRAM === "WezTerm" ? "WezTerm's socket can't be reached from here" : undefined;
}
