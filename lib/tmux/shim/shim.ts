// The program, when it is tmux.
import { type Instance, instanceAt } from "../../mux/instance.ts";
import type { Client } from "../../os/client.ts";
import { exec } from "../../os/exec.ts";
import { Failure, isSystemError } from "../../os/failure.ts";
import { ownTty } from "../../os/own-terminal.ts";
import { dirname } from "../../os/paths.ts";
import { ignore } from "../../os/signals.ts";
import { trace } from "../../store/trace.ts";
import { wrapTerminal } from "../control/terminal.ts";
import { VERSION } from "../format/variables.ts";
import { defaultOf } from "../options/lookup.ts";
import { remember, Unsupported } from "../queue/missing.ts";
import { attaches } from "../terminal/attaches.ts";
import { runTerminal } from "../terminal/terminal.ts";
import { askServer, resume } from "./conversation.ts";
import { parseOwnFlags, runHere } from "./requests.ts";
import { becomeRealTmux, findRealTmux, route } from "./routing.ts";

const USAGE = `usage: tmux [-2CDhlNuVv] [-c shell-command] [-f file] [-L socket-name]
            [-S socket-path] [-T features] [command [flags]]`;

/** Gives the exit status, unless the call is real tmux's, which this process then becomes. */
export async function runShim(client: Client, args: string[]): Promise<number> {
  const record = trace(client, "tmux", args);
  try {
    return await answer(client, args, record);
  } catch (error) {
    if (!(error instanceof Failure || isSystemError(error))) throw error;
    client.streams.err(`${error.message}\n`);
    record(1);
    return 1;
  }
}

/** A call may close its own pane, so a hang-up is ignored until the server says otherwise. */
async function runCall(instance: Instance, client: Client, args: string[]): Promise<number> {
  const allowHangup = ignore("SIGHUP");
  const status = await askServer(instance, client, args, allowHangup);
  if (status !== undefined) return status;
  allowHangup();
  return await runHere(instance, client, args);
}

/** `record` is for the call log. A call that has commands is recorded by whoever runs them. */
async function answer(client: Client, args: string[], record: (status: number) => void): Promise<number> {
  const { env } = client;
  if (args[0] === "--resume") return await resume(args[1], client, ignore("SIGHUP"));
  if (args[0] === "--pane-exited") return await runCall(instanceAt(dirname(dirname(args[1])), env), client, args);
  const parsed = parseOwnFlags(args);
  const path = route(env, parsed?.flags);
  // With no real tmux to ask, the version is still worth knowing.
  if (path === undefined && !(parsed?.flags.has("V") && !findRealTmux(env))) becomeRealTmux(env, args, parsed?.flags);
  if (!parsed) throw new Failure(USAGE);
  const { flags, args: words } = parsed;
  if (flags.has("V") || flags.has("h")) {
    client.streams.out(flags.has("V") ? `tmux ${VERSION} (wezterm-shim)\n` : `${USAGE}\n`);
    record(0);
    return 0;
  }
  if (flags.has("c")) {
    const shell = defaultOf(env, "default-shell") as string;
    if (words.length > 0) throw new Failure(USAGE);
    exec(shell, [shell, "-c", flags.get("c")!], env);
  }
  const instance = instanceAt(path!, env);
  if (flags.has("D") && !flags.has("C")) {
    const refusal = new Unsupported("-D", "the server starts and stops by itself");
    remember(instance, env, refusal.message);
    throw refusal;
  }
  const tty = !flags.has("C") && attaches(words) ? ownTty() : undefined;
  if (tty) return await runTerminal(client, instance.socket, tty, args, runCall.bind(null, instance));
  using _terminal = flags.all("C").length > 1 ? await wrapTerminal(instance, client) : undefined;
  return await runCall(instance, client, args);
}
