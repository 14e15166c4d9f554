// `claude-wez --server INSTANCE`, which the program runs for itself when an instance has no server.
import { instanceAt } from "../mux/instance.ts";
import { type Client, withVariables } from "../os/client.ts";
import { stopIgnoring } from "../os/signals.ts";
import { sleep } from "../os/wait.ts";
import { requestIds } from "../relay/log.ts";
import { keepAgents } from "../server/agents.ts";
import { runHooks } from "../server/hooks.ts";
import { runPipes } from "../server/pipes.ts";
import { type Duty, Server } from "../server/server.ts";
import { runTyping } from "../server/typing.ts";
import { readPaneList } from "../wezterm/pane-list.ts";
import { Shortcuts } from "../wezterm/shortcuts.ts";

/** Hooks get the first caller's environment, less these, which were about that caller. */
const CALLERS_OWN = [
  ...["CLAUDE_WEZ_DIRECT", "CLAUDE_WEZ_HOOK_DEPTH", "CLAUDE_WEZ_LEAD", "CLAUDE_WEZ_LOG", "CLAUDE_WEZ_TIME_SCALE"],
  ...["DENO_V8_FLAGS", "TMUX", "TMUX_PANE", "WEZTERM_PANE"],
];

const EXPIRY_INTERVAL = 600_000;

/** The relay's log holds prompts and answers, which are not to outlast their time just because nothing more is sent. */
const expireMessages: Duty = async ({ client }, signal) => {
  while (!signal.aborted) {
    requestIds(client.env);
    await sleep(EXPIRY_INTERVAL, signal).catch(() => {});
  }
};

export async function runServer(own: Client, [path]: string[]): Promise<number> {
  const env = withVariables(own.env, Object.fromEntries(CALLERS_OWN.map((name) => [name, undefined])));
  // Shell commands would inherit whatever the first caller ignored.
  stopIgnoring("SIGHUP", "SIGINT", "SIGQUIT", "SIGTSTP");
  const instance = { ...instanceAt(path ?? "", env), shortcuts: new Shortcuts(readPaneList) };
  const server = new Server(instance, { ...own, env }, [runHooks, runPipes, runTyping, keepAgents, expireMessages]);
  // One task's fault must not end the others.
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    server.report(event.reason);
  });
  Deno.addSignalListener("SIGTERM", () => server.retire("terminated"));
  await server.run();
  return 0;
}
