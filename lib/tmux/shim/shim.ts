// The program, when it is tmux.
import { callerFromEnvironment } from "../../mux/caller.ts";
import { instanceAt } from "../../mux/instance.ts";
import type { Client } from "../../os/client.ts";
import { exec } from "../../os/exec.ts";
import { attempt, Failure } from "../../os/failure.ts";
import { trace } from "../../store/trace.ts";
import { runControlMode } from "../control/control-mode.ts";
import { defaultOf } from "../options/lookup.ts";
import { remember, Unsupported } from "../queue/missing.ts";
import { runArguments } from "../queue/queue.ts";
import { Flags, parseFlags } from "../syntax/flags.ts";
import { VERSION } from "../version.ts";
import { paneExited } from "./exited.ts";
import { becomeRealTmux, findRealTmux, route } from "./routing.ts";

const USAGE = `usage: tmux [-2CDhlNuVv] [-c shell-command] [-f file] [-L socket-name]
            [-S socket-path] [-T features] [command [flags]]`;

/** The flags that come before the commands. Undefined if they are wrong. */
export function parseOwnFlags(args: string[]): { flags: Flags; args: string[] } | undefined {
  return attempt(() => parseFlags<never>("2c:CDdf:hlL:NqS:T:uUvV", args));
}

/** Gives the exit status, unless the call is real tmux's, which this process then becomes. */
export async function runShim(client: Client, args: string[]): Promise<number> {
  const record = trace(client, "tmux", args);
  const status = await answer(client, args).catch((error) => {
    if (!(error instanceof Failure)) throw error;
    client.streams.err(`${error.message}\n`);
    return 1;
  });
  record(status);
  return status;
}

async function answer(client: Client, args: string[]): Promise<number> {
  const { env } = client;
  if (args[0] === "--pane-exited") {
    await paneExited(args[1], Number(args[2]), Number(args[3]), client);
    return 0;
  }
  const parsed = parseOwnFlags(args);
  const path = route(env, parsed?.flags);
  // With no real tmux to ask, the version is still worth knowing.
  if (path === undefined && !(parsed?.flags.has("V") && !findRealTmux(env))) becomeRealTmux(env, args);
  if (!parsed) throw new Failure(USAGE);
  const { flags, args: words } = parsed;
  if (flags.has("V") || flags.has("h")) {
    client.streams.out(flags.has("V") ? `tmux ${VERSION} (wezterm-shim)\n` : `${USAGE}\n`);
    return 0;
  }
  if (flags.has("c")) {
    const shell = defaultOf(env, "default-shell") as string;
    if (words.length > 0) throw new Failure(USAGE);
    exec(shell, [shell, "-c", flags.get("c")!], env);
  }
  const instance = instanceAt(path!, env);
  if (flags.has("C")) return await runControlMode(instance, client, words, flags.all("C").length > 1);
  if (flags.has("D")) {
    const refusal = new Unsupported("-D", "the server starts and stops by itself");
    remember(instance, env, refusal.message);
    throw refusal;
  }
  const call = await runArguments(instance, callerFromEnvironment(env), words, client);
  return call.status;
}
