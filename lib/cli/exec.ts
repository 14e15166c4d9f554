import type { TeamSettings } from "../layout/team.ts";
import type { Client, Environment } from "../os/client.ts";
import { exec } from "../os/exec.ts";
import { Failure } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { searchPath, stat, which } from "../os/paths.ts";
import { home } from "../os/users.ts";
import { withoutOurVariables } from "../tmux/shim/routing.ts";
import { claudeVariables, isInsideRealTmux, wezTermVariables } from "../launcher/environment.ts";
import { EXEC } from "./usage/basics.ts";
import { helpOf, synopsisOf } from "./usage/usage.ts";

/** The environment for a program that this process is to become. Warns if there are no panes to offer it. */
export async function prepare(
  client: Client,
  program: string,
  team?: TeamSettings,
): Promise<{ env: Environment; hasPanes: boolean }> {
  const { env, cwd } = client;
  // The program's script has gone home in that case, which is no place to start somebody's agent.
  const hasLostFolder = env.PWD?.startsWith("/") && !stat(env.PWD) && stat(cwd)?.ino === stat(home(env))?.ino;
  if (hasLostFolder) throw new Failure(`the working folder, ${env.PWD}, has been removed; cd to another`);
  try {
    const routing = isInsideRealTmux(env) ? {} : await wezTermVariables(client, team);
    return { env: { ...env, ...routing, ...claudeVariables(env) }, hasPanes: true };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    err(`claude-wez: ${error.message}, so running plain ${program}\n`);
    return { env: withoutOurVariables(env), hasPanes: false };
  }
}

export async function execCommand(client: Client, args: string[]): Promise<number> {
  if (args[0] === "--help" || args[0] === "-h") {
    out(helpOf(EXEC));
    return 0;
  }
  const argv = args[0] === "--" ? args.slice(1) : args;
  if (argv.length === 0) throw new Failure(`exec needs a command\n${synopsisOf(EXEC)}`, 2);
  const { env } = await prepare(client, argv[0]);
  const path = which(argv[0], searchPath(env));
  if (path) exec(path, argv, env);
  throw argv[0].includes("/") && stat(argv[0])
    ? new Failure(`${argv[0]} is not an executable file`, 126)
    : new Failure(`${argv[0]}: command not found`, 127);
}
