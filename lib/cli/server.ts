// `claude-wez --server INSTANCE`, which the program runs for itself when an instance has no server.
import { instanceAt } from "../mux/instance.ts";
import type { Client } from "../os/client.ts";
import { Hooks } from "../server/hooks.ts";
import { Marks } from "../server/marks.ts";
import { Pipes } from "../server/pipes.ts";
import { Server } from "../server/server.ts";
import { readPaneList } from "../wezterm/pane-list.ts";
import { Shortcuts } from "../wezterm/shortcuts.ts";

export async function runServer(own: Client, [path]: string[]): Promise<number> {
  // Hooks get this environment. It is the first caller's, less what made it that caller.
  const env = {
    ...own.env,
    DENO_V8_FLAGS: undefined,
    CLAUDE_WEZ_HOOK_DEPTH: undefined,
    CLAUDE_WEZ_LEAD: undefined,
    TMUX: undefined,
    TMUX_PANE: undefined,
    WEZTERM_PANE: undefined,
  };
  // One task's fault must not end the others, and there is nobody to tell.
  addEventListener("unhandledrejection", (event) => event.preventDefault());
  const instance = { ...instanceAt(path ?? "", env), shortcuts: new Shortcuts(readPaneList) };
  await new Server(instance, { ...own, env }, [new Hooks(), new Marks(), new Pipes()]).run();
  return 0;
}
