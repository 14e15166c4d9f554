// `claude-wez --server INSTANCE`, which the program runs for itself when an instance has no server.
import { instanceAt } from "../mux/instance.ts";
import { type Client, withVariables } from "../os/client.ts";
import { stopIgnoring } from "../os/signals.ts";
import type { Marker } from "../relay/marks/marker.ts";
import { runHooks } from "../server/hooks.ts";
import { marking } from "../server/marks.ts";
import { runPipes } from "../server/pipes.ts";
import { Server } from "../server/server.ts";
import { runTyping } from "../server/typing.ts";
import type { Watcher } from "../tmux/watcher/watcher.ts";
import { readPaneList } from "../wezterm/pane-list.ts";
import { Shortcuts } from "../wezterm/shortcuts.ts";
import type { Config } from "./config.ts";

/** Hooks get the first caller's environment, less these, which were about that caller. */
const CALLERS_OWN = [
  ...["CLAUDE_WEZ_DIRECT", "CLAUDE_WEZ_HOOK_DEPTH", "CLAUDE_WEZ_LEAD", "CLAUDE_WEZ_LOG", "CLAUDE_WEZ_TIME_SCALE"],
  ...["DENO_V8_FLAGS", "TMUX", "TMUX_PANE", "WEZTERM_PANE"],
];

async function loadMarker(watcher: Watcher): Promise<Marker> {
  const [{ Marker }, { Saver }, { readConfig }] = await Promise.all([
    import("../relay/marks/marker.ts"),
    import("../restore/saver.ts"),
    import("./config.ts"),
  ]);
  const { instance, client: { env } } = watcher;
  // The marker reads the settings when it starts, and whenever their file changes.
  let config: Config;
  const saver = new Saver(instance, env, () => config.restore.enabled);
  return new Marker(watcher, () => (config = readConfig(env).config).marks, [saver]);
}

export async function runServer(own: Client, [path]: string[]): Promise<number> {
  const env = withVariables(own.env, Object.fromEntries(CALLERS_OWN.map((name) => [name, undefined])));
  // Shell commands would inherit whatever the first caller ignored.
  stopIgnoring("SIGHUP", "SIGINT", "SIGQUIT", "SIGTSTP");
  const instance = { ...instanceAt(path ?? "", env), shortcuts: new Shortcuts(readPaneList) };
  const server = new Server(instance, { ...own, env }, [runHooks, runPipes, runTyping, marking(loadMarker)]);
  // One task's fault must not end the others.
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    server.report(event.reason);
  });
  Deno.addSignalListener("SIGTERM", () => server.retire("terminated"));
  await server.run();
  return 0;
}
