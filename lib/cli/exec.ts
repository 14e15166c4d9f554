import { prepare } from "../launcher/environment.ts";
import type { Client } from "../os/client.ts";
import { exec } from "../os/exec.ts";
import { Failure } from "../os/failure.ts";
import { out } from "../os/own-client.ts";
import { searchPath, stat, which } from "../os/paths.ts";
import { EXEC } from "./usage/basics.ts";
import { helpOf, synopsisOf } from "./usage/usage.ts";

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
