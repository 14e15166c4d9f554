// The program, when it is tmux.
import { instanceAt } from "../mux/instance.ts";
import { callerFromEnvironment } from "../mux/mux.ts";
import { exec } from "../os/exec.ts";
import { attempt, Failure } from "../os/failure.ts";
import { err, out, readLimited } from "../os/streams.ts";
import { trace } from "../store/trace.ts";
import type { Streams } from "./call.ts";
import { paneExited } from "./exited.ts";
import { parseFlags } from "./flags.ts";
import { remember, Unsupported } from "./missing.ts";
import { defaultOf } from "./options/lookup.ts";
import { runArguments } from "./queue.ts";
import { becomeRealTmux, findRealTmux, route } from "./routing.ts";
import { VERSION } from "./version.ts";

const USAGE = `usage: tmux [-2CDhlNuVv] [-c shell-command] [-f file] [-L socket-name]
            [-S socket-path] [-T features] [command [flags]]`;

// Callers leave stdin open, so it is read only when a command asks.
const STREAMS: Streams = { out, err, read: (limit, what) => readLimited("-", limit, what) };

/** Gives the exit status, unless the call is real tmux's, which this process then becomes. */
export async function runShim(args: string[]): Promise<number> {
  const record = trace("tmux", args);
  const status = await answer(args).catch((error) => {
    if (!(error instanceof Failure)) throw error;
    err(`${error.message}\n`);
    return 1;
  });
  record(status);
  return status;
}

async function answer(args: string[]): Promise<number> {
  if (args[0] === "--pane-exited") {
    await paneExited(args[1], Number(args[2]), Number(args[3]), STREAMS);
    return 0;
  }
  const parsed = attempt(() => parseFlags<never>("2c:CDdf:hlL:NqS:T:uUvV", args));
  const path = route(parsed?.flags);
  // With no real tmux to ask, the version is still worth knowing.
  if (path === undefined && !(parsed?.flags.has("V") && !findRealTmux())) becomeRealTmux(args);
  if (!parsed) throw new Failure(USAGE);
  const { flags, args: words } = parsed;
  if (flags.has("V") || flags.has("h")) {
    out(flags.has("V") ? `tmux ${VERSION} (wezterm-shim)\n` : `${USAGE}\n`);
    return 0;
  }
  if (flags.has("c")) {
    const shell = defaultOf("default-shell") as string;
    if (words.length > 0) throw new Failure(USAGE);
    exec(shell, [shell, "-c", flags.get("c")!]);
  }
  const instance = instanceAt(path!);
  if (flags.has("C") || flags.has("D")) {
    const refusal = new Unsupported(flags.has("C") ? "control mode (-C)" : "-D", "there is no tmux server");
    remember(instance, refusal.message);
    throw refusal;
  }
  return await runArguments(instance, callerFromEnvironment(), words.length > 0 ? words : ["new-session"], STREAMS);
}
