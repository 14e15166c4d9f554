import { nameOf } from "../os/argv.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { basename } from "../os/paths.ts";
import { argumentsOf } from "../os/processes.ts";
import { quote } from "../os/quote.ts";
import { parseArguments, usageFailure } from "./arguments.ts";
import { claudeVariables, isInsideRealTmux, wezTermVariables } from "../launcher/environment.ts";
import { SHELLENV } from "./usage/basics.ts";

const SHELLS = ["bash", "zsh", "fish", "sh", "dash", "ksh"];

function callingShell({ env, parent: pid }: Client): string {
  const parent = nameOf(argumentsOf(pid));
  return SHELLS.includes(parent) ? parent : basename(env.SHELL ?? "") === "fish" ? "fish" : "sh";
}

export async function shellenv(client: Client, args: string[]): Promise<number> {
  const { env } = client;
  const { words } = parseArguments(args, SHELLENV, 1);
  const shell = words[0] ?? callingShell(client);
  if (!SHELLS.includes(shell)) throw usageFailure(`unknown shell '${shell}'`, SHELLENV);
  if (isInsideRealTmux(env) || !env.WEZTERM_UNIX_SOCKET) return 0;
  try {
    const { PATH, ...rest } = await wezTermVariables(client);
    const isFish = shell === "fish";
    const values = [
      ["PATH", isFish ? quote(...PATH.split(":")) : quote(PATH)],
      ...Object.entries({ ...rest, ...claudeVariables(env) }).map(([name, value]) => [name, quote(value!)]),
    ];
    out(values.map(([name, value]) => isFish ? `set -gx ${name} ${value};\n` : `export ${name}=${value};\n`).join(""));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    err(`claude-wez: ${error.message}, so the shell is left as it is\n`);
  }
  return 0;
}
